// The box that the pointer, a finger or the keyboard is on.
import {byId} from "./elements.js";
import {Tooltip} from "./tooltip.js";

/** @typedef {import("../model/tree.js").Box} Box */

/** Narrow boxes are made anew for each drawing. @param {Box | null | undefined} a @param {Box | null | undefined} b */
function isSameBox(a, b) {
  return a?.parent === b?.parent && a?.kind === b?.kind && a?.key === b?.key;
}

export class Cursor {
  /** @param {import("./graph.js").Graph} graph @param {(box: Box) => void} onZoom */
  constructor(graph, onZoom) {
    this.graph = graph;
    this.onZoom = onZoom;
    this.outline = byId("outline");
    this.tooltip = new Tooltip();
    /** The last event, while a mouse is over the canvas. @type {PointerEvent | null} */
    this.pointer = null;
    /** By the keyboard or a tap. @type {Box | null} */
    this.chosen = null;
    this.isTouch = false;
    const {canvas} = graph;
    canvas.addEventListener(
      "pointerdown",
      (event) => (this.isTouch = event.pointerType === "touch"),
    );
    canvas.addEventListener(
      "pointermove",
      (event) => event.pointerType !== "touch" && this.hover(event),
    );
    canvas.addEventListener(
      "pointerleave",
      (event) => event.pointerType !== "touch" && this.hover(null),
    );
    canvas.addEventListener("click", (event) => this.click(graph.boxAt(event)));
    canvas.addEventListener("keydown", (event) => this.press(event));
    canvas.addEventListener("blur", () => this.hover(this.pointer));
  }

  /** @param {PointerEvent | null} event */
  hover(event) {
    this.pointer = event;
    this.choose(null);
  }

  /** @param {Box | null} box */
  choose(box) {
    this.chosen = box;
    this.show();
  }

  /** A first tap shows a box's numbers, and a second zooms. @param {Box | undefined} box */
  click(box) {
    if (this.isTouch && !isSameBox(box, this.chosen)) this.choose(box ?? null);
    else if (box) this.onZoom(box);
  }

  show() {
    const {graph, outline, chosen, pointer} = this;
    const box = graph.motion ? null : (chosen ?? (pointer && graph.boxAt(pointer)));
    outline.hidden = !box;
    graph.canvas.style.cursor = box ? "pointer" : "";
    if (!box) return this.tooltip.hide();
    const {x, y, width, height} = graph.rectangleOf(box);
    Object.assign(outline.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    const {left, bottom} = outline.getBoundingClientRect();
    const [atX, atY] = pointer && !chosen ? [pointer.clientX, pointer.clientY] : [left, bottom - 8];
    this.tooltip.show(graph.scene, box, atX, atY);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const {rows, scene} = this.graph;
    const box = this.chosen ?? scene.zoomed;
    /** @param {number} step */
    const beside = (step) => {
      const row = rows[box.depth] ?? [];
      return row[row.findIndex((other) => other.left === box.left) + step];
    };
    /** @type {Record<string, () => Box | null | undefined>} */
    const moves = {
      ArrowUp: () => box.parent,
      ArrowDown: () => rows[box.depth + 1]?.find((other) => other.parent === box),
      ArrowLeft: () => beside(-1),
      ArrowRight: () => beside(1),
      Enter: () => void this.onZoom(box),
    };
    if (!Object.hasOwn(moves, event.key) || event.altKey || event.metaKey || rows.length === 0)
      return;
    event.preventDefault();
    this.choose(moves[event.key]() ?? box);
    this.outline.scrollIntoView({block: "nearest"});
  }
}
