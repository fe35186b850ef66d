// The time strip: each thread's activity, in which dragging or the keyboard chooses a range.
import {byId, clearCanvas} from "./elements.js";
import {formatValue} from "./format.js";
import {shorten} from "./shorten.js";

/** @typedef {[number, number] | null} Range The first bucket, and the one past the last. */

const MOST_LANES = 6;
const STRIP_HEIGHT = 84;
const NAMES_WIDTH = 130;

/**
 * The busiest threads, and one lane for the rest.
 * @param {import("../model/selection.js").Selection} selection
 */
function lanesOf(selection) {
  const {
    about: {threads},
    cells,
    tracks,
    bucketCount,
  } = selection.profile;
  const values = selection.profile.valuesOf(selection.type);
  const groupOf = selection.groupOfTracks();
  const {count, track, bucket} = cells;
  const byTrack = new Float64Array(groupOf.length);
  for (let cell = 0; cell < count; cell++) {
    if (bucket[cell] < bucketCount) byTrack[track[cell]] += Math.abs(values[cell]);
  }
  const sums = new Float64Array(threads.length);
  byTrack.forEach((sum, at) => (sums[tracks.thread[at]] += groupOf[at] < 0 ? 0 : sum));
  const busy = [...sums.keys()]
    .filter((thread) => sums[thread] > 0)
    .sort((a, b) => sums[b] - sums[a]);
  const named = busy.length > MOST_LANES ? busy.slice(0, MOST_LANES - 1) : busy;
  const names = named.map(
    (thread) => `${threads[thread].name} ${threads[thread].id}`.trim() || "all",
  );
  if (named !== busy)
    names.push(`${(busy.length - named.length).toLocaleString("en-US")} more threads`);
  // One more lane takes what is left out, and one more bucket what has no time.
  const row = bucketCount + 1;
  const starts = tracks.thread.map(
    (thread, at) =>
      row *
      (groupOf[at] < 0
        ? names.length
        : named.includes(thread)
          ? named.indexOf(thread)
          : named.length),
  );
  const grid = new Float64Array(row * (names.length + 1));
  for (let cell = 0; cell < count; cell++)
    grid[starts[track[cell]] + bucket[cell]] += Math.abs(values[cell]);
  return names.map((name, lane) => ({
    name,
    sums: grid.subarray(row * lane, row * lane + bucketCount),
  }));
}

