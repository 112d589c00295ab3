// The Play page: joins the table to the board, the panels and the buttons.

import { showDelay, showFinding, showGraph } from "./analysis.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { kindOf } from "./boards/kinds.js";
import { die, token } from "./boards/pieces.js";
import { openLoad, openSave } from "./dialogs.js";
import { buttonById, byId, fieldById, inputById } from "./dom.js";
import { CHANCE, resetParameters, showGames, showLevels, showMoves, showParameters, showSides } from "./panels.js";
import { Table } from "./table.js";

const FIRST_GAME = "connect4";
const SHORTCUTS = { u: "undo", h: "hint", f: "flip", ArrowLeft: "back", ArrowRight: "forward" };
const DRAWS = { rule: "Drawn by rule", repetition: "Drawn by repetition", finished: "A draw" };

let games = [];
let table = null;
let usualRemark = "";
const board = new Board((move) => table.play(move));
const typed = inputById("typed");
const goTo = (ply) => table.change({ ply });

function remember() {
  try {
    sessionStorage.setItem(`game ${table.state.game}`, JSON.stringify(table.state));
  } catch {
    // Without storage the game still goes on; it only does not survive a reload.
  }
}

function recalled(key) {
  try {
    return { ...Table.fresh(key), ...JSON.parse(sessionStorage.getItem(`game ${key}`)) };
  } catch {
    return Table.fresh(key);
  }
}

function status() {
  const { ending, player, sides } = table.view;
  const isYou = (who) => table.state.side === String(who);
  if (ending?.is_draw) return DRAWS[ending.reason];
  if (ending)
    return ending.winner === null ? "Game over" : isYou(ending.winner) ? "You win" : `${sides[ending.winner]} wins`;
  if (player === CHANCE) return "Chance is next";
  if (table.isEnginesTurn) return `${sides[player]} is thinking`;
  return isYou(player) && table.isLive ? "Your move" : `${sides[player]} to move`;
}

function lastMove() {
  const { ending, last, sides } = table.view;
  if (ending?.payoffs.some((payoff) => ![-1, 0, 1].includes(Number(payoff)))) {
    return `Payoffs: ${ending.payoffs.join(", ")}`;
  }
  if (!table.isLive) return `Looking back: move ${table.state.ply} of ${table.state.steps.length}`;
  if (!last) return "";
  return last.player === CHANCE ? `Chance gave ${last.label}` : `${sides[last.player]} played ${last.label}`;
}

function showBoard(isFresh) {
  const { facing, turns } = kindOf(table.view.board.kind);
  const flipped = Boolean(facing && table.state.side === "1") !== table.state.flipped;
  byId("flip").hidden = !facing && !turns;
  board.show(table.view, { flipped, playable: table.isPlayable, isFresh });
}

function showAnalysis() {
  const [{ findings, ply, steps }, { view }] = [table.state, table];
  showFinding(findings[ply], view);
  showGraph(findings, ply, steps.length, view, goTo);
  byId("analyse").hidden = steps.filter(({ player }, n) => player !== CHANCE && !findings[n]).length < 3;
  byId("remark").textContent = usualRemark;
}

function arrived({ isFresh, remark }) {
  const [{ ply, steps, side }, { view }] = [table.state, table];
  const shown = view.ending ? view.ending.winner : view.player;
  usualRemark = remark ?? lastMove();
  byId("problem").hidden = true;
  byId("status").textContent = status();
  byId("table").classList.toggle("thinking", table.isEnginesTurn);
  byId("turn-piece").replaceChildren(
    shown === null ? "" : token(shown === CHANCE ? die(5) : kindOf(view.board.kind).piece(shown)),
  );
  byId("model").hidden = !view.uses_model;
  byId("hint").hidden = table.canHurry;
  byId("hurry").hidden = !table.canHurry;
  const disabled = { undo: table.undoPly < 0, hint: !table.isPlayable, "open-save": false };
  Object.assign(disabled, { first: !ply, back: !ply, forward: table.isLive, latest: table.isLive });
  for (const [id, isDisabled] of Object.entries(disabled)) buttonById(id).disabled = isDisabled;
  if (isFresh && table.isHuman(view.last.player)) typed.value = "";
  showBoard(isFresh);
  showSides(view.sides, side);
  resetParameters(table.state.parameters);
  showMoves(steps, ply, view.sides.length, goTo);
  showAnalysis();
  remember();
}

