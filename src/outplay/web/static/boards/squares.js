// The boards that are made of rows. See board.js for what a layout is.

import { svg } from "../dom.js";
import { chessman, cross, draughtsman, hexagon, nought, stone, words } from "./pieces.js";

const CHESSMEN = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

const square = (kind, x, y, size, rx) =>
  svg("rect", { class: kind, x: x - size / 2, y: y - size / 2, width: size, height: size, rx });
const frame = (kind, [x, y, width, height], rx) => svg("rect", { class: kind, x, y, width, height, rx });
const coordinate = (x, y, text, kind = "") => svg("text", { class: `coordinate ${kind}`, x, y }, text);
/** @returns {[number, number, number, number]} */
const around = (columns, rows, margin) => [
  -margin,
  -margin,
  100 * (columns - 1) + 2 * margin,
  100 * (rows - 1) + 2 * margin,
];

function placed(rows, flipped) {
  const cells = rows.map((cells, row) => cells.map(([name, mark], column) => ({ name, mark, row, column })));
  const turned = flipped ? cells.map((row) => row.reverse()).reverse() : cells;
  return turned.flatMap((row, y) => row.map((cell, x) => ({ ...cell, x: 100 * x, y: 100 * y })));
}

const isDark = ({ x, y }) => (x + y) % 200 !== 0;
const chequered = (cells) =>
  cells.map((cell) => square(isDark(cell) ? "square-dark" : "square-light", cell.x, cell.y, 100.5));

function rulers(cells, distance) {
  return [
    cells.filter(({ y }) => y === 0).map(({ x, name }) => coordinate(x, -distance, name[0])),
    cells.filter(({ x }) => x === 0).map(({ y, name }) => coordinate(-distance, y, name.slice(1))),
  ];
}

function withStones(cells, colours, player, radius) {
  return cells.map((cell) => {
    const colour = colours["XO".indexOf(cell.mark || "?")];
    return {
      ...cell,
      says: `${cell.name}, ${colour ?? "empty"}`,
      piece: colour && [stone(colour, radius), svg("circle", { class: "latest", r: 11 })],
      ghost: !colour && player != null && stone(colours[player], radius),
    };
  });
}

export function chess({ rows, checked }, { flipped }) {
  const cells = placed(rows, flipped);
  const ink = (cell) => (isDark(cell) ? "on-dark" : "on-light");
  return {
    box: around(8, 8, 50),
    corners: 10,
    ground: [
      chequered(cells),
      cells
        .filter(({ mark }) => mark === checked)
        .map(({ x, y }) => svg("circle", { class: "check", cx: x, cy: y, r: 46 })),
      cells.filter(({ x }) => x === 0).map((cell) => coordinate(-40, cell.y - 36, cell.name[1], ink(cell))),
      cells.filter(({ y }) => y === 700).map((cell) => coordinate(cell.x + 40, 736, cell.name[0], ink(cell))),
    ],
    cells: cells.map(({ mark, ...cell }) => ({
      ...cell,
      says: `${cell.name}, ${mark ? `${mark < "a" ? "white" : "black"} ${CHESSMEN[mark.toLowerCase()]}` : "empty"}`,
      piece: mark && chessman(mark),
    })),
    hidesSources: true,
  };
}

export function checkers({ rows }, { flipped }) {
  const cells = placed(rows, !flipped); // Black moves first, but diagrams have Black at the top
  const dark = cells.filter(isDark);
  return {
    box: around(8, 8, 50),
    corners: 10,
    ground: [chequered(cells), dark.map(({ x, y, name }) => coordinate(x - 37, y - 38, name, "on-dark"))],
    cells: dark.map(({ mark, ...cell }) => {
      const [colour, isKing] = [mark.toLowerCase() === "b" ? "black" : "white", mark < "a"];
      const says = `${cell.name}, ${mark ? `${colour} ${isKing ? "king" : "man"}` : "empty"}`;
      return { ...cell, says, piece: mark && draughtsman(colour, isKing) };
    }),
  };
}

export function othello({ rows }, { flipped, player }) {
  const cells = placed(rows, flipped);
  const box = around(rows.length, rows.length, 86);
  const count = (mark) => cells.filter((cell) => cell.mark === mark).length;
  const score = coordinate(50 * (rows.length - 1), 100 * rows.length - 32, `Black ${count("X")} · White ${count("O")}`);
  return {
    box,
    ground: [frame("frame", box, 14), chequered(cells), rulers(cells, 68), score],
    cells: withStones(cells, ["black", "white"], player, 40),
  };
}

export function go({ rows, stars, komi }, { flipped, player }) {
  const cells = placed(rows, flipped);
  const [box, end] = [around(rows.length, rows.length, 100), 100 * (rows.length - 1)];
  return {
    box,
    ground: [
      frame("frame", box, 16),
      svg("path", { class: "ruling", d: rows.map((_, n) => `M0 ${100 * n}H${end}M${100 * n} 0V${end}`).join("") }),
      cells
        .filter(({ name }) => stars.includes(name))
        .map(({ x, y }) => svg("circle", { class: "star", cx: x, cy: y, r: 9 })),
      rulers(cells, 72),
      coordinate(end / 2, end + 72, `komi ${komi}`),
    ],
    cells: withStones(cells, ["black", "white"], player, 47),
    spot: () => svg("circle", { r: 50 }),
  };
}

