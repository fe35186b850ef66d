// Lays out a tree's boxes for the zoom, and draws them on the canvas.
import {byId, clearCanvas} from "./elements.js";
import {shorten} from "./shorten.js";

/**
 * @typedef {import("../model/tree.js").Box} Box
 * @typedef {object} Scene
 * @property {import("../model/tree.js").Tree} tree
 * @property {import("../model/functions.js").Functions} functions
 * @property {import("../model/search.js").Search | null} search
 * @property {Box} zoomed
 * @property {import("./palette.js").Palette} palette
 */

const ROW_HEIGHT = 20;
const MARGIN = 12; // Above the first row and under the last.
const NARROWEST = 2; // In pixels. Boxes below this are drawn as one.
const ZOOM_MS = 180;
const WORK_MS = 12; // For making boxes, in each frame. What is left is drawn in later frames.
const NEIGHBOURS = 40; // That a shortened name must differ from.

export class Graph {
  /** @param {Scene} scene @param {() => void} onDrawn */
  constructor(scene, onDrawn) {
    this.scene = scene;
    this.onDrawn = onDrawn;
    this.scroller = byId("scroller");
    this.sheet = byId("sheet");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
    /** The boxes that are laid out, by depth, from left to right. @type {Box[][]} */
    this.rows = [];
    this.view = {left: scene.zoomed.left, width: scene.zoomed.width};
    /** @type {{from: {left: number, width: number}, start: number} | null} */
    this.motion = null;
    this.pixels = 0;
    this.height = 0;
    this.request = 0;
    this.scroller.addEventListener("scroll", () => this.redraw());
    new ResizeObserver(() => this.redraw()).observe(this.scroller);
    addEventListener("resize", () => this.redraw()); // Also for a new pixel ratio.
  }

  /** @param {Scene} scene */
  show(scene) {
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (scene.tree !== this.scene.tree || isStill) {
      this.rows = [];
      this.motion = null;
      this.view = {left: scene.zoomed.left, width: scene.zoomed.width};
    } else if (scene.zoomed !== this.scene.zoomed) {
      this.motion = {from: this.view, start: performance.now()};
    }
    this.scene = scene;
    this.redraw();
  }

  redraw() {
    this.canvas.setAttribute("aria-busy", "true");
    this.request ||= requestAnimationFrame(() => this.draw());
  }

  draw() {
    this.request = 0;
    this.move();
    this.pixels = this.sheet.clientWidth;
    const isFinal = this.layOut(performance.now() + WORK_MS) && !this.motion;
    // The sheet shrinks only when the rows are final, or the scroll position would be lost.
    const needed = this.rows.length * ROW_HEIGHT + 2 * MARGIN;
    this.height = isFinal ? needed : Math.max(needed, this.height);
    this.sheet.style.height = `${this.height}px`;
    this.paint();
    if (isFinal) this.canvas.setAttribute("aria-busy", "false");
    else this.redraw();
    this.onDrawn();
  }

  move() {
    if (!this.motion) return;
    const {from, start} = this.motion;
    const to = this.scene.zoomed;
    const rest = (1 - Math.min(1, (performance.now() - start) / ZOOM_MS)) ** 3;
    this.view = {
      left: to.left + (from.left - to.left) * rest,
      width: to.width + (from.width - to.width) * rest,
    };
    if (rest === 0) this.motion = null;
  }

