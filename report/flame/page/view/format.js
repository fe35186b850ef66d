// Numbers as text.

const withCommas = new Intl.NumberFormat("en-US").format;

/** @type {Record<string, [number, string][]>} */
const UNIT_STEPS = {
  time: [
    [1, " ns"],
    [1e3, " µs"],
    [1e6, " ms"],
    [1e9, " s"],
    [36e11, " h"],
  ],
  memory: ["B", "kB", "MB", "GB", "TB", "PB"].map((unit, power) => [1024 ** power, ` ${unit}`]),
  count: [
    [1, ""],
    [1e6, " M"],
    [1e9, " G"],
    [1e12, " T"],
    [1e15, " P"],
  ],
};

/** @param {number} value @param {{dimension: string, scale?: number, unit?: string}} type */
export function formatValue(value, {dimension, scale = 1, unit}) {
  if (value === 0) return "0";
  const amount = value * scale;
  const steps = UNIT_STEPS[dimension] ?? UNIT_STEPS.count;
  // What would be rounded to "1000.00 ms" is "1.00 s".
  const [size, suffix] = steps.reduce((step, larger) =>
    Math.abs(amount) + 0.005 * step[0] >= larger[0] ? larger : step,
  );
  const number = size === 1 ? withCommas(amount) : (amount / size).toFixed(2);
  return number + suffix + (dimension === "other" ? ` ${unit}` : "");
}

/** @param {number} part @param {number} whole */
export function formatShare(part, whole) {
  if (whole === 0) return "";
  const percent = (100 * part) / whole;
  if (percent !== 0 && Math.abs(percent) < 0.05) return percent < 0 ? "-<0.1%" : "<0.1%";
  return percent >= 99.95 && percent < 100 ? ">99.9%" : `${percent.toFixed(1)}%`;
}

/**
 * A value and its share, with their signs where values have both.
 * @param {number} value @param {import("../model/selection.js").Selection} selection
 * @param {number} [whole]
 */
export function formatCost(value, selection, whole = selection.whole) {
  const cells = [formatValue(value, selection.type), formatShare(value, whole)];
  return selection.isSigned && value > 0 ? cells.map((cell) => cell && `+${cell}`) : cells;
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}
