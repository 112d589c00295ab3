// The engine's opinion of a position, and the graph of the game's course.

import { kindOf } from "./boards/kinds.js";
import { byId, html, svg } from "./dom.js";
import { endingWords } from "./words.js";

const [WIDTH, HEIGHT, MARGIN, SWING] = [280, 108, 6, 35];
const FEWEST_PLIES = 10;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat("en", { maximumFractionDigits: 2, signDisplay: "exceptZero" });
const signed = (value) => (value === null ? "∞" : plain.format(value).replace("-", "−"));

function verdict(finding, { sides, board, estimates_payoffs }) {
  const { winner, plies, values, exact } = finding;
  if (winner !== null) {
    const margin = exact && Math.abs(values[winner]) !== 1 && `with a payoff of ${signed(values[winner])}`;
    return [
      `${sides[winner]} wins`,
      [plies && `in ${plies} ${plies === 1 ? "ply" : "plies"}`, margin].filter(Boolean).join(", "),
    ];
  }
  if (finding.is_draw) return ["Draw", "with best play"];
  const certainty = exact ? ", exactly" : "";
  if (!finding.is_duel)
    return [values.map(signed).join("  "), `${values.length > 1 ? "for each player" : "expected"}${certainty}`];
  const pawn = estimates_payoffs ? 1 : (kindOf(board.kind).pawn ?? 1);
  return [signed(values[0] && values[0] / pawn), `for ${sides[0]}${certainty}`];
}

function effort({ algorithm, depth, nodes, compiled }) {
  const unit = { mcts: "playouts", puct: "simulations", ismcts: "simulations" }[algorithm] ?? "nodes";
  return `${algorithm} · depth ${depth} · ${compact.format(nodes)} ${unit}${compiled ? "" : " · as Python"}`;
}

export function showFinding(finding, view) {
  const [value, note] = view.ending ? ["Game over", endingWords(view)] : finding ? verdict(finding, view) : ["–", ""];
  const [best, ...rest] = (!view.ending && finding?.line) || [];
  byId("value").textContent = value;
  byId("value-note").textContent = note;
  byId("line").replaceChildren(...(best ? [html("b", {}, best), ` ${rest.join(" ")}`] : []));
  byId("effort").textContent = finding && !view.ending ? effort(finding) : "";
}

export function showDelay(text) {
  byId("effort").textContent = text;
}

/** For the first player, from -1 to 1. Undefined if nothing is known of the position. */
function standing({ finding, ending, children }, players) {
  const isOver = ending && !children.length;
  const { winner = null } = (isOver ? ending : finding) ?? {};
  if (winner !== null && players === 2) return 1 - 2 * winner;
  if (isOver) return ending.is_draw ? 0 : undefined;
  return finding && 0.92 * finding.standing;
}

export function showGraph(line, current, { sides }, onPick) {
  const plies = line.length - 1;
  const step = (WIDTH - 2 * MARGIN) / Math.max(plies, FEWEST_PLIES);
  const pointOf = (node, ply) => {
    const height = standing(node, sides.length);
    return height === undefined ? null : [MARGIN + step * ply, HEIGHT / 2 - SWING * height];
  };
  const points = line.map(pointOf).filter(Boolean);
  const here = pointOf(current, line.indexOf(current));
  const pick = ({ clientX, currentTarget }) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    onPick(line[Math.max(0, Math.min(plies, Math.round((((clientX - left) / width) * WIDTH - MARGIN) / step)))]);
  };
  const graph = svg(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `How ${sides[0]} has stood, move by move`,
      onclick: pick,
    },
    svg("path", { class: "axis", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
    points.length > 1 && [
      svg("polygon", {
        class: "area",
        points: [[points[0][0], HEIGHT / 2], ...points, [points.at(-1)[0], HEIGHT / 2]],
      }),
      svg("polyline", { class: "curve", points }),
    ],
    svg("text", { x: MARGIN, y: 13 }, sides[0]),
    sides.length === 2 && svg("text", { x: MARGIN, y: HEIGHT - 6 }, sides[1]),
    here && svg("circle", { cx: here[0], cy: here[1], r: 3.5 }),
  );
  byId("graph").replaceChildren(graph);
}
