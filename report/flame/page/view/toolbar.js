// The heading, the menus and the buttons. None of them appears or grows on a zoom, so that the graph
// stays under the pointer.
import {KINDS} from "../model/profile.js";
import {byId, element, menuById, swatch} from "./elements.js";
import {formatCost, formatValue, plural} from "./format.js";
import {KIND_NAMES} from "./palette.js";
import {fromNear, sharedLength} from "./shorten.js";

/** @typedef {import("./graph.js").Scene} Scene */

const MOST_VALUES = 500; // In the menu of a label's values,
const LONGEST_VALUE = 24; // which shows about so many letters.

/** @param {import("../model/profile.js").Profile} profile */
export function showAbout({about, labelKeys}) {
  document.title = byId("title").textContent = about.title;
  const facts = [];
  if (about.durationNanos > 0)
    facts.push(`over ${formatValue(about.durationNanos, {dimension: "time"})}`);
  if (about.timeNanos > 0) {
    facts.push(
      `${new Date(about.timeNanos / 1e6).toISOString().slice(0, 16).replace("T", " ")} UTC`,
    );
  }
  facts.push(...about.comments);
  byId("about").textContent = facts.join(" · ");
  byId("about").title = facts.join("\n");
  about.types.forEach((type, index) => menuById("type").add(new Option(type.name, `${index}`)));
  menuById("label").append(
    new Option("No grouping", ""),
    ...labelKeys.map((key) => new Option(`By ${key}`, key)),
  );
  byId("type").hidden = about.types.length < 2;
  byId("label").hidden = byId("value").hidden = labelKeys.length === 0;
  byId("width").hidden = !about.isDifference;
}

/** The costliest values, and the chosen one. @param {import("../model/selection.js").Selection} selection */
export function showValues({profile, type, choice: {groups, only}}) {
  const menu = menuById("value");
  menu.disabled = !groups;
  menu.replaceChildren(new Option("All values", ""));
  if (!groups) return;
  const sums = new Float64Array(groups.names.length);
  const [values, {track}, {ofTrack}] = [profile.valuesOf(type), profile.cells, groups];
  for (let cell = 0; cell < values.length; cell++)
    sums[ofTrack[track[cell]]] += Math.abs(values[cell]);
  const listed = [...sums.keys()]
    .filter((group) => sums[group] > 0)
    .sort((a, b) => sums[b] - sums[a])
    .slice(0, MOST_VALUES);
  if (only >= 0 && !listed.includes(only)) listed.push(only);
  const names = listed.map((group) => groups.names[group]);
  const long = names.filter((name) => name.length > LONGEST_VALUE);
  const shared =
    long.length < 2 ? 0 : Math.min(...long.slice(1).map((name) => sharedLength(name, [long[0]])));
  menu.append(
    ...names.map(
      (name) =>
        new Option(shared > 8 && name.length > LONGEST_VALUE ? fromNear(name, shared) : name, name),
    ),
  );
  menu.value = only < 0 ? "" : groups.names[only];
}

/** @param {Scene} scene */
function totalOf({tree: {root, selection, merged, profile}}) {
  const [amount, share] = formatCost(root.after - root.before, selection);
  const total = `${amount} ${selection.type.name}`;
  if (merged >= 0)
    return `${total}${share && ` (${share})`} in all calls of ${profile.names[merged]}`;
  return selection.isSigned && share ? `${total} (${share})` : total;
}

/** @param {Scene} scene */
function matchesOf({tree, search, zoomed}) {
  if (!search) return "";
  const box = (zoomed.kind === "narrow" && zoomed.parent) || zoomed;
  const {sum, count} = search.measure(box);
  const isPart = box !== tree.root || tree.merged >= 0;
  if (count === 0) return isPart ? "No match in view" : "No match";
  const whole = (tree.profile.about.isDifference && box.before) || box.after + box.before;
  return `${formatCost(sum, tree.selection, whole)[1]} ${isPart ? "of the view " : ""}in ${plural(count, "function")}`;
}

/** @param {Scene} scene @param {import("../model/address.js").State} state */
export function showToolbar(scene, state) {
  const {tree, zoomed, palette, search} = scene;
  const {profile, selection} = tree;
  const pressed = {callees: !tree.callers, callers: tree.callers, regex: state.regex !== ""};
  for (const [id, is] of Object.entries(pressed)) byId(id).setAttribute("aria-pressed", `${is}`);
  // A button that is disabled outright would lose the focus.
  const enabled = {
    merge: tree.isFunction(zoomed) && zoomed.key !== tree.merged,
    reset: zoomed !== tree.root || tree.merged >= 0,
    previous: search !== null,
    next: search !== null,
  };
  for (const [id, is] of Object.entries(enabled)) byId(id).setAttribute("aria-disabled", `${!is}`);
  menuById("type").value = `${profile.about.types.indexOf(selection.type)}`;
  menuById("label").value = selection.choice.groups?.key ?? "";
  menuById("width").value = tree.side;
  byId("empty").hidden = tree.root.width > 0;
  byId("total").textContent = byId("total").title = totalOf(scene);
  byId("matches").textContent = matchesOf(scene);
  const changes = ["less", "same", "more", ...(profile.about.isDifference ? ["new", "gone"] : [])];
  const kinds = selection.isSigned
    ? changes
    : KINDS.filter((_, kind) => profile.frames.kind.includes(kind));
  byId("legend").replaceChildren(
    ...kinds.map((kind) => element("li", swatch(palette.plain(kind)), KIND_NAMES[kind] ?? kind)),
  );
}
