// The boxes of one view. A box is a range of one list of samples, and gets its children only when
// it is drawn, by sorting that range. So the work follows what is on screen, not the whole tree.

// A function, a label's value, or the root.
class Box {
  constructor(parent, key) {
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.key = key;  // The index of the name, or of the label's value.
    this.kind = "group";
    this.begin = this.end = 0;  // In Tree.order.
    this.left = this.width = 0;  // In the sample type's unit.
    this.after = this.before = 0;  // The sums of the positive values and of the negative ones.
    this.children = null;  // Widest first.
  }

  get net() {
    return this.after - this.before;
  }
}

class Tree {
  // `groups`, from Profile.groups, makes the first row that of a label's values, unless `only`
  // picks one of them. `merged` is the index of a name to start from, or -1.
  constructor(profile, {type, callers, groups, only, merged, width}) {
    Object.assign(this, {profile, type, callers, merged});
    this.values = profile.values(type);
    this.isSigned = profile.isDifference || this.values.some((value) => value < 0);
    this.step = callers ? -1 : 1;
    this.groups = only < 0 ? groups : null;
    this.firstDepth = this.groups ? 2 : 1;  // That of the first row of functions.
    this.afterShows = width === "before" ? 0 : 1;
    this.beforeShows = width === "after" ? 0 : 1;
    this.found = null;

    this.root = new Box(null, 0);
    this.select((sample) => only < 0 || groups.of[sample] === only);
    this.keys = new Int32Array(this.root.end);
    this.spare = new Int32Array(this.root.end);
    this.slotOfKey = new Int32Array(Math.max(profile.names.length, groups?.names.length ?? 0));
  }

  // Lists the samples that count. Each one's frames go from first[sample], in `length[sample]`
  // steps through the profile's stacks.
  select(isWanted) {
    const {sampleCount, starts} = this.profile;
    const {root, values} = this;
    this.order = new Int32Array(sampleCount);
    this.first = new Int32Array(sampleCount);
    this.length = new Int32Array(sampleCount);
    let after = 0;
    let before = 0;
    for (let sample = 0; sample < sampleCount; sample++) {
      const value = values[sample];
      if (value === 0 || !isWanted(sample)) continue;
      if (value > 0) after += value; else before -= value;
      const skipped = this.merged < 0 ? 0 : this.stepsToMerged(sample);
      this.first[sample] = this.callers ? starts[sample + 1] - 1 - skipped : starts[sample] + skipped;
      this.length[sample] = starts[sample + 1] - starts[sample] - skipped;
      if (this.length[sample] === 0) continue;
      this.order[root.end++] = sample;
      if (value > 0) root.after += value; else root.before -= value;
    }
    root.width = this.widthOf(root);
    // What shares are taken of, as in pprof.
    this.whole = this.profile.isDifference && before > 0 ? before : after + before;
  }

  stepsToMerged(sample) {
    const {starts, stacks, nameOf} = this.profile;
    const length = starts[sample + 1] - starts[sample];
    const first = this.callers ? starts[sample + 1] - 1 : starts[sample];
    let steps = 0;
    while (steps < length && nameOf[stacks[first + steps * this.step]] !== this.merged) steps++;
    return steps;
  }

  widthOf(box) {
    return box.after * this.afterShows + box.before * this.beforeShows;
  }

  isFunction(box) {
    return box.depth >= this.firstDepth;
  }

  nameOf(box) {
    if (this.isFunction(box)) return this.profile.names[box.key];
    return box.parent ? `${this.groups.key} = ${this.groups.names[box.key]}` : "all";
  }

  childrenOf(box) {
    if (!box.children) {
      const children = this.tally(box);
      box.children = this.arrange(box, children).filter((child) => child.width > 0);
    }
    return box.children;
  }

  // Makes the children, and notes in `keys` which one each sample goes to: from 1, or else 0.
  tally(box) {
    const {order, first, length, values, keys, slotOfKey, step} = this;
    const {stacks, nameOf, kindOf} = this.profile;
    const level = box.depth + 1 - this.firstDepth;
    const groupOf = level < 0 ? this.groups.of : null;
    const children = [];
    const votes = [];  // For each child, the weight of each kind.
    for (let at = box.begin; at < box.end; at++) {
      const sample = order[at];
      keys[at] = 0;
      if (level >= length[sample]) continue;
      const frame = groupOf ? 0 : stacks[first[sample] + level * step];
      const key = groupOf ? groupOf[sample] : nameOf[frame];
      if (slotOfKey[key] === 0) {
        slotOfKey[key] = children.push(new Box(box, key));
        for (let kind = 0; kind < KINDS.length; kind++) votes.push(0);
      }
      const slot = (keys[at] = slotOfKey[key]);
      const child = children[slot - 1];
      const value = values[sample];
      child.end++;
      if (value > 0) child.after += value; else child.before -= value;
      votes[(slot - 1) * KINDS.length + kindOf[frame]] += Math.abs(value);
    }
    children.forEach((child, index) => {
      slotOfKey[child.key] = 0;
      child.width = this.widthOf(child);
      if (groupOf) return;
      const own = votes.slice(index * KINDS.length, (index + 1) * KINDS.length);
      child.kind = KINDS[own.indexOf(Math.max(...own))];
    });
    return children;
  }

