// Reads what data/column.h writes: LEB128 numbers in base64.
export class Column {
  /** @param {string} base64 */
  constructor(base64) {
    const text = atob(base64);
    this.bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) this.bytes[i] = text.charCodeAt(i);
    this.at = 0;
  }

  // By multiplying, since shifts have only 32 bits.
  next() {
    let number = 0;
    for (let scale = 1; ; scale *= 128) {
      const byte = this.bytes[this.at++];
      number += (byte & 127) * scale;
      if (!(byte >= 128)) return number;
    }
  }

  nextSigned() {
    const first = this.bytes[this.at++];
    const size = ((first & 127) >> 1) + (first >= 128 ? 64 * this.next() : 0);
    return first & 1 ? -size : size;
  }
}
