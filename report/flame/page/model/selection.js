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
    const {cells, tracks} = profile;
    const values = profile.valuesOf(choice.type);
    const groupOf = this.groupOfTracks();
    const [from, to] = choice.range ?? [0, Infinity];
    const {track, bucket} = cells;
    this.groupStarts = new Int32Array(
      (this.isGrouped ? (choice.groups?.names.length ?? 1) : 1) + 1,
    );
    const chosen = new Int32Array(cells.count);
    let count = 0;
    for (let cell = 0; cell < cells.count; cell++) {
      const group = groupOf[track[cell]];
      if (values[cell] === 0 || group < 0 || bucket[cell] < from || bucket[cell] >= to) continue;
      chosen[count++] = cell;
      this.groupStarts[group + 1]++;
    }
    for (let i = 1; i < this.groupStarts.length; i++)
      this.groupStarts[i] += this.groupStarts[i - 1];

    const next = this.groupStarts.slice();
    const node = (this.node = new Int32Array(count));
    // Running sums: entry i has after[i + 1] - after[i].
    const after = (this.after = new Float64Array(count + 1));
    const before = (this.before = new Float64Array(count + 1));
    const {isDifference} = profile.about;
    for (let i = 0; i < count; i++) {
      const cell = chosen[i];
      const entry = next[groupOf[track[cell]]]++;
      node[entry] = cells.node[cell];
      if (isDifference ? tracks.isBase[track[cell]] : values[cell] < 0)
        before[entry + 1] = -values[cell];
      else after[entry + 1] = values[cell];
    }
    for (let entry = 0; entry < count; entry++) {
      after[entry + 1] += after[entry];
      before[entry + 1] += before[entry];
    }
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
