// Tells whether the reader's fonts have a symbol.

const NO_CHARACTER = "\uffff";
const known = new Map();

/** A missing glyph is drawn as the same box as a code that is no character. */
export function canDraw(symbol) {
  if (!known.has(symbol)) known.set(symbol, pixels(symbol) !== pixels(NO_CHARACTER));
  return known.get(symbol);
}

function pixels(text) {
  const context = new OffscreenCanvas(24, 24).getContext("2d");
  context.font = "20px sans-serif";
  context.fillText(text, 0, 20);
  return context.getImageData(0, 0, 24, 24).data.join();
}
