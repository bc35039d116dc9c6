// Deals cards, and keeps each player's from the others.

const DECK = [..."SHCD"].flatMap((suit) => [..."AKQJT98"].map((rank) => rank + suit));
const HAND_SIZE = 7;

/** A position of `tricks` for two, from a short deck of which half stays unseen. */
export function deal() {
  const stock = [...DECK];
  const take = () => stock.splice(Math.floor(Math.random() * stock.length), 1)[0];
  const hand = () => Array.from({ length: HAND_SIZE }, take).sort((a, b) => DECK.indexOf(a) - DECK.indexOf(b));
  return { hands: [hand(), hand()], player: 0 };
}

/** Fills the unknown places of a position with cards from those unseen, so that it can be played out. */
export function dealUnknown(problem) {
  if (problem.game !== "tricks" || !problem.position?.unseen || problem.moves?.length) return problem;
  const { unseen, ...position } = problem.position;
  const stock = [...unseen];
  const known = (card) => (card === "?" ? stock.splice(Math.floor(Math.random() * stock.length), 1)[0] : card);
  return { ...problem, position: { ...position, hands: position.hands?.map((hand) => hand.map(known)) } };
}

export function asSeenBy(player, problem) {
  if (problem.game !== "tricks" || problem.position.unseen) return problem;
  const { hands } = problem.position;
  const unseen = [...new Set([...DECK, ...hands.flat()])].filter((card) => !hands[player].includes(card)).sort();
  const hidden = hands.map((hand, seat) => (seat === player ? hand : hand.map(() => "?")));
  return { ...problem, position: { ...problem.position, hands: hidden, unseen } };
}
