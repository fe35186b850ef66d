// Makes and finds elements. Names go in only as text, never as markup.

/** @param {string} tag With classes after dots. @param {...(string | Node)} content */
export function element(tag, ...content) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.className = classes.join(" ");
  made.append(...content);
  return made;
}

/** @param {string} colour */
export function swatch(colour) {
  const made = element("span.swatch");
  made.style.background = colour;
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function menuById(id) {
  return /** @type {HTMLSelectElement} */ (byId(id));
}

/** @param {HTMLCanvasElement} canvas @param {number} width @param {number} height In CSS pixels. */
export function clearCanvas(canvas, width, height) {
  const size = {
    width: Math.round(width * devicePixelRatio),
    height: Math.floor(height * devicePixelRatio),
  };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  canvas.style.width = `${size.width / devicePixelRatio}px`;
  canvas.style.height = `${size.height / devicePixelRatio}px`;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.resetTransform();
  context.clearRect(0, 0, size.width, size.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}