function hinted({ move, line }) {
  board.hint(move);
  byId("remark").textContent = `Hint: ${line[0]}`;
}

function delayed(text) {
  showDelay(text);
  if (table.isEnginesTurn) byId("remark").textContent = text;
}

function failed({ message }) {
  byId("problem-text").textContent = message.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
  byId("problem").hidden = false;
  byId("table").classList.remove("thinking");
}

function open(key) {
  const first = games.length && games[0].key !== "tictactoe" ? games[0].key : FIRST_GAME; // a user's own come first
  const usual = games.find((offer) => offer.has_model)?.key ?? first;
  const game = games.find((offer) => offer.key === key) ?? games.find((offer) => offer.key === usual);
  if (table) remember();
  table?.close();
  table = new Table(recalled(game.key), { arrived, found: showAnalysis, hinted, delayed, failed });
  document.title = `${game.title} · Outplay`;
  for (const id of [
    "board",
    "buttons",
    "moves",
    "graph",
    "status",
    "remark",
    "turn-piece",
    "value",
    "value-note",
    "line",
    "effort",
  ]) {
    byId(id).replaceChildren();
  }
  for (const id of ["undo", "hint", "open-save", "first", "back", "forward", "latest"]) buttonById(id).disabled = true;
  byId("about").textContent = game.about;
  fieldById("level").value = table.state.level;
  showGames(games, game.key, (picked) => {
    history.pushState(null, "", `?game=${encodeURIComponent(picked)}`);
    open(picked);
  });
  showParameters(game.parameters, table.state.parameters, (name, value) =>
    table.restart({ parameters: { ...table.parameters, [name]: value } }),
  );
  table.change({});
}

const openFromAddress = () => open(new URLSearchParams(location.search).get("game"));

function save() {
  const { steps, level } = table.state;
  const players = table.view.sides.map((_, player) =>
    table.isHuman(player) ? "Human" : `Outplay level ${parseInt(level, 10)}`,
  );
  openSave(table.place(), { ...table.place(steps.length), players }).catch(failed);
}

const ACTIONS = {
  new: () => table.restart({}),
  undo: () => table.undo(),
  hint: () => table.hint(),
  hurry: () => table.hurry(),
  analyse: () => table.analyse(),
  retry: () => (table ? table.change({}) : location.reload()),
  first: () => goTo(0),
  back: () => goTo(table.state.ply - 1),
  forward: () => goTo(table.state.ply + 1),
  latest: () => goTo(table.state.steps.length),
  flip: () => {
    table.state.flipped = !table.state.flipped;
    if (table.view) showBoard(false);
  },
  "open-save": save,
  "open-load": () => {
    const [{ game }, { parameters }] = [table.state, table];
    openLoad({ game, parameters }, ({ start, steps }, remark) => table.restart({ start, steps }, remark));
  },
};

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("side").addEventListener("change", () => table.change({ side: fieldById("side").value, flipped: false }));
byId("level").addEventListener("change", () => (table.state.level = fieldById("level").value));
typed.addEventListener("keydown", ({ key }) => {
  if (key === "Enter" && typed.value.trim() && table.isPlayable) table.play(typed.value.trim());
});
addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
  const button = byId(SHORTCUTS[event.key]);
  const target = /** @type {Element} */ (event.target);
  if (!isTaken && button && !button.hidden && !target.closest("input, select, textarea, dialog, pre")) button.click();
});
addEventListener(
  "popstate",
  () => new URLSearchParams(location.search).get("game") !== table.state.game && openFromAddress(),
);
addEventListener("pagehide", () => table && remember());

showLevels();
try {
  games = await ask("/api/games");
  openFromAddress();
} catch (error) {
  failed(error);
}
