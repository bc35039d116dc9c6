import { h, s } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { RANKS, readCard } from "./playing-cards.js";
import { spot, surface, hitArea } from "./spots.js";

const [WIDTH, HEIGHT] = [720, 560];
const [CARD_WIDTH, CARD_HEIGHT] = [84, 120];

export function tricks({ problem, state, seat, hint, onMove, showsAll }) {
  const { hands, won, trick, previous } = replayTricks(problem);
  const cardsOf = (player) => (player === seat || showsAll ? hands[player] : hands[player].map(() => "?"));
  const spread = (cards, centre, room) => {
    const step = Math.min(CARD_WIDTH + 8, (room - CARD_WIDTH) / Math.max(cards.length - 1, 1));
    return cards.map((card, index) => [card, centre - CARD_WIDTH / 2 + (index - (cards.length - 1) / 2) * step]);
  };

  const others = hands.slice(1).map((_, index, { length }) => {
    const places = spread(
      cardsOf((seat + index + 1) % hands.length),
      ((index + 0.5) * WIDTH) / length,
      WIDTH / length - 40,
    );
    return places.map(([card, x]) => face(card, x, 24));
  });
  const onTable = spread(trick.length ? trick : previous, WIDTH / 2, WIDTH).map(([card, x]) => face(card, x, 215));
  const own = spread(cardsOf(seat), WIDTH / 2, WIDTH - 40).map(([card, x]) => {
    const playable = onMove && state.moves.includes(card);
    const y = HEIGHT - CARD_HEIGHT - (playable ? 36 : 24);
    const outline = card === hint && s("rect.hint", { x, y, width: CARD_WIDTH, height: CARD_HEIGHT, rx: 9 });
    return spot(
      card,
      describe(card),
      playable && (() => onMove(card)),
      face(card, x, y, onMove && !playable),
      outline,
      hitArea(x, y, CARD_WIDTH, CARD_HEIGHT),
    );
  });

  const ground = s("rect.ground", { width: WIDTH, height: HEIGHT, rx: 24 });
  const caption = !trick.length && previous.length > 0 && s("text.coordinate", { x: WIDTH / 2, y: 195 }, "Last trick");
  const trump = problem.options?.trump;
  const score = `${counted(won[seat % 2], "trick")} to ${won[1 - (seat % 2)]}. ${trump ? `Trump: ${trump}` : "No trump"}.`;
  return [
    surface("baize.cards", [0, 0, WIDTH, HEIGHT], ground, others, caption, onTable, own),
    h("div.row.below", score),
  ];
}

/** Replays the cards, since a position holds neither the trick on the table nor those won. */
export function replayTricks({ position, moves = [], options }) {
  const hands = position.hands.map((hand) => hand.map((card) => card.toUpperCase()));
  const trump = options?.trump?.[0].toUpperCase();
  const won = [0, 0];
  let [leader, trick, previous] = [position.player ?? 0, [], []];
  for (const card of moves.map((move) => move.toUpperCase())) {
    const hand = hands[(leader + trick.length) % hands.length];
    hand.splice(hand.indexOf(hand.includes(card) ? card : "?"), 1);
    if (trick.push(card) < hands.length) continue;
    const strengths = trick.map(
      ([rank, suit]) => RANKS.indexOf(rank) + (suit === trump ? 200 : suit === trick[0][1] ? 100 : 0),
    );
    leader = (leader + strengths.indexOf(Math.max(...strengths))) % hands.length;
    won[leader % 2]++;
    [trick, previous] = [[], trick];
  }
  return { hands, won, trick, previous, leader };
}

function describe(card) {
  return card === "?" ? "a hidden card" : readCard(card).name;
}

function face(card, x, y, dimmed) {
  const attributes = {
    transform: `translate(${x} ${y})`,
    role: "img",
    "aria-label": describe(card),
    class: dimmed && "dimmed",
  };
  const blank = s("rect", { width: CARD_WIDTH, height: CARD_HEIGHT, rx: 9 });
  if (card === "?")
    return s(
      "g.playing-card",
      attributes,
      blank,
      s("rect.back", { x: 6, y: 6, width: CARD_WIDTH - 12, height: CARD_HEIGHT - 12, rx: 5 }),
    );
  const { rank, symbol, suit } = readCard(card);
  return s(
    `g.playing-card.${suit}`,
    attributes,
    blank,
    s("text.rank", { x: 8, y: 29 }, rank),
    s("text.rank", { x: 7, y: 53 }, symbol),
    s("text.suit", { x: CARD_WIDTH - 8, y: CARD_HEIGHT - 12 }, symbol),
  );
}