export class Strip {
  /** @param {import("../model/profile.js").Profile} profile @param {(range: Range) => void} onRange */
  constructor(profile, onRange) {
    this.profile = profile;
    this.onRange = onRange;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("strip"));
    /** @type {ReturnType<typeof lanesOf>} */
    this.lanes = [];
    this.lanesKey = "";
    /** @type {Range} */
    this.range = null;
    /** @type {import("./palette.js").Palette | null} */
    this.palette = null;
    this.anchor = -1; // Where a drag began.
    byId("times").hidden = profile.bucketCount < 2;
    byId("all-time").onclick = () => onRange(null);
    this.canvas.addEventListener("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.anchor = this.bucketAt(event);
    });
    this.canvas.addEventListener("pointermove", (event) => this.drag(event));
    this.canvas.addEventListener("pointerup", (event) => {
      if (this.drag(event)) onRange(this.range);
      this.anchor = -1;
    });
    this.canvas.addEventListener("pointercancel", () => (this.anchor = -1));
    this.canvas.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.paint()).observe(byId("times"));
  }

  /** @param {import("./graph.js").Scene} scene */
  show({tree: {selection}, palette}) {
    if (this.profile.bucketCount < 2) return;
    const {type, groups, only, range} = selection.choice;
    const key = JSON.stringify([
      this.profile.about.types.indexOf(type),
      only < 0 || [groups?.key, only],
    ]);
    if (key !== this.lanesKey) this.lanes = lanesOf(selection);
    this.lanesKey = key;
    this.range = range;
    this.palette = palette;
    this.paint();
  }

  /** Where a bucket starts on the canvas. @param {number} bucket */
  xOf(bucket) {
    return (
      NAMES_WIDTH + (bucket * (byId("times").clientWidth - NAMES_WIDTH)) / this.profile.bucketCount
    );
  }

  /** @param {PointerEvent} event */
  bucketAt({clientX}) {
    const x = clientX - this.canvas.getBoundingClientRect().left;
    const bucket = Math.floor((x - NAMES_WIDTH) / (this.xOf(1) - NAMES_WIDTH));
    return Math.max(0, Math.min(this.profile.bucketCount - 1, bucket));
  }

  /** @param {PointerEvent} event */
  drag(event) {
    if (this.anchor < 0) return false;
    const bucket = this.bucketAt(event);
    this.range = [Math.min(this.anchor, bucket), Math.max(this.anchor, bucket) + 1];
    this.paint();
    return true;
  }

  /** The arrows move the range, and with Shift its end. @param {KeyboardEvent} event */
  press(event) {
    const count = this.profile.bucketCount;
    const direction = ["ArrowLeft", "", "ArrowRight"].indexOf(event.key) - 1;
    if (direction < -1 || event.altKey || event.metaKey) return;
    event.preventDefault();
    const step = Math.ceil(count / 50);
    if (!this.range) return this.choose(direction > 0 ? [0, step] : [count - step, count]);
    const [from, to] = this.range;
    const moved = Math.max(-from, Math.min(count - to, direction * step));
    const end = Math.max(from + 1, Math.min(count, to + direction * step));
    this.choose(event.shiftKey ? [from, end] : [from + moved, to + moved]);
  }

  /** @param {Range} range */
  choose(range) {
    this.range = range;
    this.onRange(range);
  }

  describeRange() {
    const {bucketNanos, firstBucket} = this.profile.about;
    const [from, to] = (this.range ?? [0, this.profile.bucketCount]).map(
      (at) => (firstBucket + at) * bucketNanos,
    );
    const length = formatValue(to - from, {dimension: "time"});
    byId("range").textContent = this.range
      ? `${length}, as with --time=+${from / 1e9}s,+${((to - 1) / 1e9).toFixed(9)}s`
      : `${length}. Drag to choose a range.`;
    byId("all-time").setAttribute("aria-disabled", `${!this.range}`);
  }

  paint() {
    const {palette, lanes, range} = this;
    if (!palette) return;
    this.describeRange();
    const context = clearCanvas(this.canvas, byId("times").clientWidth, STRIP_HEIGHT);
    const height = STRIP_HEIGHT / Math.max(1, lanes.length);
    context.font = palette.font;
    context.textBaseline = "middle";
    const width = this.xOf(1) - NAMES_WIDTH;
    lanes.forEach(({name, sums}, lane) => {
      const bottom = (lane + 1) * height - 1;
      const peak = Math.max(...sums);
      context.fillStyle = palette.faint;
      context.fillText(
        shorten(name, NAMES_WIDTH - 8, (text) => context.measureText(text).width),
        0,
        bottom - height / 2 + 1,
      );
      context.fillStyle = palette.plain("dimmed");
      context.fillRect(NAMES_WIDTH, bottom - height + 1, width * sums.length, height - 1);
      sums.forEach((sum, bucket) => {
        const bar = sum > 0 ? Math.max(1, ((height - 1) * sum) / peak) : 0;
        const isChosen = !range || (range[0] <= bucket && bucket < range[1]);
        context.fillStyle = palette.plain(isChosen ? "native" : "unnamed");
        const x = Math.round(NAMES_WIDTH + bucket * width);
        context.fillRect(x, bottom - bar, Math.round(NAMES_WIDTH + (bucket + 1) * width) - x, bar);
      });
    });
    if (!range) return;
    context.strokeStyle = palette.accent;
    context.lineWidth = 2;
    context.strokeRect(this.xOf(range[0]), 1, width * (range[1] - range[0]), STRIP_HEIGHT - 2);
  }
}
