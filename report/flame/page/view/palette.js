// The boxes' colours, from the variables of style.css.
import {KINDS} from "../model/profile.js";

const SHADES = 7;

/** @type {Record<string, string>} */
export const KIND_NAMES = {jit: "JIT", unnamed: "no symbol"};

export class Palette {
  constructor() {
    const style = getComputedStyle(document.body);
    /** @param {string} name */
    const read = (name) => style.getPropertyValue(`--${name}`).trim();
    this.ink = read("ink");
    this.faint = read("faint");
    this.accent = read("accent");
    this.font = `12px ${style.fontFamily}`;
    const names = [
      ...KINDS,
      "group",
      "narrow",
      "dimmed",
      "match",
      "same",
      "more",
      "less",
      "new",
      "gone",
    ];
    this.hsl = Object.fromEntries(names.map((name) => [name, read(name).split(" ").map(Number)]));
  }

  /** @param {string} name @param {number} [offset] Makes it differ a little. */
  plain(name, offset = 0) {
    const [h, s, l] = this.hsl[name];
    return `hsl(${h + offset * 1.8}, ${s}%, ${l + offset * 1.1}%)`;
  }

  /**
   * A change is strong if it is large for its box, or large among the functions' changes.
   * @param {import("../model/tree.js").Box} box @param {number} largest
   */
  ofChange({after, before}, largest) {
    const net = after - before;
    const part = Math.sqrt(
      Math.min(1, Math.abs(net) / Math.min(Math.max(after, before), largest || Infinity)),
    );
    const [, greyS, greyL] = this.hsl.same;
    const [h, s, l] = this.hsl[net > 0 ? "more" : "less"];
    return net === 0
      ? this.plain("same")
      : `hsl(${h}, ${greyS + (s - greyS) * part}%, ${greyL + (l - greyL) * part}%)`;
  }

  /** @param {import("../model/tree.js").Box} box @param {import("./graph.js").Scene} scene */
  ofBox(box, {tree, search, functions}) {
    if (box.kind === "narrow") return this.plain(search ? "dimmed" : "narrow");
    if (tree.selection.isSigned) {
      const mark = tree.isFunction(box) && functions.markOf(box.key);
      return mark ? this.plain(mark) : this.ofChange(box, functions.largestSelf);
    }
    if (search) return this.plain(search.matches(box) ? "match" : "dimmed");
    if (!tree.isFunction(box)) return this.plain("group");
    // Neighbours of one kind differ a little, so that the eye can follow a function.
    return this.plain(
      box.kind,
      ((Math.imul(box.key, 0x9e3779b1) >>> 16) % SHADES) - (SHADES - 1) / 2,
    );
  }
}
