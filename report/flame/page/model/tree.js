// The boxes of a flame graph. Children are made when they are first asked for, so the work follows
// what is drawn and not the size of the profile.
import {KINDS} from "./profile.js";
import {DownWalk, UpWalk} from "./walks.js";

/**
 * @typedef {object} Box
 * @property {string} kind One of KINDS, or "root", "group", or "narrow" for many that are too small.
 * @property {number} key A name, a group, or of a narrow box its first one's place in its parent.
 * @property {Box | null} parent
 * @property {Box[] | null} children Widest first.
 * @property {number[]} parts
 * @property {number} depth
 * @property {number} left
 * @property {number} width
 * @property {number} after
 * @property {number} before
 * @property {number} [pageEnd] Of a narrow box that is zoomed: where the next page starts.
 */

export class Tree {
  /**
   * @param {import("./selection.js").Selection} selection
   * @param {{callers: boolean, merged: number, side: string}} view `side` is what widths show.
   */
  constructor(selection, {callers, merged, side}) {
    this.selection = selection;
    this.profile = selection.profile;
    this.callers = callers;
    this.merged = merged;
    this.side = side;
    this.walk = new (callers ? UpWalk : DownWalk)(selection, merged);
    this.firstDepth = selection.isGrouped ? 2 : 1;
    this.root = this.makeBox("root", 0, null, {parts: [], after: 0, before: 0});
    this.addTops();
  }

  /**
   * @param {string} kind @param {number} key @param {Box | null} parent
   * @param {{parts: number[], after: number, before: number}} share @returns {Box}
   */
  makeBox(kind, key, parent, {parts, after, before}) {
    const width = this.widthOf(after, before);
    const depth = parent ? parent.depth + 1 : 0;
    return {kind, key, parent, children: null, parts, depth, left: 0, width, after, before};
  }

  /** @param {number} after @param {number} before */
  widthOf(after, before) {
    return (
      (this.side === "before" ? 0 : Math.abs(after)) +
      (this.side === "after" ? 0 : Math.abs(before))
    );
  }

  addTops() {
    const {
      root,
      selection: {groupStarts, isGrouped},
    } = this;
    /** @param {Box} top @param {Box[]} children */
    const adopt = (top, children) => {
      top.children = children;
      for (const child of children) {
        top.after += child.after;
        top.before += child.before;
      }
      top.width = this.widthOf(top.after, top.before);
      return top;
    };
    /** @param {Box} top */
    const fill = (top) =>
      adopt(
        top,
        this.boxesOf(top, this.walk.start(groupStarts[top.key], groupStarts[top.key + 1])),
      );
    const none = {parts: [], after: 0, before: 0};
    const groups = isGrouped ? [...groupStarts.subarray(1).keys()] : [];
    if (isGrouped)
      adopt(
        root,
        groups.map((group) => fill(this.makeBox("group", group, root, none))),
      );
    else fill(root);
    for (const child of this.place(root)) if (isGrouped) this.place(child);
  }

  /** @param {Box} parent @param {Map<number, import("./walks.js").Share>} shares */
  boxesOf(parent, shares) {
    const {kind} = this.profile.frames;
    return Array.from(shares, ([name, share]) =>
      this.makeBox(KINDS[kind[share.frame]], name, parent, share),
    );
  }

  /** @param {Box} box */
  place(box) {
    box.children = (box.children ?? []).filter((child) => child.width > 0);
    box.children.sort((a, b) => b.width - a.width || a.key - b.key);
    let {left} = box;
    for (const child of box.children) {
      child.left = left;
      left += child.width;
    }
    return box.children;
  }

  /** @param {Box} box */
  childrenOf(box) {
    if (box.children) return box.children;
    box.children = this.boxesOf(box, this.walk.split(box.parts));
    return this.place(box);
  }

  /** One box for the children from `index` on. @param {Box} parent @param {number} index */
  rest(parent, index) {
    const children = this.childrenOf(parent);
    const share = {parts: [], after: 0, before: 0};
    for (let i = index; i < children.length; i++) {
      share.after += children[i].after;
      share.before += children[i].before;
    }
    return {...this.makeBox("narrow", index, parent, share), left: children[index].left};
  }

  /** What a narrow box stands for. @param {Box} box */
  membersOf(box) {
    return box.parent?.children?.slice(box.key) ?? [];
  }

  /** @param {Box} box */
  isFunction(box) {
    return box.depth >= this.firstDepth && box.kind !== "narrow";
  }

  /** @param {Box} box */
  nameOf(box) {
    const {groups} = this.selection.choice;
    if (this.isFunction(box)) return this.profile.names[box.key];
    if (box.kind === "group") return `${groups?.key} = ${groups?.names[box.key]}`;
    if (box.kind === "narrow") {
      return `${((box.parent?.children?.length ?? 0) - box.key).toLocaleString("en-US")} more`;
    }
    return this.merged < 0 ? "all" : `all calls of ${this.profile.names[this.merged]}`;
  }

  /** The boxes from under the root to this one. @param {Box} box */
  pathTo(box) {
    const path = [];
    for (let at = box; at.parent; at = at.parent) path.push(at);
    return path.reverse();
  }

  /**
   * The box at the end of a path of names, as far as there is one.
   * @param {number} group If it is -1, the widest that has the whole path. @param {number[]} names
   */
  follow(group, names) {
    /** @param {Box} box */
    const descend = (box) => {
      for (const name of names) {
        const child = this.childrenOf(box).find(({key}) => key === name);
        if (!child) break;
        box = child;
      }
      return box;
    };
    if (!this.selection.isGrouped) return descend(this.root);
    let deepest = this.root;
    for (const top of this.childrenOf(this.root)) {
      if (top.key === group) return descend(top);
      const box = group < 0 ? descend(top) : this.root;
      if (box.depth > Math.max(1, deepest.depth)) deepest = box;
    }
    return deepest;
  }

  /** A function's box's own cost, and its cost by frame. @param {Box} box */
  examine(box) {
    const {frame} = this.profile.nodes;
    /** @type {Map<number, number>} */
    const frames = new Map();
    this.walk.forEachPart(box.parts, (node, after, before) =>
      frames.set(frame[node], (frames.get(frame[node]) ?? 0) + after - before),
    );
    let self = box.after - box.before;
    for (const share of this.walk.split(box.parts).values()) self -= share.after - share.before;
    return {frames, self: this.callers ? null : self};
  }

  /** The whole cost of a box's function, in the box's group. @param {Box} box */
  examineFunction(box) {
    const {groupStarts, node, after, before, isGrouped} = this.selection;
    const group = isGrouped ? this.pathTo(box)[0].key : 0;
    const [low, high] = groupStarts.subarray(group);
    const share = new DownWalk(this.selection, box.key).start(low, high).get(box.key);
    let self = 0;
    for (let entry = low; entry < high; entry++) {
      if (this.profile.nodes.name[node[entry]] !== box.key) continue;
      self += after[entry + 1] - after[entry] - (before[entry + 1] - before[entry]);
    }
    return {after: share?.after ?? 0, before: share?.before ?? 0, self};
  }
}
