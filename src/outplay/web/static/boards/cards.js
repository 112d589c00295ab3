// A card table, from the seat of the person who looks at it. See board.js for what a layout is.

import { svg } from "../dom.js";
import { words } from "./pieces.js";

const [WIDTH, HEIGHT] = [84, 120];
const SUITS = {
  C: ["clubs", "M0-20a10 10 0 0 1 7 17 10 10 0 1 1-5 11q1 8 6 12H-8q5-4 6-12a10 10 0 1 1-5-11 10 10 0 0 1 7-17z"],
  D: ["diamonds", "M0-20 16 0 0 20-16 0z"],
  H: ["hearts", "M0 19C-7 10-19 2-19-8a9.5 9.5 0 0 1 19-1 9.5 9.5 0 0 1 19 1C19 2 7 10 0 19z"],
  S: ["spades", "M0-20C7-11 18-5 18 4a8.5 8.5 0 0 1-16 4q1 8 6 12H-8q5-4 6-12a8.5 8.5 0 0 1-16-4C-18-5-7-11 0-20z"],
};
const RANKS = { T: "10", J: "jack", Q: "queen", K: "king", A: "ace" };
/** From the middle to each seat, going round to the left from the viewer's. */
const WAYS = {
  2: [
    [0, 1],
    [0, -1],
  ],
  4: [
    [0, 1],
    [-1, 0],
    [0, -1],
    [1, 0],
  ],
};

const spoken = ([rank, suit]) => `${RANKS[rank] ?? rank} of ${SUITS[suit][0]}`;
const at = (x, y, more, ...children) => svg("g", { transform: `translate(${x} ${y}) ${more}` }, children);
const blank = (kind, inset = 0) =>
  svg("rect", {
    class: kind,
    x: inset - WIDTH / 2,
    y: inset - HEIGHT / 2,
    width: WIDTH - 2 * inset,
    height: HEIGHT - 2 * inset,
    rx: 9 - inset / 2,
  });

export const pip = (suit) => svg("path", { class: `suit ${SUITS[suit][0]}`, d: SUITS[suit][1] });

/** Null is face down. */
export function card(name) {
  if (name === null) return [blank("face"), blank("back", 6)];
  const [rank, suit] = name;
  return [
    blank("face"),
    words(-22, -39, 29, rank === "T" ? "10" : rank, `suit ${SUITS[suit][0]}`),
    at(-22, -9, "scale(0.55)", pip(suit)),
    at(10, 27, "scale(1.15)", pip(suit)),
  ];
}

const spread = (cards, gap, draw) => cards.map((name, n) => draw(name, gap * (n - (cards.length - 1) / 2)));

export function cards({ viewer, seats, middle, note, fresh }, { sides, legal, player }) {
  const isSmall = seats.length === 2;
  const [across, down] = isSmall ? [300, 260] : [420, 350];
  const box = [-across, -down, 2 * across, 2 * down];
  const ground = [svg("rect", { class: "frame", x: box[0], y: box[1], width: box[2], height: box[3], rx: 28 })];
  const said = [note, ...middle.map((name) => `${spoken(name)} in the middle`)];
  for (const [seat, { hand, front, note: standing }] of seats.entries()) {
    const [x, y] = WAYS[seats.length][(seat - viewer + seats.length) % seats.length];
    const [size, turn] = [isSmall ? 1 : 0.7, x ? "rotate(90)" : ""];
    const held = seat === viewer ? [] : spread(hand, 26, (name, along) => at(along, 0, "", card(name)));
    ground.push(at(x * (across - 62), y * (down - 40 - 62 * size), `${turn} scale(${size})`, held));
    ground.push(spread(front, 56, (name, along) => at(112 * x + along, 74 * y - 20, "", card(name))));
    const label = `${sides[seat]} · ${standing}`;
    ground.push(words(x * (across - 100), y ? y * (down - 22) : -172, 20, label));
    const shown = [...front, ...(seat === viewer ? [] : hand)].filter(Boolean).map(spoken);
    said.push([label, ...shown].join(", "));
  }
  ground.push(spread(middle, 96, (name, along) => at(along, 0, "", card(name))));
  ground.push(words(isSmall ? 150 : 0, isSmall ? 0 : 140, 22, note));
  const isBarred = (name) => player !== null && legal.some(({ clicks }) => clicks.length) && !isLegal(name);
  const isLegal = (name) => legal.some(({ clicks }) => clicks[0] === name);
  const cells = spread(seats[viewer].hand, 59, (name, x) => ({
    name,
    x,
    y: down - (fresh.includes(name) ? 122 : 106),
    says: spoken(name),
    piece: [card(name), isBarred(name) && blank("barred"), blank("rim")],
  }));
  return { box, ground, cells, says: said.filter(Boolean).join(". "), spot: () => blank(""), dot: 0 };
}