  /**
   * Row by row, so that what is cut off by the deadline is the bottom. Tells whether nothing was.
   * @param {number} deadline
   */
  layOut(deadline) {
    this.rows = [];
    let isWhole = true;
    let hasWorked = false; // However slow the machine, each frame gets somewhere.
    for (let row = this.view.width > 0 ? [this.scene.tree.root] : []; row.length > 0; ) {
      this.rows.push(row);
      /** @type {Box[]} */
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

  /** @param {Box} box @param {Box[]} row */
  layOutChildren(box, row) {
    const {tree, search, zoomed} = this.scene;
    const {left, width} = this.view;
    const least = (NARROWEST * width) / this.pixels;
    const children = tree.childrenOf(box);
    for (let index = 0; index < children.length; index++) {
      const child = children[index];
      if (child.left >= left + width) return;
      if (child.left + child.width <= left) continue;
      if (
        child.width < least ||
        (box === zoomed.parent && child.left >= (zoomed.pageEnd ?? Infinity))
      ) {
        const rest = tree.rest(box, index);
        if (rest.width >= least / 4 || search?.widthIn(rest)) row.push(rest);
        return;
      }
      row.push(child);
    }
  }

  /**
   * Thousands of boxes stay narrow even when they fill the view, so they are shown a page at a
   * time. The last tenth of a page leads to the next.
   * @param {import("../model/tree.js").Tree} tree @param {Box} parent @param {number} index
   */
  pageOf(tree, parent, index) {
    const page = tree.rest(parent, index);
    const width =
      tree.childrenOf(parent)[index].width * Math.max(2, Math.floor(this.sheet.clientWidth / 16));
    return width < page.width ? {...page, width, pageEnd: page.left + 0.9 * width} : page;
  }

  /** On the sheet, in CSS pixels, without the gap to the next box. @param {Box} box */
  rectangleOf(box) {
    /** @param {number} value */
    const pixel = (value) => {
      const part = Math.min(1, Math.max(0, (value - this.view.left) / this.view.width));
      return Math.round(part * this.pixels * devicePixelRatio) / devicePixelRatio;
    };
    const x = pixel(box.left);
    const width = Math.max(1, pixel(box.left + box.width) - x - 1);
    return {x, y: MARGIN + box.depth * ROW_HEIGHT, width, height: ROW_HEIGHT - 1};
  }

  /** @param {{clientX: number, clientY: number}} point */
  boxAt({clientX, clientY}) {
    const sheet = this.sheet.getBoundingClientRect();
    const offset = clientX - sheet.left;
    return this.rows[Math.floor((clientY - sheet.top - MARGIN) / ROW_HEIGHT)]?.find((box) => {
      const {x, width} = this.rectangleOf(box);
      return x <= offset && offset < x + width + 1;
    });
  }

  /** Scrolls a row into view, though it may not be laid out yet. @param {number} depth */
  reveal(depth) {
    const y = MARGIN + depth * ROW_HEIGHT;
    const {scrollTop, clientHeight} = this.scroller;
    if (y >= scrollTop && y + ROW_HEIGHT <= scrollTop + clientHeight) return;
    this.height = Math.max(this.height, y + clientHeight);
    this.sheet.style.height = `${this.height}px`;
    this.scroller.scrollTop = y - clientHeight / 2;
  }

  paint() {
    const {scrollTop, clientHeight} = this.scroller;
    const context = clearCanvas(this.canvas, this.pixels, Math.min(this.height, clientHeight));
    context.translate(0, -Math.round(scrollTop * devicePixelRatio) / devicePixelRatio);
    context.font = this.scene.palette.font;
    const first = Math.max(0, Math.floor((scrollTop - MARGIN) / ROW_HEIGHT));
    for (const row of this.rows.slice(first, first + Math.ceil(clientHeight / ROW_HEIGHT) + 1)) {
      for (const box of row) this.paintBox(context, box);
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {Box} box */
  paintBox(context, box) {
    const {palette, tree, search, zoomed} = this.scene;
    const {x, y, width, height} = this.rectangleOf(box);
    const isMatch = search?.matches(box);
    // What is above the zoomed box is wider than it looks.
    context.globalAlpha = box.depth < zoomed.depth ? 0.55 : 1;
    context.fillStyle = palette.ofBox(box, this.scene);
    context.beginPath();
    context.roundRect(x, y, width, height, width < 12 ? 0 : 2.5);
    context.fill();
    if (search && box.kind === "narrow" && search.widthIn(box) > 0) {
      context.fillStyle = palette.plain("match");
      context.fillRect(
        x,
        y,
        Math.max(1, Math.round((width * search.widthIn(box)) / box.width)),
        height,
      );
    } else if (isMatch && tree.selection.isSigned) {
      // A difference needs its colours, so a match is underlined.
      context.fillStyle = palette.accent;
      context.fillRect(x, y + height - 4, width, 4);
    }
    if (width < 28) return;
    context.fillStyle = box.kind === "narrow" || (search && !isMatch) ? palette.faint : palette.ink;
    context.fillText(
      this.labelOf(box, width - 8, (text) => context.measureText(text).width),
      x + 5,
      y + 14,
    );
  }

  /** @param {Box} box @param {number} room @param {(text: string) => number} measure */
  labelOf(box, room, measure) {
    const {tree, functions} = this.scene;
    const mark = tree.isFunction(box) && room > 80 ? functions.markOf(box.key) : "";
    const suffix = mark && ` (${mark})`;
    const neighbours = () =>
      (box.parent?.children ?? []).slice(0, NEIGHBOURS).map((other) => tree.nameOf(other));
    return (
      shorten(tree.nameOf(box), room - (suffix ? measure(suffix) : 0), measure, neighbours) + suffix
    );
  }
}
