// The boards that are not made of rows. See board.js for what a layout is.

import { svg } from "../dom.js";
import { die, stone, triangle, words } from "./pieces.js";

export const COLOURS = ["red", "blue", "green", "yellow", "white", "black"];
const SEEDS_DRAWN = 40;
const GOLDEN_ANGLE = 2.39996;

const rectangle = (kind, x, y, width, height, rx) => svg("rect", { class: kind, x, y, width, height, rx });
const at = (x, y, ...children) => svg("g", { transform: `translate(${x} ${y})` }, children);

function seeds(count, stretch = 1) {
  const drawn = Math.min(count, SEEDS_DRAWN);
  const spacing = Math.min(11, 29 / Math.sqrt(drawn));
  return Array.from({ length: drawn }, (_, n) => {
    const [distance, angle] = [spacing * Math.sqrt(n + 0.4), n * GOLDEN_ANGLE];
    return at(distance * Math.cos(angle), stretch * distance * Math.sin(angle), stone(COLOURS[n % 5], 8));
  });
}

export function kalah({ sides }, { flipped, sides: names }) {
  const pits = sides[0].length - 1;
  const box = [-66, -204, 100 * pits + 232, 408];
  const ground = [rectangle("frame", ...box, 36)];
  const cells = sides.flatMap((counts, player) => {
    const way = player === Number(flipped) ? 1 : -1;
    const across = (pit) => 100 * (way > 0 ? pit : pits + 1 - pit);
    const store = [rectangle("hollow", -44, -104, 88, 208, 44), seeds(counts[pits], 2.4)];
    ground.push(at(across(pits + 1), 0, store, words(0, 130 * way, 28, String(counts[pits]))));
    ground.push(words(across(pits + 1) - 8 * way, 170 * way, 19, names[player]));
    return counts.slice(0, pits).map((count, index) => {
      const [x, y] = [across(index + 1), 60 * way];
      ground.push(at(x, y, svg("circle", { class: "hollow", r: 44 }), words(0, 70 * way, 24, String(count))));
      ground.push(svg("text", { class: "coordinate", x, y: 170 * way }, `pit ${index + 1}`));
      return {
        name: `${player}:${index + 1}`,
        x,
        y,
        says: `${names[player]}'s pit ${index + 1}, ${count} seeds`,
        piece: seeds(count),
      };
    });
  });
  return { box, ground, cells, spot: () => svg("circle", { r: 44 }) };
}

export function pig({ scores, pot, roller, target }, { sides, last }) {
  const length = (points) => 520 * Math.min(points / target, 1);
  const track = (score, player) =>
    svg(
      "g",
      { class: COLOURS[player], transform: `translate(40 ${270 + 84 * player})` },
      svg("text", { class: "writing start", y: -20, "font-size": 20 }, sides[player]),
      svg("text", { class: "writing end", x: 520, y: -20, "font-size": 20 }, `${score} of ${target}`),
      rectangle("tile", 0, 0, 520, 22, 6),
      player === roller && rectangle("risk", 0, 0, length(score + pot), 22, 6),
      rectangle("bar", 0, 0, length(score), 22, 6),
    );
  const face = Number(last?.move) || 0;
  return {
    box: [0, 0, 600, 416],
    says: `${scores.map((score, player) => `${sides[player]} has ${score}`).join(", ")}, and the pot is ${pot}`,
    ground: [
      rectangle("panel", 1, 1, 598, 414, 14),
      svg(
        "g",
        { transform: "translate(205 120) scale(1.5) rotate(-8)" },
        die(face),
        !face && words(0, 0, 44, "?", "pip"),
      ),
      words(395, 108, 84, String(pot)),
      words(395, 168, 19, `in ${sides[roller]}'s pot`, "quiet"),
      scores.map(track),
    ],
    cells: [],
  };
}

export function tree({ nodes, here }, { sides }) {
  const named = new Map(nodes.map((node) => [node.name, { ...node, children: [] }]));
  for (const node of named.values()) named.get(node.parent)?.children.push(node);
  let [leaves, depth] = [0, 0];
  (function arrange(node, level) {
    for (const child of node.children) arrange(child, level + 1);
    node.x = node.children.length ? (node.children[0].x + node.children.at(-1).x) / 2 : 100 * leaves++;
    node.y = 190 * level;
    depth = Math.max(depth, node.y);
  })(named.get(nodes[0].name), 0);
  const taken = new Set();
  for (let node = named.get(here); node; node = named.get(node.parent)) taken.add(node);

  const branch = (node) => {
    const parent = named.get(node.parent);
    return (
      parent && [
        svg("line", {
          class: `branch ${taken.has(node) ? "taken" : ""}`,
          x1: parent.x,
          y1: parent.y,
          x2: node.x,
          y2: node.y,
        }),
        words(0.6 * node.x + 0.4 * parent.x, node.y - 76, 20, node.label.slice(0, 12), "quiet halo"),
      ]
    );
  };
  const shape = ({ payoffs, mover }) => {
    const text = payoffs?.join(", ");
    if (payoffs) return [rectangle("tile", -34, -28, 68, 56, 10), words(0, 0, Math.min(30, 112 / text.length), text)];
    if (mover === null) return stone("white", 24);
    return mover < 2 ? triangle(COLOURS[mover], 1 - 2 * mover) : stone(COLOURS[mover % COLOURS.length], 24);
  };
  const box = [-80, -80, 100 * leaves + 60, depth + 160];
  return {
    box,
    widest: box[2],
    ground: [rectangle("panel", ...box, 20), [...named.values()].map(branch)],
    cells: [...named.values()].map((node) => ({
      name: node.name,
      x: node.x,
      y: node.y,
      says: `${node.label || "root"}, ${node.payoffs ? `pays ${node.payoffs.join(", ")}` : `${sides[node.mover] ?? "chance"} moves`}`,
      piece: [shape(node), node.name === here && svg("circle", { class: "here", r: 45 })],
    })),
    spot: () => svg("circle", { r: 48 }),
  };
}
