// What a box costs and where its code is. Names go in only as text, never as markup.

function element(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

function swatch(colour) {
  const made = element("span");
  made.className = "swatch";
  made.style.background = colour;
  return made;
}

const KIND_NAMES = {
  native: "native",
  inlined: "inlined",
  kernel: "kernel",
  jit: "JIT",
  unnamed: "no symbol",
  more: "more",
  same: "same",
  less: "less",
};

class Tooltip {
  static MOST_LINES = 4;
  static LONGEST_NAME = 1000;

  constructor(panel) {
    this.panel = panel;
    this.box = null;
  }

  hide() {
    this.panel.hidden = true;
    this.box = null;
  }

  show(tree, palette, box, x, y) {
    const {panel} = this;
    const isSame = this.box?.parent === box.parent && this.box.left === box.left &&
      this.box.key === box.key && this.tree === tree;
    Object.assign(this, {tree, box});
    if (!isSame) panel.replaceChildren(...this.describe(palette));
    panel.hidden = false;
    const fitsBelow = y + 18 + panel.offsetHeight < innerHeight;
    panel.style.left = `${Math.max(8, Math.min(x + 12, innerWidth - panel.offsetWidth - 8))}px`;
    panel.style.top = `${fitsBelow ? y + 18 : Math.max(8, y - 14 - panel.offsetHeight)}px`;
  }

  describe(palette) {
    const {tree, box} = this;
    const facts = tree.examine(box);
    const isStart = facts.frames.size > 0 && box.depth === tree.firstDepth;
    if (isStart && (tree.callers || tree.merged >= 0)) Object.assign(facts, tree.examineCalls(box));
    const table = (rows) =>
      element("table", ...rows.map((row) => element("tr", ...row.map((t) => element("td", t)))));
    const parts = [element("h2", this.heading())];
    if (facts.frames.size > 0) {
      const where = [KIND_NAMES[box.kind], ...this.binaries(facts)].join(" · ");
      parts.push(element("p", swatch(palette.plain[box.kind]), where));
    }
    parts.push(table(this.costs(facts)));
    const lines = this.lines(facts);
    if (lines.length > 0) parts.push(table(lines));
    return parts;
  }

  heading() {
    const {tree, box} = this;
    if (box.kind === "narrow") {
      return `${plural(box.parent.children.length - box.index, "narrow frame")}: click to see`;
    }
    const name = tree.nameOf(box);
    return name.length > Tooltip.LONGEST_NAME ? `${name.slice(0, Tooltip.LONGEST_NAME)}…` : name;
  }

  binaries({frames}) {
    const {paths, binaryOf} = this.tree.profile;
    const names = [...new Set([...frames.keys()].map((frame) => paths[binaryOf[frame]]))];
    const known = names.filter((name) => name !== "");
    return known.length > 3 ? [...known.slice(0, 2), `${known.length - 2} more`] : known;
  }

  row(name, value) {
    const {type, whole, isSigned} = this.tree;
    const cells = [formatValue(value, type), formatShare(value, whole)];
    return [name, ...(isSigned ? cells.map(withSign) : cells)];
  }

  costs({after, before, self, frames}) {
    const {type, profile, isSigned} = this.tree;
    const rows = [];
    if (profile.isDifference) {
      rows.push(["Before", formatValue(before, type), ""], ["After", formatValue(after, type), ""]);
    }
    rows.push(this.row(isSigned ? "Change" : "Total", after - before));
    if (frames.size > 0) rows.push(this.row(isSigned ? "Change in self" : "Self", self));
    return rows;
  }

  // The costliest source lines: where the function ran, or made its calls.
  lines({frames}) {
    const {paths, fileOf, lineOf} = this.tree.profile;
    const sums = new Map();
    for (const [frame, value] of frames) {
      if (fileOf[frame] === 0) continue;
      const place = paths[fileOf[frame]] + (lineOf[frame] ? `:${lineOf[frame]}` : "");
      sums.set(place, (sums.get(place) ?? 0) + value);
    }
    const sorted = [...sums].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
    if (sorted.length > Tooltip.MOST_LINES) {
      const others = sorted.splice(Tooltip.MOST_LINES - 1);
      sorted.push([plural(others.length, "other line"), others.reduce((a, b) => a + b[1], 0)]);
    }
    return sorted.map(([place, value]) => this.row(place, value));
  }
}
