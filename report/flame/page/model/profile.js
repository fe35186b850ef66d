// The page's data, as data/page_data.cc writes it. A node is a frame with its callers, a track a
// thread with labels, and a cell the values of one node and track in one bucket of time.
import {Column} from "./column.js";

/**
 * @typedef {{name: string, unit: string, dimension: string, scale: number, factor: number}} Type
 * @typedef {{key: string, names: string[], ofTrack: Int32Array}} Groups
 * @typedef {object} About
 * @property {string} title
 * @property {number} defaultType
 * @property {boolean} isDifference
 * @property {number} timeNanos
 * @property {number} durationNanos
 * @property {string[]} comments
 * @property {string[]} names
 * @property {string[]} binaries
 * @property {string[]} files
 * @property {number} frameCount
 * @property {number} nodeCount
 * @property {number} trackCount
 * @property {[string, string][]} labels
 * @property {{name: string, id: string}[]} threads
 * @property {number} bucketNanos
 * @property {number} firstBucket
 * @property {number[]} bucketEnds The last bucket has what has no time.
 * @property {Type[]} types
 * @property {{file: number, firstLine: number, lines: string[]}[]} excerpts
 */

export const KINDS = ["native", "inlined", "kernel", "jit", "unnamed"];

/** @param {Column} column @param {number} count */
function readFrames(column, count) {
  const [name, kind, binary, file] = Array.from({length: 4}, () => new Int32Array(count));
  const line = new Float64Array(count);
  for (let frame = 0; frame < count; frame++) {
    name[frame] = column.next();
    kind[frame] = column.next();
    binary[frame] = column.next();
    file[frame] = column.next();
    line[frame] = column.next();
    column.next(); // The function's first line.
  }
  return {name, kind, binary, file, line};
}

/**
 * In preorder, so that a node's subtree is the range up to its `end`. Node 0 is the root.
 * @param {Column} column @param {About} about @param {Int32Array} nameOfFrame
 */
function readNodes(column, about, nameOfFrame) {
  const count = about.nodeCount;
  const [parent, frame, name, end] = Array.from({length: 4}, () => new Int32Array(count));
  const isOutermost = new Uint8Array(count); // Of its function, on its stack.
  const open = new Int32Array(about.names.length);
  name[0] = -1;
  end.fill(count);
  for (let node = 1; node < count; node++) {
    let above = node - 1;
    for (let up = column.next(); up > 0; up--) {
      end[above] = node;
      open[name[above]]--;
      above = parent[above];
    }
    parent[node] = above;
    frame[node] = column.next();
    name[node] = nameOfFrame[frame[node]];
    isOutermost[node] = open[name[node]]++ === 0 ? 1 : 0;
  }
  return {count, parent, frame, name, end, isOutermost};
}

/** @param {Column} column @param {number} count */
function readTracks(column, count) {
  const thread = new Int32Array(count);
  const isBase = new Uint8Array(count);
  const labels = Array.from({length: count}, (_, track) => {
    thread[track] = column.next();
    isBase[track] = column.next();
    return Array.from({length: column.next()}, () => column.next());
  });
  return {thread, isBase, labels};
}

/**
 * Sorted by node. `placeOf` leads from the file's order to this one.
 * @param {Column} column @param {number[]} bucketEnds @param {number} nodeCount
 */
function readCells(column, bucketEnds, nodeCount) {
  const count = bucketEnds.at(-1) ?? 0;
  const [nodes, tracks, placeOf, node, track] = Array.from(
    {length: 5},
    () => new Int32Array(count),
  );
  const next = new Int32Array(nodeCount + 1);
  for (let cell = 0, at = 0; at < bucketEnds.length; at++) {
    for (let last = 0; cell < bucketEnds[at]; cell++) {
      nodes[cell] = last += column.next();
      tracks[cell] = column.next();
      next[last + 1]++;
    }
  }
  for (let i = 1; i < next.length; i++) next[i] += next[i - 1];
  const bucket = new Uint16Array(count);
  for (let cell = 0, at = 0; cell < count; cell++) {
    while (cell >= bucketEnds[at]) at++;
    const place = (placeOf[cell] = next[nodes[cell]]++);
    node[place] = nodes[cell];
    track[place] = tracks[cell];
    bucket[place] = at;
  }
  return {count, node, track, bucket, placeOf};
}

export class Profile {
  /** @param {About} about @param {string[]} columns */
  constructor(about, columns) {
    this.about = about;
    this.names = about.names;
    this.frames = readFrames(new Column(columns[0]), about.frameCount);
    this.nodes = readNodes(new Column(columns[1]), about, this.frames.name);
    this.tracks = readTracks(new Column(columns[2]), about.trackCount);
    this.cells = readCells(new Column(columns[3]), about.bucketEnds, this.nodes.count);
    this.valueColumns = columns.slice(4);
    /** @type {Map<Type, Float64Array>} */
    this.values = new Map();
    this.bucketCount = about.bucketEnds.length - 1;
    this.labelKeys = [...new Set(about.labels.map(([key]) => key))].sort();
  }

  /** By cell. @param {Type} type */
  valuesOf(type) {
    let values = this.values.get(type);
    if (!values) {
      const column = new Column(this.valueColumns[this.about.types.indexOf(type)]);
      const {count, placeOf} = this.cells;
      this.values.set(type, (values = new Float64Array(count)));
      for (let cell = 0; cell < count; cell++) {
        values[placeOf[cell]] = column.nextSigned() * type.factor;
      }
    }
    return values;
  }

  /** The tracks by the value of one label. @param {string} key @returns {Groups} */
  groups(key) {
    const names = ["(none)"];
    const ofLabel = this.about.labels.map(([k, value]) => (k === key ? names.push(value) - 1 : 0));
    const ofTrack = Int32Array.from(this.tracks.labels, (labels) =>
      labels.reduce((group, label) => group + ofLabel[label], 0),
    );
    return {key, names, ofTrack};
  }

  /**
   * Marks the names that hold the query. Case counts only if the query has a capital. An expression
   * that is half typed marks none.
   * @param {string} query @param {boolean} isExpression
   */
  find(query, isExpression) {
    const source = isExpression ? query : query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const marks = new Uint8Array(this.names.length);
    try {
      const pattern = new RegExp(source, query === query.toLowerCase() ? "i" : "");
      this.names.forEach((name, index) => (marks[index] = pattern.test(name) ? 1 : 0));
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
    }
    return marks;
  }
}
