// The values of one sample type, range of time and value of a label. Every number on the page is a
// sum of these. A value counts as `before` if it was subtracted, and otherwise as `after`.

/**
 * @typedef {import("./profile.js").Profile} Profile
 * @typedef {object} Choice
 * @property {import("./profile.js").Type} type
 * @property {[number, number] | null} range The first bucket, and the one past the last.
 * @property {import("./profile.js").Groups | null} groups
 * @property {number} only A group, or -1 for all.
 */

/** @template {Int32Array | Float64Array} T @param {T} numbers */
function accumulate(numbers) {
  for (let i = 1; i < numbers.length; i++) numbers[i] += numbers[i - 1];
  return numbers;
}

/**
 * Sums the selected cells of each node and group, in the order of the nodes.
 * @param {Profile} profile @param {Choice} choice @param {Int32Array} groupOf @param {number} groups
 */
function sumCells(profile, {type, range}, groupOf, groups) {
  const {count: cellCount, node: nodeOf, track, bucket} = profile.cells;
  const [values, {isBase}, {isDifference}] = [
    profile.valuesOf(type),
    profile.tracks,
    profile.about,
  ];
  const [from, to] = range ?? [0, 1 << 16];
  const most = Math.min(cellCount, profile.nodes.count * groups) + 1;
  const [node, group] = [new Int32Array(most), new Int32Array(most)];
  const [after, before] = [new Float64Array(most), new Float64Array(most)];
  const latest = new Int32Array(groups); // Sum 0 is of the root, which has no cell.
  let count = 0;
  for (let cell = 0; cell < cellCount; cell++) {
    const value = values[cell];
    const its = groupOf[track[cell]];
    if (value === 0 || its < 0 || bucket[cell] < from || bucket[cell] >= to) continue;
    if (node[latest[its]] !== nodeOf[cell]) {
      latest[its] = ++count;
      node[count] = nodeOf[cell];
      group[count] = its;
    }
    if (isDifference ? isBase[track[cell]] : value < 0) before[latest[its]] -= value;
    else after[latest[its]] += value;
  }
  return {count, node, group, after, before};
}

/** @param {ReturnType<typeof sumCells>} sums @param {number} groups */
function sortByGroup(sums, groups) {
  const {count, group} = sums;
  const starts = new Int32Array(groups + 1);
  for (let i = 1; i <= count; i++) starts[group[i] + 1]++;
  const next = accumulate(starts).slice();
  const [node, after, before] = [
    new Int32Array(count),
    new Float64Array(count + 1),
    new Float64Array(count + 1),
  ];
  for (let i = 1; i <= count; i++) {
    const entry = next[group[i]]++;
    node[entry] = sums.node[i];
    after[entry + 1] = sums.after[i];
    before[entry + 1] = sums.before[i];
  }
  return {starts, node, after, before};
}

export class Selection {
  /** @param {Profile} profile @param {Choice} choice */
  constructor(profile, choice) {
    /** @type {Profile} */
    this.profile = profile;
    /** @type {Choice} */
    this.choice = choice;
    this.type = choice.type;
    this.isGrouped = choice.groups !== null && choice.only < 0;
    // An entry is one node's part in one group. They are sorted by group, and then by node.
    const groups = this.isGrouped ? (choice.groups?.names.length ?? 1) : 1;
    const {starts, node, after, before} = sortByGroup(
      sumCells(profile, choice, this.groupOfTracks(), groups),
      groups,
    );
    this.groupStarts = starts;
    this.node = node;
    // Running sums: entry i has after[i + 1] - after[i].
    this.after = accumulate(after);
    this.before = accumulate(before);
    const count = node.length;
    const {isDifference} = profile.about;
    this.net = after[count] - before[count];
    this.isSigned = isDifference || before[count] !== 0;
    // What shares are of, as in pbtop.
    this.whole = (isDifference && before[count]) || after[count] + before[count];
  }

  /** With -1 for the tracks that are left out. @returns {Int32Array} */
  groupOfTracks() {
    const {groups, only} = this.choice;
    if (!groups) return new Int32Array(this.profile.about.trackCount);
    return only < 0 ? groups.ofTrack : groups.ofTrack.map((group) => (group === only ? 0 : -1));
  }

  /**
   * The first entry from `low` on whose node is not before `node`.
   * @param {number} node @param {number} low @param {number} high
   */
  seek(node, low, high) {
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.node[middle] < node) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
