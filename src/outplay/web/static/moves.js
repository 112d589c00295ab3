// The list of moves, with its comments and variations.

import { byId, html } from "./dom.js";
import { CHANCE } from "./tree.js";

const MOST_COLUMNS = 4;
const GLYPHS = { 1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!", 7: "□", 10: "=", 13: "∞" };
Object.assign(GLYPHS, { 14: "⩲", 15: "⩱", 16: "±", 17: "∓", 18: "+−", 19: "−+", 146: "N" });
const SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** Commands such as [%clk 0:03:00] are for programs. */
const readable = (comments = []) =>
  comments
    .join(" ")
    .replace(/\[%[^\]]*\]/g, "")
    .trim();

/** Where a move stands: a round has a turn of each player, and extra turns and dice join the move before. */
export class Counter {
  constructor({ first_ply }, { sides, board }) {
    this.players = sides.length;
    this.columns = Math.min(sides.length, MOST_COLUMNS);
    this.countsEach = board.kind === "go";
    this.start = { round: Math.floor(first_ply / 2), column: Infinity, count: 0, opens: false };
  }

  after({ round, column, count }, { player }) {
    const isTurn = player != null && player !== CHANCE;
    const next = isTurn ? player % this.columns : column % this.columns || 0;
    const opens = next < column || (isTurn && this.players === 1);
    return { round: round + Number(opens), column: next, count: count + Number(isTurn), opens };
  }

  number({ round, count }) {
    return this.countsEach ? count : round;
  }

  /** At the end of a path from the root. */
  numberAt(path) {
    return this.number(path.slice(1).reduce((place, node) => this.after(place, node), this.start));
  }
}

export function showMoves(state, view, onPick) {
  const counter = new Counter(state, view);

  function button(node) {
    const { label, player, glyphs = [], verdict } = node;
    const own = glyphs.map((glyph) => GLYPHS[glyph] ?? ` $${glyph}`).join("");
    const sign = SIGNS[verdict?.judgement];
    const traits = { class: player === CHANCE && "chance", "aria-current": node === state.node && "true" };
    return html(
      "button",
      { ...traits, tabindex: -1, onclick: () => onPick(node) },
      label || (node.position == null ? "·" : "set-up"),
      sign && own === sign ? null : own,
      sign && html("b", { class: verdict.judgement, title: verdict.judgement }, sign),
    );
  }

  const comment = (comments) => (readable(comments) ? html("span", { class: "comment" }, readable(comments)) : null);

  /** All that is said between a move and the next. */
  function asides(node, before) {
    const others = node === node.parent.children[0] ? node.parent.children.slice(1) : [];
    const unread = (node.unread ?? []).map((text) =>
      html("span", { class: "variation unread", title: "This variation does not replay" }, text),
    );
    return [comment(node.comments), ...others.map((other) => variation(other, before)), ...unread].filter(Boolean);
  }

  function variation(first, start) {
    const parts = [comment(first.before)];
    let [before, isBroken] = [start, true];
    for (let node = first; node; [node] = node.children) {
      const place = counter.after(before, node);
      const dots = place.column && !counter.countsEach ? "…" : ".";
      if (place.opens || isBroken) parts.push(html("span", { class: "number" }, counter.number(place) + dots));
      const said = asides(node, before);
      parts.push(button(node), said);
      [before, isBroken] = [place, said.length > 0];
    }
    return html("span", { class: "variation" }, parts);
  }

  const aside = (said) => html("li", { class: "aside" }, said);
  const rows = readable(state.root.comments) ? [aside(comment(state.root.comments))] : [];
  let [before, cells] = [counter.start, null];
  for (let [node] = state.root.children; node; [node] = node.children) {
    const place = counter.after(before, node);
    if (place.opens || !cells) {
      cells = Array.from({ length: counter.columns }, () => html("span"));
      rows.push(html("li", {}, html("span", { class: "number" }, `${counter.number(place)}.`), cells));
    }
    cells[place.column].append(button(node));
    const said = asides(node, before);
    if (said.length) rows.push(aside(said));
    [before, cells] = [place, said.length ? null : cells];
  }

  const list = byId("moves");
  const [scrolled, hasMoved] = [list.scrollTop, shown !== state.node];
  list.replaceChildren();
  for (const row of rows) list.append(row);
  const current = /** @type {HTMLElement} */ (list.querySelector("[aria-current]"));
  list.scrollTop = hasMoved ? (current?.offsetTop ?? 0) - list.clientHeight / 2 : scrolled;
  shown = state.node;
}

let shown = null;
