// What the page says of the game on the table.

import { Counter } from "./moves.js";
import { CHANCE, endOf, isMain, pathTo, UNSEEN } from "./tree.js";

const DRAWS = { rule: "Drawn by rule", repetition: "Drawn by repetition", finished: "A draw" };
const JUDGEMENTS = { inaccuracy: "An inaccuracy", mistake: "A mistake", blunder: "A blunder" };

export const capitalised = (text) =>
  text.replace(/^[a-z]+\b(?![._\d])/, (word) => word[0].toUpperCase() + word.slice(1));

function tag({ heading }, name) {
  const [, value = ""] = Object.entries(heading?.tags ?? {}).find(([own]) => own.toLowerCase() === name) ?? [];
  return /[^?.\s*]/.test(value) ? value : "";
}

const result = (state) => (state.is_concluded ? tag(state, "result") || state.heading.result : "");
const isAtResult = (state) => state.is_concluded && state.node === endOf(state.root);

export function heading(state) {
  const names = state.names.some((name) => /[^?\s]/.test(name)) ? state.names.map((name) => name || "?") : [];
  const about = [tag(state, "event"), tag(state, "date")].filter(Boolean);
  return { title: names.join(" v "), result: result(state), about: about.join(", ") };
}

export function status(table) {
  const [{ state }, { ending, player, sides }] = [table, table.view];
  const isYou = (who) => state.side === String(who) && !state.isReview;
  if (isAtResult(state)) return `Result: ${result(state)}`;
  if (ending?.is_draw) return DRAWS[ending.reason];
  if (ending?.winner === null) return "Game over";
  if (ending) return isYou(ending.winner) ? "You win" : `${sides[ending.winner]} wins`;
  if (player === CHANCE) return "Chance is next";
  if (table.isEnginesTurn) return `${sides[player]} is thinking`;
  return isYou(player) && table.isLive ? "Your move" : `${sides[player]} to move`;
}

export function endingWords({ ending, sides }) {
  if (ending.words) return ending.words;
  const isPlain = ending.payoffs.every((payoff) => [-1, 0, 1].includes(Number(payoff)));
  if (isPlain && (ending.is_draw || ending.winner !== null)) return "";
  return ending.payoffs.map((payoff, player) => `${sides[player]} gets ${payoff}`.replace(" -", " −")).join(", ");
}

function lastMove({ last, sides }) {
  if (!last) return "";
  if (last.label === UNSEEN && !last.words)
    return last.player === CHANCE ? "Chance dealt unseen" : `${sides[last.player]} moved unseen`;
  if (last.player === CHANCE) return last.words ?? `It came up ${last.label}`;
  return `${sides[last.player]} ${last.words ?? `played ${last.label}`}`;
}

function whereabouts(table) {
  const { state, view } = table;
  if (table.isLive || state.node === endOf(state.root)) return "";
  if (!isMain(state.node)) return "In a variation";
  const counter = new Counter(state, view);
  const [here, all] = [state.node, endOf(state.root)].map((node) => counter.numberAt(pathTo(node)));
  return state.node === state.root ? "The start" : `Move ${here} of ${all}`;
}

export function remark(table) {
  const { state, view } = table;
  const ended = view.ending ? endingWords(view) : isAtResult(state) && capitalised(tag(state, "termination"));
  const mustPass = view.must_pass && !view.ending && `${view.sides[view.player]} has no move, and must pass`;
  const last = state.node.move != null && (!ended || view.last.words) && lastMove(view);
  return [whereabouts(table), last, ended, mustPass].filter(Boolean).join(". ");
}

export function judgement({ verdict }) {
  if (!verdict?.judgement) return "";
  const reason = verdict.reason ? `: ${verdict.reason.replace(/\.$/, "")}` : "";
  return `${JUDGEMENTS[verdict.judgement]}${reason}. ${verdict.best} was best.`;
}
