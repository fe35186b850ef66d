// The samples, unpacked from what graph_data.h describes, and how their values are written.

const KINDS = ["native", "inlined", "kernel", "jit", "unnamed"];

// Reads what PackedNumbers wrote.
class Unpacker {
  constructor(base64) {
    this.bytes = Unpacker.decode(base64);
    this.at = 0;
  }

  static decode(base64) {
    if (Uint8Array.fromBase64) return Uint8Array.fromBase64(base64);
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    return bytes;
  }

  get done() {
    return this.at >= this.bytes.length;
  }

  // By multiplying, since shifts have only 32 bits.
  next() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * scale;
      if ((byte & 128) === 0) return number;
    }
  }

  nextSigned() {
    const byte = this.bytes[this.at++];
    const magnitude = ((byte & 127) >> 1) + (byte & 128 ? 64 * this.next() : 0);
    return byte & 1 ? -magnitude : magnitude;
  }
}

// Everything is in typed arrays: an object for each frame of each stack would not fit in memory.
class Profile {
  constructor(data) {
    this.names = data.names;
    this.paths = data.paths;
    this.types = data.types;
    this.labels = data.labels;
    this.isDifference = data.isDifference;
    this.sampleCount = data.sampleCount;
    this.labelKeys = [...new Set(data.labels.map(([key]) => key))].filter(Boolean).sort();
    this.packedLabelSets = data.labelSets;
    this.unpackFrames(data);
    this.unpackSamples(data);
  }

  unpackFrames({frames, frameCount}) {
    const fields = ["nameOf", "kindOf", "binaryOf", "fileOf", "lineOf"].map(
      (field) => (this[field] = new Uint32Array(frameCount)));
    const packed = new Unpacker(frames);
    for (let frame = 0; frame < frameCount; frame++) {
      for (const field of fields) field[frame] = packed.next();
    }
  }

  // A sample's frames, root first, are `stacks` from starts[sample] up to starts[sample + 1].
  unpackSamples({samples, sampleCount, stackSize, frameCount}) {
    const stacks = (this.stacks = new (frameCount > 65536 ? Uint32Array : Uint16Array)(stackSize));
    const starts = (this.starts = new Int32Array(sampleCount + 1));
    this.labelSetOf = new Uint32Array(sampleCount);
    const packed = new Unpacker(samples);
    for (let sample = 0, at = 0, previous = 0; sample < sampleCount; sample++) {
      this.labelSetOf[sample] = packed.next();
      for (let shared = packed.next(); shared > 0; shared--) stacks[at++] = stacks[previous++];
      for (let others = packed.next(); others > 0; others--) stacks[at++] = packed.next();
      previous = starts[sample];
      starts[sample + 1] = at;
    }
  }

  // By sample.
  values(type) {
    const packed = new Unpacker(type.values);
    const values = new Float64Array(this.sampleCount);
    for (let sample = 0; sample < values.length; sample++) values[sample] = packed.nextSigned();
    return values;
  }

  // The values that a label has, and for each sample the index of its own.
  groups(key) {
    const names = ["(none)"];
    const groupOfLabel = this.labels.map(([k, value]) => (k === key ? names.push(value) - 1 : 0));
    const groupOfSet = [];
    for (const packed = new Unpacker(this.packedLabelSets); !packed.done; ) {
      let group = 0;
      for (let size = packed.next(); size > 0; size--) group += groupOfLabel[packed.next()];
      groupOfSet.push(group);
    }
    return {key, names, of: this.labelSetOf.map((set) => groupOfSet[set])};
  }

  // Marks the names that hold the query. Case counts only if the query has a capital. An expression
  // that is half typed marks none.
  find(query, isExpression) {
    const source = isExpression ? query : query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    try {
      const pattern = new RegExp(source, query === query.toLowerCase() ? "i" : "");
      return Uint8Array.from(this.names, (name) => pattern.test(name));
    } catch {
      return new Uint8Array(this.names.length);
    }
  }
}

const UNIT_STEPS = {
  time: [[1, " ns"], [1e3, " µs"], [1e6, " ms"], [1e9, " s"], [36e11, " h"]],
  memory: ["B", "kB", "MB", "GB", "TB", "PB"].map((unit, power) => [1024 ** power, ` ${unit}`]),
  count: [[1, ""], [1e6, " M"], [1e9, " G"], [1e12, " T"], [1e15, " P"]],
};

function formatValue(value, {dimension, scale = 1, unit}) {
  if (value === 0) return "0";
  const amount = value * scale;
  const steps = UNIT_STEPS[dimension] ?? UNIT_STEPS.count;
  // What would be rounded to "1000.00 ms" is "1.00 s".
  const [size, suffix] = steps.reduce(
    (step, larger) => (Math.abs(amount) + 0.005 * step[0] >= larger[0] ? larger : step));
  const number = size === 1 ? amount.toLocaleString("en-US") : (amount / size).toFixed(2);
  return number + suffix + (dimension === "other" ? ` ${unit}` : "");
}

// A share that is neither nothing nor everything never reads as if it were.
function formatShare(part, whole) {
  if (whole === 0) return "";
  const percent = (100 * part) / whole;
  if (percent !== 0 && Math.abs(percent) < 0.05) return percent < 0 ? "-<0.1%" : "<0.1%";
  return percent >= 99.95 && percent < 100 ? ">99.9%" : `${percent.toFixed(1)}%`;
}

function withSign(text) {
  return /^(-|0$|0\.0%$|$)/.test(text) ? text : `+${text}`;
}

function plural(count, noun) {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}
