// The pieces. Each is centred on the origin and fits a cell of 100 units.

import { svg } from "../dom.js";

const solid = (d) => svg("path", { class: "solid", d });
const ball = (cx, cy, r) => svg("circle", { class: "solid", cx, cy, r });
const detail = (d) => svg("path", { class: "detail", d });
const collar = (y, width) => svg("rect", { class: "solid", x: 50 - width / 2, y, width, height: 7, rx: 3.5 });

export const words = (x, y, size, text, kind = "writing") =>
  svg("text", { class: kind, x, y, "font-size": size }, text);

export const stone = (colour, r = 42) =>
  svg(
    "g",
    { class: colour },
    svg("circle", { class: "shade", cy: 3, r: r + 1 }),
    ball(0, 0, r),
    svg("path", {
      class: "gleam",
      d: `M${-0.72 * r} ${-0.2 * r}A${0.75 * r} ${0.75 * r} 0 0 1 ${-0.2 * r} ${-0.72 * r}`,
    }),
  );

export const cross = () => svg("path", { class: "stroked red", d: "M-23-23 23 23M23-23-23 23" });
export const nought = () => svg("circle", { class: "stroked blue", r: 25 });

export const draughtsman = (colour, isKing) =>
  svg(
    "g",
    { class: colour },
    svg("circle", { class: "shade", cy: 6, r: 38 }),
    ball(0, 3, 37),
    ball(0, -2, 37),
    svg("circle", { class: "detail", cy: -2, r: 27, opacity: 0.45 }),
    isKing && svg("path", { class: "crown", d: "M-15 10-19-12-8-3 0-17 8-3 19-12 15 10z" }),
  );

const CHESSMEN = {
  p: () => [solid("M33 77c7-7 11-16 11-28h12c0 12 4 21 11 28z"), ball(50, 33, 12), collar(43, 26)],
  r: () => [
    solid("M32 77l4-37h28l4 37z"),
    solid("M29 18h10v8h6v-8h10v8h6v-8h10v17l-7 6H36l-7-6z"),
    detail("M39 41h22"),
  ],
  n: () => [
    solid("M31 77c0-13 10-19 16-31-4 3-8 4-12 5l-6 6c-4 2-12-3-11-8l14-21c2-3 5-5 8-6l1-10 9 8c19 3 25 27 21 57z"),
    detail("M37 33l1-1M55 28c8 6 11 20 10 38"),
  ],
  b: () => [
    solid("M34 77c5-4 8-9 8-15h16c0 6 3 11 8 15z"),
    solid("M50 19c10 8 17 17 17 26 0 6-4 11-8 13H41c-4-2-8-7-8-13 0-9 7-18 17-26z"),
    collar(57, 30),
    ball(50, 16, 5),
    detail("M56 33l-7 12"),
  ],
  q: () => [
    solid("M31 77 18 33l17 20-1-30 11 28 5-32 5 32 11-28-1 30 17-20-13 44z"),
    [
      [18, 31],
      [34, 21],
      [50, 16],
      [66, 21],
      [82, 31],
    ].map(([x, y]) => ball(x, y, 4.5)),
    detail("M35 67q15-5 30 0"),
  ],
  k: () => [
    solid("M46.5 8h7v7h7v7h-7v20h-7V22h-7v-7h7z"),
    solid("M32 77c-2-10-12-18-12-29 0-14 20-18 30-5 10-13 30-9 30 5 0 11-10 19-12 29z"),
    detail("M50 46v17M35 67q15-5 30 0"),
  ],
};

/** A capital letter is White's. */
export const chessman = (letter) =>
  svg(
    "g",
    { class: `carved ${letter < "a" ? "white" : "black"}`, transform: "translate(-50 -50)" },
    CHESSMEN[letter.toLowerCase()](),
    solid("M25 88h50v-5a6 6 0 0 0-6-6H31a6 6 0 0 0-6 6z"),
  );

export function die(face) {
  const pairs = [
    [1, 1],
    [1, -1],
    [1, 0],
  ].slice(0, face >> 1);
  const pips = [...pairs, ...pairs.map(([x, y]) => [-x, -y]), ...(face & 1 ? [[0, 0]] : [])];
  return svg(
    "g",
    { class: "white" },
    svg("rect", { class: "solid", x: -42, y: -42, width: 84, height: 84, rx: 16 }),
    pips.map(([x, y]) => svg("circle", { class: "pip", cx: 21 * x, cy: 21 * y, r: 8 })),
  );
}

export const triangle = (colour, way) =>
  svg("path", { class: `solid ${colour}`, d: `M0 ${-32 * way} 30 ${20 * way}H-30z` });

export const hexagon = (r) =>
  [0, 1, 2, 3, 4, 5].map((n) => [r * Math.sin((n * Math.PI) / 3), -r * Math.cos((n * Math.PI) / 3)]);

/** A piece on its own, outside any board. */
export const token = (piece) =>
  svg("svg", { class: "token", viewBox: "-50 -50 100 100", "aria-hidden": "true" }, piece);
