// Playing cards by name: a rank and a suit in either order, such as TS or ST.

export const RANKS = "23456789TJQKA";
const SUITS = { C: ["♣", "clubs"], D: ["♦", "diamonds"], S: ["♠", "spades"], H: ["♥", "hearts"] };
export const AS_TEXT = "\ufe0e"; // Keeps a phone from drawing a symbol as an emoji.

/** Undefined for anything that is not a card's name. */
export function readCard(value) {
  if (typeof value !== "string" || value.length !== 2) return undefined;
  const [letter, suitLetter] = Object.hasOwn(SUITS, value[0]) ? [value[1], value[0]] : value;
  if (!RANKS.includes(letter) || !Object.hasOwn(SUITS, suitLetter)) return undefined;
  const [rank, [sign, suit]] = [letter.replace("T", "10"), SUITS[suitLetter]];
  const order = Object.keys(SUITS).indexOf(suitLetter) * RANKS.length + RANKS.indexOf(letter);
  return { rank, suit, symbol: sign + AS_TEXT, face: rank + sign + AS_TEXT, name: `${rank} of ${suit}`, order };
}
