// The boxes' colours, from the variables of style.css.

class Palette {
  static SHADES = 7;
  static DEGREES = 12;  // Of change, each way.

  constructor() {
    const style = getComputedStyle(document.body);
    const read = (name) => style.getPropertyValue(`--${name}`).trim();
    const hsl = (name) => read(name).split(" ").map(Number);
    const css = ([h, s, l]) => `hsl(${h}, ${s}%, ${l}%)`;
    this.ink = read("ink");
    this.faint = read("faint");
    this.font = `12px ${style.fontFamily}`;

    this.plain = {};
    for (const name of [...KINDS, "group", "narrow", "dimmed", "match", "same", "more", "less"]) {
      this.plain[name] = css(hsl(name));
    }

    // Neighbours of one kind differ a little, so that the eye can follow a function.
    this.shades = {};
    for (const kind of KINDS) {
      const [h, s, l] = hsl(kind);
      this.shades[kind] = Array.from({length: Palette.SHADES}, (_, shade) => {
        const offset = shade - (Palette.SHADES - 1) / 2;
        return css([h + offset * 1.8, s, l + offset * 1.1]);
      });
    }

    const [, greyS, greyL] = hsl("same");
    this.changes = Array.from({length: 2 * Palette.DEGREES + 1}, (_, index) => {
      const degree = index / Palette.DEGREES - 1;
      if (degree === 0) return this.plain.same;
      const [h, s, l] = hsl(degree > 0 ? "more" : "less");
      const part = Math.abs(degree);
      return css([h, greyS + (s - greyS) * Math.sqrt(part), greyL + (l - greyL) * part]);
    });
  }

  colourOf(box, tree) {
    if (tree.found) return tree.matches(box) ? this.plain.match : this.plain.dimmed;
    if (box.kind === "narrow") return this.plain.narrow;
    if (tree.isSigned) {
      const change = box.net / Math.max(box.after, box.before);
      return this.changes[Math.round((change + 1) * Palette.DEGREES)];
    }
    if (box.kind === "group") return this.plain.group;
    return this.shades[box.kind][(Math.imul(box.key, 0x9e3779b1) >>> 16) % Palette.SHADES];
  }
}