export function hex({ rows }, { flipped, player }) {
  const [end, rise, corners] = [100 * (rows.length - 1), 0.866, hexagon(57.7)];
  const upright = placed(rows, flipped);
  const lean = ({ x, y }) => ({ x: x + y / 2, y: y * rise });
  const cells = upright.map((cell) => ({ ...cell, ...lean(cell) }));
  const points = ({ x, y }, which) => which.map((n) => [x + corners[n][0], y + corners[n][1]]);
  const along = (axis, place) => upright.filter((cell) => cell[axis] === place);
  const edge = (colour, line, which) =>
    svg("polyline", { class: `edge ${colour}`, points: line.flatMap((cell) => points(lean(cell), which)) });
  return {
    box: [-125, -125, 1.5 * end + 200, rise * end + 205],
    ground: [
      edge("red", along("y", 0), [5, 0, 1]),
      edge("red", along("y", end), [4, 3, 2]),
      edge("blue", along("x", 0), [5, 4]),
      edge("blue", along("x", end), [1, 2]),
      cells.map((cell) => svg("polygon", { class: "tile", points: points(cell, [0, 1, 2, 3, 4, 5]) })),
      along("y", 0).map(({ x, name }) => coordinate(x, -100, name[0])),
      along("x", 0).map((cell) => coordinate(lean(cell).x - 98, lean(cell).y, cell.name.slice(1))),
    ],
    cells: withStones(cells, ["red", "blue"], player, 39),
    spot: () => svg("polygon", { points: hexagon(54) }),
  };
}

export function tictactoe({ rows }, { player }) {
  const [cells, box, draw] = [placed(rows), around(3, 3, 58), { X: cross, O: nought }];
  return {
    box,
    ground: [frame("panel", box, 8), cells.map(({ x, y }) => square("tile", x, y, 92, 6))],
    cells: cells.map(({ mark, ...cell }) => ({
      ...cell,
      says: `${cell.name}, ${mark || "empty"}`,
      piece: mark && draw[mark](),
      ghost: !mark && draw["XO"[player]]?.(),
    })),
    spot: () => square("", 0, 0, 92, 6),
    dot: 4,
  };
}

export function connect4({ rows }, { player, last }) {
  const [holes, width, height] = [placed(rows), 100 * rows[0].length, 100 * rows.length];
  const colours = { X: "red", O: "yellow" };
  const columns = rows[0].map(([name], n) => ({
    name,
    x: 100 * n,
    discs: holes.filter((hole) => hole.name === name && hole.mark),
  }));
  const newest = columns.find(({ name }) => name === last?.clicks[0])?.discs[0];
  const disc = (hole) =>
    svg(
      "g",
      { transform: `translate(${hole.x} ${hole.y})` },
      svg(
        "g",
        { "data-falls": hole === newest && hole.y + 110 },
        stone(colours[hole.mark], 41),
        hole === newest && svg("circle", { class: "latest shown", r: 9 }),
      ),
    );
  const outline = `M-44-62h${width - 12}q18 0 18 18v${height + 16}q0 18-18 18H-44q-18 0-18-18V-44q0-18 18-18z`;
  const punched = holes.map(({ x, y }) => `M${x - 40} ${y}a40 40 0 1 0 80 0a40 40 0 1 0-80 0z`).join("");
  return {
    box: [-62, -158, width + 24, height + 148],
    holes,
    ground: [
      frame("panel", [-50, -50, width, height]),
      holes.filter(({ mark }) => mark).map(disc),
      svg("path", { class: "frame", d: outline + punched }),
      columns.map(({ x, name }) => coordinate(x, height - 34, name)),
    ],
    cells: columns.map(({ name, x, discs }) => ({
      name,
      x,
      y: -110,
      says: `Column ${name}, from the top: ${discs.map(({ mark }) => colours[mark]).join(", ") || "empty"}`,
      ghost: player != null && stone(colours["XO"[player]], 41),
    })),
    spot: () => frame("", [-48, -44, 96, height + 140], 14),
  };
}

export function grid({ rows }) {
  const cells = placed(rows);
  const box = around(Math.max(...rows.map((row) => row.length)), rows.length, 58);
  return {
    box,
    widest: 1.1 * box[2],
    ground: [frame("panel", box, 12), cells.map(({ x, y }) => square("tile", x, y, 92, 10))],
    cells: cells.map(({ mark, ...cell }) => ({
      ...cell,
      says: `${cell.name ?? `row ${cell.y / 100 + 1}, column ${cell.x / 100 + 1}`}, ${mark.trim() || "empty"}`,
      piece: mark.trim() && words(0, 0, Math.min(54, 130 / [...mark].length), mark),
    })),
    spot: () => square("", 0, 0, 92, 10),
  };
}
