// The table of functions, and the rows that it and the details share.
import {byId, element} from "./elements.js";
import {formatCost, plural} from "./format.js";

/** @typedef {import("./graph.js").Scene} Scene */

const MOST_ROWS = 60;
const LONGEST_CELL = 300;

/** @param {Scene} scene @param {number} value */
export function costCell({tree: {selection}}, value) {
  const [amount, share] = formatCost(value, selection);
  return element("td.cost", ...(value === 0 ? [] : [amount, " ", element("span", share)]));
}

/** A button that chooses a function: see Page.listen. @param {Scene} scene @param {number} name */
export function nameCell({tree, functions}, name) {
  const text = tree.profile.names[name].slice(0, LONGEST_CELL);
  const button = element("button", text);
  button.title = text;
  button.dataset.name = `${name}`;
  const mark = functions.markOf(name);
  return element(
    "td.name",
    element("div", button, ...(mark ? [" ", element(`em.${mark}`, mark)] : [])),
  );
}

/** @param {number} count */
export function moreRows(count) {
  return count > 0
    ? [element("tr", element("td.more", `and ${plural(count, "more function")}`))]
    : [];
}

/** Replaces what is in a panel, and keeps the focus there. @param {HTMLElement} panel @param {Node[]} content */
export function refill(panel, content) {
  const focused = /** @type {HTMLElement | null} */ (panel.querySelector(":focus"));
  panel.replaceChildren(...content);
  if (!focused) return;
  const same =
    panel.querySelector(`[data-name="${focused.dataset.name}"]`) ?? panel.querySelector("button");
  /** @type {HTMLElement} */ (same ?? byId("canvas")).focus();
}

/** @param {number} chosen A name, or -1. */
export function markChosen(chosen) {
  const table = byId("functions");
  table.querySelector(".chosen")?.classList.remove("chosen");
  table.querySelector(`[data-name="${chosen}"]`)?.closest("tr")?.classList.add("chosen");
}

/** @param {Scene} scene @param {string} sort */
export function showTable(scene, sort) {
  const {
    functions: {self, total, sides},
    search,
    tree: {
      profile: {names},
    },
  } = scene;
  const [first, second] = sort === "total" ? [total, self] : [self, total];
  /** @type {(a: number, b: number) => number} */
  const compare =
    sort === "name"
      ? (a, b) => (names[a] < names[b] ? -1 : 1)
      : (a, b) =>
          Math.abs(first[b]) - Math.abs(first[a]) ||
          Math.abs(second[b]) - Math.abs(second[a]) ||
          a - b;
  /** @type {number[]} */
  const best = [];
  let count = 0;
  for (let name = 0; name < names.length; name++) {
    if (sides[name] === 0 || (search && !search.marks[name])) continue;
    if (++count > MOST_ROWS && compare(name, best[MOST_ROWS - 1]) > 0) continue;
    const place = best.findIndex((other) => compare(name, other) < 0);
    best.splice(place < 0 ? best.length : place, 0, name);
    best.length = Math.min(best.length, MOST_ROWS);
  }
  const rows = best.map((name) =>
    element("tr", nameCell(scene, name), costCell(scene, self[name]), costCell(scene, total[name])),
  );
  refill(byId("functions"), [...rows, ...moreRows(count - best.length)]);
  for (const key of ["name", "self", "total"]) {
    const order =
      key !== (sort === "name" || sort === "total" ? sort : "self")
        ? "none"
        : key === "name"
          ? "ascending"
          : "descending";
    byId(`by-${key}`).parentElement?.setAttribute("aria-sort", order);
  }
}
