// Where some functions are in a tree, and what they cost.
import {nearestMarked} from "./walks.js";

/** @typedef {import("./tree.js").Box} Box */

export class Search {
  /** @param {import("./tree.js").Tree} tree @param {Uint8Array} marks By name. */
  constructor(tree, marks) {
    this.tree = tree;
    this.marks = marks;
    this.nearest = nearestMarked(tree.profile, marks);
    /** @type {WeakMap<Box, number>} */
    this.widths = new WeakMap();
  }

  /** @param {Box} box */
  matches(box) {
    return this.tree.isFunction(box) && this.marks[box.key] === 1;
  }

  /** How much of a box's width meets a match, in it or under it. @param {Box} box @returns {number} */
  widthIn(box) {
    const {tree} = this;
    if (!tree.isFunction(box)) {
      const boxes = box.kind === "narrow" ? tree.membersOf(box) : tree.childrenOf(box);
      return boxes.reduce((sum, inner) => sum + this.widthIn(inner), 0);
    }
    let width = this.widths.get(box) ?? -1;
    if (width < 0) {
      width = 0;
      tree.walk.forEachMatch(
        box.parts,
        this.nearest,
        (_, after, before) => (width += tree.widthOf(after, before)),
      );
      this.widths.set(box, width);
    }
    return width;
  }

  /**
   * Of the samples that lead through a box: the sum of those with a match anywhere in their stack,
   * and the number of matching functions there.
   * @param {Box} box
   */
  measure(box) {
    const {tree, nearest} = this;
    const {node, after, before, groupStarts, isGrouped} = tree.selection;
    const {name, parent, count} = tree.profile.nodes;
    const path = tree.pathTo(box);
    const functions = path.filter((step) => tree.isFunction(step));
    const [low, high] =
      isGrouped && path[0]?.kind === "group" ? groupStarts.subarray(path[0].key) : [0, node.length];
    // In a merged view, the root too stands for only some samples.
    const tops = tree
      .childrenOf(tree.root)
      .flatMap((top) => (isGrouped ? tree.childrenOf(top) : top));
    const parts =
      functions.at(-1)?.parts ?? (tree.merged < 0 ? null : tops.flatMap((top) => top.parts));
    const names = functions.length > 0 ? functions.map(({key}) => key) : [tree.merged];
    const isInView = parts ? tree.walk.testOf(parts, names) : () => true;
    const isSeen = new Uint8Array(count);
    const found = new Set();
    let sum = 0;
    for (let entry = low; entry < high; entry++) {
      if (nearest[node[entry]] === 0 || !isInView(node[entry])) continue;
      sum += after[entry + 1] - after[entry] - (before[entry + 1] - before[entry]);
      for (let at = nearest[node[entry]]; at !== 0 && !isSeen[at]; at = nearest[parent[at]]) {
        isSeen[at] = 1;
        found.add(name[at]);
      }
    }
    return {sum, count: found.size};
  }

  /** @param {Box} box */
  leadsOf(box) {
    return this.tree.childrenOf(box).filter((child) => this.widthIn(child) > 0);
  }

  /** The box after this one, in a round of those that hold a match. @param {Box} box */
  following(box) {
    const [first] = this.leadsOf(box);
    if (first) return first;
    for (; box.parent; box = box.parent) {
      const {left} = box;
      const next = this.leadsOf(box.parent).find((other) => other.left > left);
      if (next) return next;
    }
    return box;
  }

  /** @param {Box} box */
  preceding(box) {
    const {parent, left} = box;
    let last = parent
      ? this.leadsOf(parent)
          .filter((other) => other.left < left)
          .at(-1)
      : box;
    if (!last) return parent ?? box;
    for (let inner; (inner = this.leadsOf(last).at(-1)); ) last = inner;
    return last;
  }

  /** The next match or the previous one, however narrow. @param {Box} box @param {boolean} isBack */
  step(box, isBack) {
    if (this.widthIn(this.tree.root) === 0) return null;
    if (box.kind === "narrow" && box.parent) box = box.parent;
    do box = isBack ? this.preceding(box) : this.following(box);
    while (!this.matches(box));
    return box;
  }
}