  // Sorts the children, and the box's samples to match. Those that end in the box come last.
  arrange(box, children) {
    const {order, keys, spare} = this;
    const sorted = children.slice().sort((a, b) => b.width - a.width || a.key - b.key);
    let {begin, left} = box;
    for (const child of sorted) {
      child.begin = begin;
      child.end = begin += child.end;
      child.left = left;
      left += child.width;
    }
    if (sorted.length === 0 || sorted[0].end === box.end) return sorted;
    const next = Int32Array.from([{begin}, ...children], (child) => child.begin);
    for (let at = box.begin; at < box.end; at++) spare[next[keys[at]]++] = order[at];
    order.set(spare.subarray(box.begin, box.end), box.begin);
    return sorted;
  }

  // One box that stands for the children from `index` on.
  rest(parent, index) {
    const children = parent.children;
    const last = children[children.length - 1];
    const rest = new Box(parent, -1);
    rest.kind = "narrow";
    rest.index = index;
    rest.begin = children[index].begin;
    rest.end = last.end;
    rest.left = children[index].left;
    rest.width = last.left + last.width - rest.left;
    return rest;
  }

  // The sums of a box's samples: in all, of those whose leaf it is, and by frame.
  examine(box) {
    const {stacks, starts} = this.profile;
    const level = box.depth - this.firstDepth;
    const hasFrames = level >= 0 && box.kind !== "narrow";
    const facts = {after: 0, before: 0, self: 0, frames: new Map()};
    for (let at = box.begin; at < box.end; at++) {
      const sample = this.order[at];
      const value = this.values[sample];
      if (value > 0) facts.after += value; else facts.before -= value;
      if (!hasFrames) continue;
      const place = this.first[sample] + level * this.step;
      if (place === starts[sample + 1] - 1) facts.self += value;
      facts.frames.set(stacks[place], (facts.frames.get(stacks[place]) ?? 0) + value);
    }
    return facts;
  }

  // The cost of all calls of a top-row box's function, among the samples of the box above it.
  examineCalls({key, parent}) {
    const {stacks, starts, nameOf} = this.profile;
    const facts = {after: 0, before: 0, self: 0};
    for (let at = parent.begin; at < parent.end; at++) {
      const sample = this.order[at];
      const value = this.values[sample];
      const stack = stacks.subarray(starts[sample], starts[sample + 1]);
      if (!stack.some((frame) => nameOf[frame] === key)) continue;
      if (value > 0) facts.after += value; else facts.before -= value;
      if (nameOf[stack.at(-1)] === key) facts.self += value;
    }
    return facts;
  }

  // Takes the marks of Profile.find, or null. Gives the number of marked names in this view, and
  // the sum of the samples that have any: each once, however many it has.
  search(marks) {
    this.found = marks;
    if (!marks) return null;
    const {stacks, nameOf} = this.profile;
    const {first, length, values, step} = this;
    const isMarked = Uint8Array.from(nameOf, (name) => marks[name]);
    const seen = new Uint8Array(marks.length);
    const deepest = (this.deepestMatch = new Int32Array(length.length));
    let sum = 0;
    for (let sample = 0; sample < length.length; sample++) {
      for (let level = 0, at = first[sample]; level < length[sample]; level++, at += step) {
        if (isMarked[stacks[at]] === 0) continue;
        seen[nameOf[stacks[at]]] = 1;
        deepest[sample] = this.firstDepth + level;
      }
      if (deepest[sample] > 0) sum += values[sample];
    }
    return {count: seen.reduce((a, b) => a + b, 0), sum};
  }

  matches(box) {
    return box.key >= 0 && this.isFunction(box) && this.found[box.key] === 1;
  }

  // Of a box that stands for narrow ones: the part that has a match in them, or under them.
  matchedPart(box) {
    const {order, deepestMatch, values} = this;
    let part = 0;
    let whole = 0;
    for (let at = box.begin; at < box.end; at++) {
      const size = Math.abs(values[order[at]]);
      whole += size;
      if (deepestMatch[order[at]] >= box.depth) part += size;
    }
    return part / whole;
  }

  // The names from under the root to a box, and the way back, as far as this tree has it.
  pathTo(box) {
    const path = [];
    for (; box.parent; box = box.parent) if (box.kind !== "narrow") path.push(this.nameOf(box));
    return path.reverse();
  }

  follow(path) {
    let box = this.root;
    for (const name of path) {
      const child = this.childrenOf(box).find((other) => this.nameOf(other) === name);
      if (!child) break;
      box = child;
    }
    return box;
  }
}
