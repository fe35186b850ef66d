// What a box costs and where its code is.
import {byId, element, swatch} from "./elements.js";
import {formatCost, formatValue, plural} from "./format.js";
import {KIND_NAMES} from "./palette.js";

/**
 * @typedef {import("../model/tree.js").Box} Box
 * @typedef {import("./graph.js").Scene} Scene
 */

const MOST_PLACES = 4;
const LONGEST_HEADING = 1000;

/** @param {string[][]} rows */
function tableOf(rows) {
  return element(
    "table",
    ...rows.map((row) => element("tr", ...row.map((text) => element("td", text)))),
  );
}

/** @param {Scene} scene @param {Box} box */
function headingOf({tree}, box) {
  if (box.kind === "narrow")
    return `${plural(tree.membersOf(box).length, "narrow frame")}: zoom to see`;
  const name = tree.nameOf(box);
  return name.length > LONGEST_HEADING ? `${name.slice(0, LONGEST_HEADING)}…` : name;
}

/** @param {Scene} scene @param {{after: number, before: number, self?: number | null}} sums */
function costRows({tree: {selection, profile}}, {after, before, self}) {
  const {type, isSigned} = selection;
  const rows = [[isSigned ? "Change" : "Total", ...formatCost(after - before, selection)]];
  if (profile.about.isDifference) {
    rows.unshift(
      ["Before", formatValue(before, type), ""],
      ["After", formatValue(after, type), ""],
    );
  }
  if (typeof self === "number")
    rows.push([isSigned ? "Change in self" : "Self", ...formatCost(self, selection)]);
  return rows;
}

/**
 * The costliest source lines: where the function ran, or made its calls.
 * @param {Scene} scene @param {Map<number, number>} costs By frame.
 */
function placeRows(
  {
    tree: {
      selection,
      profile: {frames, about},
    },
  },
  costs,
) {
  /** @type {Map<string, number>} */
  const sums = new Map();
  for (const [frame, value] of costs) {
    if (frames.file[frame] === 0) continue;
    const place =
      about.files[frames.file[frame]] + (frames.line[frame] ? `:${frames.line[frame]}` : "");
    sums.set(place, (sums.get(place) ?? 0) + value);
  }
  const sorted = [...sums].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  if (sorted.length > MOST_PLACES) {
    const others = sorted.splice(MOST_PLACES - 1);
    sorted.push([
      plural(others.length, "other line"),
      others.reduce((sum, [, value]) => sum + value, 0),
    ]);
  }
  return sorted.map(([place, value]) => [place, ...formatCost(value, selection)]);
}

/** @param {Scene} scene @param {Box} box */
function describeBox(scene, box) {
  const {tree, palette, functions} = scene;
  const heading = element("h2", headingOf(scene, box));
  if (!tree.isFunction(box)) return [heading, tableOf(costRows(scene, box))];
  const {frames, self} = tree.examine(box);
  // At the start of these views a box stands for its function, wherever that is called.
  const isWhole = box.depth === tree.firstDepth && (tree.callers || tree.merged >= 0);
  const {binaries} = tree.profile.about;
  const files = [
    ...new Set(Array.from(frames.keys(), (frame) => binaries[tree.profile.frames.binary[frame]])),
  ];
  if (files.length > 3) files.splice(2, Infinity, `${files.length - 2} more`);
  const facts = [KIND_NAMES[box.kind] ?? box.kind, ...files, functions.markOf(box.key)];
  const places = placeRows(scene, frames);
  return [
    heading,
    element("p", swatch(palette.plain(box.kind)), facts.filter((fact) => fact).join(" · ")),
    tableOf(costRows(scene, isWhole ? tree.examineFunction(box) : {...box, self})),
    ...(places.length > 0 ? [tableOf(places)] : []),
  ];
}

export class Tooltip {
  constructor() {
    this.panel = byId("tooltip");
    /** @type {Box | null} */
    this.box = null;
  }

  hide() {
    this.panel.hidden = true;
    this.box = null;
  }

  /** @param {Scene} scene @param {Box} box @param {number} x @param {number} y */
  show(scene, box, x, y) {
    const {panel} = this;
    if (box !== this.box) panel.replaceChildren(...describeBox(scene, box));
    this.box = box;
    panel.hidden = false;
    const fitsBelow = y + 18 + panel.offsetHeight < innerHeight;
    panel.style.left = `${Math.max(8, Math.min(x + 12, innerWidth - panel.offsetWidth - 8))}px`;
    panel.style.top = `${fitsBelow ? y + 18 : Math.max(8, y - 14 - panel.offsetHeight)}px`;
  }
}
