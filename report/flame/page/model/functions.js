// The costs of functions, calls and lines in a selection. As in pbtop and pblist, a sample counts
// once in each total, however often it recurs there.

/**
 * @typedef {{file: number, line: number, self: number, total: number}} LineCost
 */

export class Functions {
  /** @param {import("./selection.js").Selection} selection */
  constructor(selection) {
    const {nodes, names} = (this.profile = selection.profile);
    const {parent, name, isOutermost} = nodes;
    const {node: nodeOf, after, before} = selection;
    // By node, and then by name.
    const sums = (this.sums = new Float64Array(nodes.count));
    const self = (this.self = new Float64Array(names.length));
    const total = (this.total = new Float64Array(names.length));
    // Bit 1 is for being in what was subtracted, and bit 2 in the rest.
    const sidesOfNode = (this.sidesOfNode = new Uint8Array(nodes.count));
    const sides = (this.sides = new Uint8Array(names.length));
    for (let entry = 0; entry < nodeOf.length; entry++) {
      const plus = after[entry + 1] - after[entry];
      const minus = before[entry + 1] - before[entry];
      const net = plus - minus;
      sums[nodeOf[entry]] += net;
      self[name[nodeOf[entry]]] += net;
      sidesOfNode[nodeOf[entry]] |= (minus === 0 ? 0 : 1) | (plus === 0 ? 0 : 2);
    }
    for (let node = nodes.count - 1; node > 0; node--) {
      if (sidesOfNode[node] === 0) continue;
      sums[parent[node]] += sums[node];
      sidesOfNode[parent[node]] |= sidesOfNode[node];
      sides[name[node]] |= sidesOfNode[node];
      if (isOutermost[node]) total[name[node]] += sums[node];
    }
    this.largestSelf = self.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  }

  /** "new" or "gone", of a function that only one side of a difference has. @param {number} name */
  markOf(name) {
    return this.profile.about.isDifference ? ["", "gone", "new", ""][this.sides[name]] : "";
  }

  /** @param {number} wanted A name. */
  examine(wanted) {
    const {
      nodes: {count, name, parent, end, frame},
      frames,
    } = this.profile;
    const {sums, sidesOfNode} = this;
    /** @typedef {{total: number, until: number}} Tally */
    /** @type {Map<number, Tally>[]} */
    const [callers, callees] = [new Map(), new Map()];
    /** @type {Map<string, LineCost & Tally>} */
    const lines = new Map();
    /** @type {(LineCost & Tally)[]} */
    const lineOfFrame = [];
    /** Unless a node above has counted these samples. @param {Tally} tally @param {number} node */
    const add = (tally, node) => {
      if (node < tally.until) return;
      tally.total += sums[node];
      tally.until = end[node];
    };
    /** @param {Map<number, Tally>} calls @param {number} other @param {number} node */
    const addCall = (calls, other, node) => {
      let tally = calls.get(other);
      if (!tally) calls.set(other, (tally = {total: 0, until: 0}));
      add(tally, node);
    };
    /** @param {number} at A frame. */
    const findLine = (at) => {
      const [file, line] = [frames.file[at], frames.line[at]];
      const cost = lines.get(`${file}:${line}`) ?? {file, line, self: 0, total: 0, until: 0};
      lines.set(`${file}:${line}`, cost);
      return cost;
    };
    for (let node = 1; node < count; node++) {
      if (sidesOfNode[node] === 0) continue;
      const above = parent[node];
      if (name[above] === wanted) {
        addCall(callees, name[node], node);
        lineOfFrame[frame[above]].self -= sums[node];
      }
      if (name[node] !== wanted) continue;
      if (above !== 0) addCall(callers, name[above], node);
      const line = (lineOfFrame[frame[node]] ??= findLine(frame[node]));
      line.self += sums[node];
      add(line, node);
    }
    /** @param {Map<number, Tally>} calls */
    const ranked = (calls) =>
      [...calls]
        .map(([other, {total}]) => ({name: other, total}))
        .sort((a, b) => Math.abs(b.total) - Math.abs(a.total));
    return {callers: ranked(callers), callees: ranked(callees), lines: [...lines.values()]};
  }
}
