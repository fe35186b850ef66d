// The two directions in which a graph follows stacks. A box of the graph stands for some `parts`
// of the selection, which a walk splits by the name of the next frame.

/**
 * @typedef {import("./selection.js").Selection} Selection
 * @typedef {{parts: number[], after: number, before: number, frame: number}} Share
 * @typedef {(node: number, after: number, before: number) => void} Visit
 * @typedef {DownWalk | UpWalk} Walk
 */

/**
 * Adds a part to the share of its node's name.
 * @param {Map<number, Share>} shares @param {Selection} selection @param {number} node
 * @param {number} after @param {number} before
 */
function shareOf(shares, {profile: {nodes}}, node, after, before) {
  let share = shares.get(nodes.name[node]);
  if (!share) {
    share = {parts: [], after: 0, before: 0, frame: nodes.frame[node]};
    shares.set(nodes.name[node], share);
  }
  share.after += after;
  share.before += before;
  return share.parts;
}

/**
 * For each node, the nearest that is it or above it and whose name is marked, or else 0.
 * @param {import("./profile.js").Profile} profile @param {Uint8Array} marks
 */
export function nearestMarked({nodes: {count, name, parent}}, marks) {
  const nearest = new Int32Array(count);
  for (let node = 1; node < count; node++) {
    nearest[node] = marks[name[node]] ? node : nearest[parent[node]];
  }
  return nearest;
}

// From callers to callees. A part is a node and the range of entries under it: three numbers.
export class DownWalk {
  /** @param {Selection} selection @param {number} merged The name to start from, or -1. */
  constructor(selection, merged) {
    this.selection = selection;
    this.merged = merged;
  }

  /** @param {Map<number, Share>} shares @param {number} node @param {number} low @param {number} high */
  add(shares, node, low, high) {
    const {after, before} = this.selection;
    shareOf(
      shares,
      this.selection,
      node,
      after[high] - after[low],
      before[high] - before[low],
    ).push(node, low, high);
  }

  /** The first boxes, for a range of entries. @param {number} low @param {number} high */
  start(low, high) {
    if (this.merged < 0) return this.split([0, low, high]);
    const {selection} = this;
    const {name, end, isOutermost} = selection.profile.nodes;
    if (!this.calls) {
      /** @type {number[] | undefined} */
      this.calls = [];
      for (let node = 1; node < name.length; node++) {
        if (name[node] === this.merged && isOutermost[node]) this.calls.push(node);
      }
    }
    /** @type {Map<number, Share>} */
    const shares = new Map();
    for (const node of this.calls) {
      if (low === high) break;
      if (end[node] <= selection.node[low]) continue;
      const first = selection.seek(node, low, high);
      low = selection.seek(end[node], first, high);
      if (first < low) this.add(shares, node, first, low);
    }
    return shares;
  }

  /** @param {number[]} parts */
  split(parts) {
    const {selection} = this;
    const {end} = selection.profile.nodes;
    /** @type {Map<number, Share>} */
    const shares = new Map();
    for (let i = 0; i < parts.length; i += 3) {
      const high = parts[i + 2];
      let child = parts[i] + 1;
      for (let low = selection.seek(child, parts[i + 1], high); low < high; child = end[child]) {
        if (end[child] <= selection.node[low]) continue;
        const next = selection.seek(end[child], low, high);
        this.add(shares, child, low, next);
        low = next;
      }
    }
    return shares;
  }

  /** @param {number[]} parts @param {Visit} visit */
  forEachPart(parts, visit) {
    const {after, before} = this.selection;
    for (let i = 0; i < parts.length; i += 3) {
      const [low, high] = [parts[i + 1], parts[i + 2]];
      visit(parts[i], after[high] - after[low], before[high] - before[low]);
    }
  }

  /**
   * Visits what meets a marked name in these parts' frames or further on.
   * @param {number[]} parts @param {Int32Array} nearest @param {Visit} visit
   */
  forEachMatch(parts, nearest, visit) {
    const {node, after, before} = this.selection;
    for (let i = 0; i < parts.length; i += 3) {
      for (let entry = parts[i + 1]; entry < parts[i + 2]; entry++) {
        if (nearest[node[entry]] < parts[i]) continue;
        visit(node[entry], after[entry + 1] - after[entry], before[entry + 1] - before[entry]);
      }
    }
  }

  /**
   * Whether the stack that ends at a node leads through a box.
   * @param {number[]} parts @returns {(leaf: number) => boolean}
   */
  testOf(parts) {
    const {count, end} = this.selection.profile.nodes;
    const isUnder = new Uint8Array(count);
    for (let i = 0; i < parts.length; i += 3) isUnder.fill(1, parts[i], end[parts[i]]);
    return (leaf) => isUnder[leaf] === 1;
  }
}

// From callees to callers. A part is a node, and the sums that have come up to it: three numbers.
export class UpWalk {
  /** @param {Selection} selection @param {number} merged The name to start from, or -1. */
  constructor(selection, merged) {
    this.selection = selection;
    const marks = new Uint8Array(selection.profile.names.length);
    marks[merged] = 1;
    this.starts = merged < 0 ? null : nearestMarked(selection.profile, marks);
  }

  /** @param {Map<number, Share>} shares @param {number} node @param {number} after @param {number} before */
  add(shares, node, after, before) {
    if (node === 0) return;
    const parts = shareOf(shares, this.selection, node, after, before);
    const last = parts.length - 3;
    if (last >= 0 && parts[last] === node) {
      parts[last + 1] += after;
      parts[last + 2] += before;
    } else {
      parts.push(node, after, before);
    }
  }

  /** @param {number} low @param {number} high */
  start(low, high) {
    const {node, after, before} = this.selection;
    /** @type {Map<number, Share>} */
    const shares = new Map();
    for (let entry = low; entry < high; entry++) {
      const first = this.starts ? this.starts[node[entry]] : node[entry];
      this.add(shares, first, after[entry + 1] - after[entry], before[entry + 1] - before[entry]);
    }
    return shares;
  }

  /** @param {number[]} parts */
  split(parts) {
    const {parent} = this.selection.profile.nodes;
    /** @type {Map<number, Share>} */
    const shares = new Map();
    this.forEachPart(parts, (node, after, before) => this.add(shares, parent[node], after, before));
    return shares;
  }

  /** @param {number[]} parts @param {Visit} visit */
  forEachPart(parts, visit) {
    for (let i = 0; i < parts.length; i += 3) visit(parts[i], parts[i + 1], parts[i + 2]);
  }

  /** @param {number[]} parts @param {Int32Array} nearest @param {Visit} visit */
  forEachMatch(parts, nearest, visit) {
    this.forEachPart(
      parts,
      (node, after, before) => nearest[node] !== 0 && visit(node, after, before),
    );
  }

  /** @param {number[]} _parts @param {number[]} path The box's names. @returns {(leaf: number) => boolean} */
  testOf(_parts, path) {
    const {name, parent} = this.selection.profile.nodes;
    return (leaf) => {
      let node = this.starts ? this.starts[leaf] : leaf;
      for (let i = 0; i < path.length; i++, node = parent[node]) {
        if (name[node] !== path[i]) return false;
      }
      return true;
    };
  }
}
