// Draws a tree on the canvas, and lets the pointer and the keyboard move in it.

const ROW_HEIGHT = 20;
const MARGIN = 12;  // Above the first row and under the last.
const NARROWEST = 2;  // In pixels. Boxes below this are drawn as one.
const ZOOM_MS = 180;
const WORK_MS = 12;  // For making boxes, in each frame. What is left is drawn in later frames.

// A namespace or class of C++ or Rust, or a package of Java or Go, at the start of a name. What has
// only a compiler's suffix or a file's extension after its dot is the name itself.
const SCOPE = new RegExp([
  /^(?:\w+|\(anonymous namespace\))::(?=.)/,
  /^[a-z][\w./-]*[./](?=[A-Z(])/,
  /^[a-z][\w./-]*?\.(?!(?:cold|constprop|isra|llvm|lto_priv|part|func\d+|\w{1,3})\b)(?=[a-z_])/,
].map((pattern) => pattern.source).join("|"));

class Graph {
  // `onPoint` gets a box and a place in the window, or nothing.
  constructor({scroller, sheet, canvas, outline}, {onPoint, onZoom}) {
    Object.assign(this, {scroller, sheet, canvas, outline, onPoint, onZoom});
    this.palette = new Palette();
    this.rows = [];  // The boxes that are laid out, by depth, from left to right.
    this.pointer = null;  // The last event, while the pointer is over the canvas.
    this.chosen = null;  // By the keyboard.
    this.listen();
  }

  listen() {
    const {canvas} = this;
    canvas.addEventListener("pointermove", (event) => this.movePointer(event));
    canvas.addEventListener("pointerleave", () => this.movePointer(null));
    canvas.addEventListener("click", (event) => this.click(this.boxAt(event)));
    canvas.addEventListener("keydown", (event) => this.press(event));
    canvas.addEventListener("blur", () => this.movePointer(this.pointer));
    this.scroller.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.scroller);
    addEventListener("resize", () => this.redraw());  // Also for a new pixel ratio.
  }

  show(tree, zoomed) {
    Object.assign(this, {tree, zoomed, rows: [], chosen: null, motion: null});
    this.view = {left: zoomed.left, width: zoomed.width};
    this.redraw();
  }

  zoom(box) {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.motion = {from: this.view, start: isStill ? -Infinity : performance.now()};
    this.zoomed = box;
    this.redraw();
    this.onZoom();
  }

  redraw() {
    this.canvas.setAttribute("aria-busy", "true");
    this.request ??= requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.request = null;
    this.move();
    this.pixels = this.sheet.clientWidth;
    const isWhole = this.layOut(performance.now() + WORK_MS);
    this.resize(isWhole && !this.motion);
    this.paint();
    this.point();
    if (isWhole && !this.motion) this.canvas.setAttribute("aria-busy", "false");
    else this.redraw();
  }

  move() {
    if (!this.motion) return;
    const {from, start} = this.motion;
    const time = Math.min(1, (performance.now() - start) / ZOOM_MS);
    const between = (field) =>
      this.zoomed[field] + (from[field] - this.zoomed[field]) * (1 - time) ** 3;
    this.view = {left: between("left"), width: between("width")};
    if (time === 1) this.motion = null;
  }

  // Row by row, so that what is cut off by the deadline is the bottom. Tells whether nothing was.
  layOut(deadline) {
    this.rows = [];
    let isWhole = true;
    let hasWorked = false;  // However slow the machine, each frame gets somewhere.
    for (let row = this.view.width > 0 ? [this.tree.root] : []; row.length > 0; ) {
      this.rows.push(row);
      const next = [];
      for (const box of row) {
        if (box.kind === "narrow") continue;
        if (!box.children && hasWorked && performance.now() > deadline) {
          isWhole = false;
        } else {
          hasWorked ||= !box.children;
          this.layOutChildren(box, next);
        }
      }
      row = next;
    }
    return isWhole;
  }

  layOutChildren(box, row) {
    const {left, width} = this.view;
    const least = (NARROWEST * width) / this.pixels;
    const children = this.tree.childrenOf(box);
    for (let index = 0; index < children.length; index++) {
      const child = children[index];
      if (child.left >= left + width) return;
      if (child.left + child.width <= left) continue;
      const isOnNextPage = box === this.zoomed.parent && child.left >= this.zoomed.pageEnd;
      if (child.width < least || isOnNextPage) {
        const rest = this.tree.rest(box, index);
        rest.matched = this.tree.found ? this.tree.matchedPart(rest) : 0;
        if (rest.width >= least / 4 || rest.matched > 0) row.push(rest);
        return;
      }
      row.push(child);
    }
  }

  // The sheet shrinks only when the rows are final, or the scroll position would be lost.
  resize(isFinal) {
    const {canvas, scroller} = this;
    const needed = this.rows.length * ROW_HEIGHT + 2 * MARGIN;
    this.height = isFinal ? needed : Math.max(needed, this.height ?? 0);
    this.sheet.style.height = `${this.height}px`;
    const width = Math.round(this.pixels * devicePixelRatio);
    const height = Math.floor(Math.min(this.height, scroller.clientHeight) * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, {width, height});
    canvas.style.width = `${width / devicePixelRatio}px`;
    canvas.style.height = `${height / devicePixelRatio}px`;
  }

  // On the sheet, in CSS pixels, without the gap to the next box.
  rectangleOf(box) {
    const pixel = (value) => {
      const part = Math.min(1, Math.max(0, (value - this.view.left) / this.view.width));
      return Math.round(part * this.pixels * devicePixelRatio) / devicePixelRatio;
    };
    const x = pixel(box.left);
    const width = Math.max(1, pixel(box.left + box.width) - x - 1);
    return {x, y: MARGIN + box.depth * ROW_HEIGHT, width, height: ROW_HEIGHT - 1};
  }

  paint() {
    const context = this.canvas.getContext("2d");
    const top = this.scroller.scrollTop;
    const ratio = devicePixelRatio;
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.setTransform(ratio, 0, 0, ratio, 0, -Math.round(top * ratio));
    context.font = this.palette.font;
    const firstRow = Math.max(0, Math.floor((top - MARGIN) / ROW_HEIGHT));
    const rowCount = Math.ceil(this.scroller.clientHeight / ROW_HEIGHT) + 1;
    for (const row of this.rows.slice(firstRow, firstRow + rowCount)) {
      for (const box of row) this.paintBox(context, box);
    }
  }

  paintBox(context, box) {
    const {palette, tree} = this;
    const {x, y, width, height} = this.rectangleOf(box);
    const colour = palette.colourOf(box, tree);
    // What is above the zoomed box is wider than it looks.
    context.globalAlpha = box.depth < this.zoomed.depth ? 0.55 : 1;
    context.fillStyle = colour;
    if (width < 12 || !context.roundRect) {
      context.fillRect(x, y, width, height);
    } else {
      context.beginPath();
      context.roundRect(x, y, width, height, 2.5);
      context.fill();
    }
    if (box.matched > 0) {
      context.fillStyle = palette.plain.match;
      context.fillRect(x, y, Math.max(1, Math.round(width * box.matched)), height);
    }
    if (width < 28) return;
    const isFaint = colour === palette.plain.dimmed || colour === palette.plain.narrow;
    context.fillStyle = isFaint ? palette.faint : palette.ink;
    const name = box.kind === "narrow"
      ? `${(box.parent.children.length - box.index).toLocaleString("en-US")} more`
      : tree.nameOf(box);
    context.fillText(Graph.fit(context, name, width - 8), x + 5, y + 14);
  }

  // A name that is too long loses its scopes first, since its neighbours often share them.
  static fit(context, name, room) {
    const most = Math.ceil(room / 2);  // No letter is narrower than two pixels.
    const fits = (text) => text.length <= most && context.measureText(text).width <= room;
    if (fits(name)) return name;
    for (let scope; (scope = SCOPE.exec(name)); ) {
      name = name.slice(scope[0].length);
      if (fits(`…${name}`)) return `…${name}`;
    }
    if (fits(name)) return name;
    let text = name.slice(0, most);
    let width = context.measureText(text).width;
    let length = text.length;
    do {
      length = Math.min(length - 1, Math.floor((length * room) / width));
      text = `${name.slice(0, length)}…`;
      width = context.measureText(text).width;
    } while (width > room && length > 1);
    return text;
  }

  boxAt({clientX, clientY}) {
    const sheet = this.sheet.getBoundingClientRect();
    const row = this.rows[Math.floor((clientY - sheet.top - MARGIN) / ROW_HEIGHT)];
    const offset = clientX - sheet.left;
    return row?.find((box) => {
      const {x, width} = this.rectangleOf(box);
      return x <= offset && offset < x + width + 1;
    });
  }

  movePointer(event) {
    this.pointer = event;
    this.chosen = null;
    this.point();
  }

  // Outlines the box that the keyboard or the pointer is on, and tells the page.
  point() {
    const box = this.motion ? null : this.chosen ?? (this.pointer && this.boxAt(this.pointer));
    this.outline.hidden = !box;
    this.canvas.style.cursor = box ? "pointer" : "";
    if (!box) return this.onPoint();
    const {x, y, width, height} = this.rectangleOf(box);
    Object.assign(this.outline.style,
      {left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`});
    if (!this.chosen) return this.onPoint(box, this.pointer.clientX, this.pointer.clientY);
    const {left, bottom} = this.outline.getBoundingClientRect();
    this.onPoint(box, left, bottom - 8);
  }

  click(box) {
    if (box) this.zoom(box.kind === "narrow" ? this.firstPage(box) : box);
  }

  // Thousands of boxes stay narrow even when they fill the view, so they are shown a page at a
  // time. The last tenth of a page leads to the next.
  firstPage({parent, index}) {
    const page = this.tree.rest(parent, index);
    const width = parent.children[index].width * Math.max(2, Math.floor(this.pixels / 16));
    if (width < page.width) Object.assign(page, {width, pageEnd: page.left + 0.9 * width});
    return page;
  }

  press(event) {
    const box = this.chosen ?? this.zoomed;
    const beside = (step) => {
      const row = this.rows[box.depth] ?? [];
      return row[row.findIndex((other) => other.left === box.left) + step];
    };
    const moves = {
      ArrowUp: () => box.parent,
      ArrowDown: () => this.rows[box.depth + 1]?.find((other) => other.parent === box),
      ArrowLeft: () => beside(-1),
      ArrowRight: () => beside(1),
      Enter: () => this.click(box),
    };
    if (!moves[event.key] || event.altKey || event.metaKey || this.rows.length === 0) return;
    event.preventDefault();
    this.chosen = moves[event.key]() ?? box;
    this.point();
    this.outline.scrollIntoView({block: "nearest"});
  }
}
