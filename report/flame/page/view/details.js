// One function's callers, callees and lines.
import {byId, element} from "./elements.js";
import {costCell, moreRows, nameCell, refill} from "./table.js";

/**
 * @typedef {import("./graph.js").Scene} Scene
 * @typedef {import("../model/functions.js").LineCost} LineCost
 */

const MOST_CALLS = 20;
const MOST_FILES = 10;
const MOST_LINES = 400; // With a cost, in one file.
const CONTEXT_LINES = 3;
const LONGEST_GAP = 12;

/** @param {Scene} scene @param {string} title @param {{name: number, total: number}[]} calls */
function callsSection(scene, title, calls) {
  const rows = calls
    .slice(0, MOST_CALLS)
    .map(({name, total}) => element("tr", nameCell(scene, name), costCell(scene, total)));
  return rows.length === 0
    ? []
    : [
        element("h3", title),
        element(`table.${title.toLowerCase()}`, ...rows, ...moreRows(calls.length - rows.length)),
      ];
}

/** @param {Scene} scene @param {number} file @param {LineCost[]} costs The costliest first. */
function linesSection(scene, file, costs) {
  const {excerpts, files} = scene.tree.profile.about;
  /** @type {Map<number, string>} */
  const texts = new Map();
  for (const {firstLine, lines} of excerpts.filter((excerpt) => excerpt.file === file)) {
    lines.forEach((text, index) => texts.set(firstLine + index, text));
  }
  const costOf = new Map(costs.slice(0, MOST_LINES).map((cost) => [cost.line, cost]));
  const numbers = [...costOf.keys()].sort((a, b) => a - b);
  const shown = new Set(numbers);
  numbers.forEach((line, index) => {
    const next = numbers[index + 1];
    const last = next - line <= LONGEST_GAP ? next : line + CONTEXT_LINES;
    for (
      let near = Math.max(1, line - CONTEXT_LINES);
      line > 0 && near <= last && near < near + 1;
      near++
    ) {
      if (texts.has(near)) shown.add(near);
    }
  });
  const hottest = costs.reduce((a, b) => (Math.abs(b.self) > Math.abs(a.self) ? b : a));
  const rows = [...shown]
    .sort((a, b) => a - b)
    .map((line, index, all) => {
      const {self = 0, total = 0} = costOf.get(line) ?? {};
      const classes =
        (line === hottest.line ? ".hot" : "") +
        (index > 0 && all[index - 1] !== line - 1 ? ".gap" : "");
      return element(
        `tr${classes}`,
        costCell(scene, self),
        costCell(scene, total),
        element("td.number", line > 0 ? `${line}` : "?"),
        element("td.text", texts.get(line) ?? ""),
      );
    });
  const head = element("tr", ...["Self", "Total", "Line"].map((text) => element("th", text)));
  const more =
    costs.length > MOST_LINES
      ? [element("p", `and ${costs.length - MOST_LINES} lines that cost less`)]
      : [];
  return [
    element("h3", files[file]),
    element("div.lines", element("table", head, ...rows)),
    ...more,
  ];
}

/** @param {Scene} scene @param {number} chosen A name, or -1. */
export function showDetails(scene, chosen) {
  const panel = byId("details");
  if (chosen < 0)
    return refill(panel, [
      element("p", "Choose a function to see its callers, callees and lines."),
    ]);
  const {callers, callees, lines} = scene.functions.examine(chosen);
  /** @type {Map<number, LineCost[]>} */
  const byFile = new Map();
  for (const cost of lines.sort((a, b) => Math.abs(b.total) - Math.abs(a.total))) {
    if (cost.file === 0) continue;
    if (!byFile.has(cost.file)) byFile.set(cost.file, []);
    byFile.get(cost.file)?.push(cost);
  }
  const {self, total} = scene.functions;
  refill(panel, [
    element(
      "table.subject",
      element(
        "tr",
        nameCell(scene, chosen),
        costCell(scene, self[chosen]),
        costCell(scene, total[chosen]),
      ),
    ),
    ...callsSection(scene, "Callers", callers),
    ...callsSection(scene, "Callees", callees),
    ...[...byFile]
      .slice(0, MOST_FILES)
      .flatMap(([file, costs]) => linesSection(scene, file, costs)),
  ]);
}
