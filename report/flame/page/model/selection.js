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

// Each long loop is a function of its own, which a browser compiles sooner.

/**
 * With -1 for the cells that are left out.
 * @param {Profile["cells"]} cells @param {Float64Array} values @param {Int32Array} ofTrack
 * @param {Choice["range"]} range
 */
function groupsOfCells({count, track, bucket}, values, ofTrack, range) {
  const [from, to] = range ?? [0, 1 << 16];
  const groups = new Int32Array(count);
  for (let cell = 0; cell < count; cell++) {
    const isIn = values[cell] !== 0 && bucket[cell] >= from && bucket[cell] < to;
    groups[cell] = isIn ? ofTrack[track[cell]] : -1;
  }
  return groups;
}

/** @template {Int32Array | Float64Array} T @param {T} numbers */
function accumulate(numbers) {
  for (let i = 1; i < numbers.length; i++) numbers[i] += numbers[i - 1];
  return numbers;
}

/** @param {Int32Array} groups @param {number} count */
function startsOf(groups, count) {
  const sizes = new Int32Array(count + 1);
  for (let cell = 0; cell < groups.length; cell++) sizes[groups[cell] + 1]++;
  sizes[0] = 0;
  return accumulate(sizes);
}

/**
 * @param {Profile} profile @param {Float64Array} values @param {Int32Array} groups
 * @param {Int32Array} starts
 */
function entriesOf(
  {cells: {node: nodeOf, track}, tracks: {isBase}, about: {isDifference}},
  values,
  groups,
  starts,
) {
  const count = starts[starts.length - 1];
  const next = starts.slice();
  const [node, after, before] = [
    new Int32Array(count),
    new Float64Array(count + 1),
    new Float64Array(count + 1),
  ];
  for (let cell = 0; cell < groups.length; cell++) {
    if (groups[cell] < 0) continue;
    const entry = next[groups[cell]]++;
    node[entry] = nodeOf[cell];
    if (isDifference ? isBase[track[cell]] : values[cell] < 0) before[entry + 1] = -values[cell];
    else after[entry + 1] = values[cell];
  }
  return {node, after, before};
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
    // An entry is a cell that is selected. They are sorted by group, and then by node.
    const values = profile.valuesOf(choice.type);
    const groupCount = this.isGrouped ? (choice.groups?.names.length ?? 1) : 1;
    const groupOf = groupsOfCells(profile.cells, values, this.groupOfTracks(), choice.range);
    this.groupStarts = startsOf(groupOf, groupCount);
    const {node, after, before} = entriesOf(profile, values, groupOf, this.groupStarts);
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
