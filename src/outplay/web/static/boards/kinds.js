// For each kind of board: its layout, the piece that stands for a player, and whether it can be turned round.

import { svg } from "../dom.js";
import { card, cards, pip } from "./cards.js";
import { COLOURS, kalah, pig, tree } from "./others.js";
import { chessman, cross, die, draughtsman, hexagon, nought, stone, triangle } from "./pieces.js";
import { checkers, chess, connect4, go, grid, hex, othello, tictactoe } from "./squares.js";

const stones = (colours) => (player) => stone(colours[player % colours.length]);
const pair = (back, front) => () =>
  [back, front].map((colour, n) =>
    svg("g", { transform: `translate(${30 * n - 15} ${30 * n - 15})` }, stone(colour, 30)),
  );

const plain = {
  piece: stones(COLOURS),
  icon: () =>
    svg("path", { class: "stroked green", d: "M-14-24-38 0l24 24M14-24 38 0 14 24", "stroke-linejoin": "round" }),
};

const KINDS = {
  tictactoe: { layout: tictactoe, piece: (player) => [cross, nought][player](), icon: cross },
  connect4: { layout: connect4, piece: stones(["red", "yellow"]), icon: pair("yellow", "red") },
  kalah: { layout: kalah, piece: stones(["green", "blue"]), icon: pair("blue", "green"), facing: true },
  othello: { layout: othello, piece: stones(["black", "white"]), icon: pair("black", "white"), turns: true },
  checkers: {
    layout: checkers,
    piece: (player) => draughtsman(["black", "white"][player]),
    icon: () => draughtsman("black", true),
    facing: true,
  },
  chess: {
    layout: chess,
    piece: (player) => chessman("Kk"[player]),
    icon: () => chessman("N"),
    facing: true,
    pawn: 100,
  },
  go: { layout: go, piece: stones(["black", "white"]), icon: () => stone("black"), turns: true },
  hex: { layout: hex, icon: () => svg("polygon", { class: "solid blue", points: hexagon(44) }), turns: true },
  pig: { layout: pig, icon: () => die(5) },
  tree: {
    layout: tree,
    piece: (player) => (player < 2 ? triangle(COLOURS[player], 1 - 2 * player) : plain.piece(player)),
    icon: () => svg("g", { transform: "translate(0 8) scale(1.4)" }, triangle("red", 1)),
  },
  cards: { layout: cards },
  hearts: { icon: () => svg("g", { transform: "scale(2.1)" }, pip("H")) },
  leduc: { icon: () => svg("g", { transform: "rotate(-8) scale(0.72)" }, card("KS")) },
  grid: { layout: grid },
};

/** A board that is `facing` has each player's home on one side, which is turned towards the person playing it. */
export const kindOf = (name) => ({ ...plain, ...(Object.hasOwn(KINDS, name) ? KINDS[name] : {}) });
