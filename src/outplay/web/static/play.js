// The Play page: joins the table to the board, the panels and the buttons.

import { showDelay, showFinding, showGraph } from "./analysis.js";
import { ask } from "./api.js";
import { Board } from "./board.js";
import { kindOf } from "./boards/kinds.js";
import { die, token } from "./boards/pieces.js";
import { openLoad, openSave } from "./dialogs.js";
import { buttonById, byId, fieldById, inputById } from "./dom.js";
import { Judge, unjudged } from "./judging.js";
import { showMoves } from "./moves.js";
import { resetParameters, showGames, showHeading, showLevels, showParameters, showSides } from "./panels.js";
import { keep, kept, packed, unpacked } from "./storage.js";
import { Table } from "./table.js";
import { CHANCE, endOf, isMain } from "./tree.js";
import * as words from "./words.js";

const FIRST_GAME = "connect4";
const SHORTCUTS = { u: "undo", r: "redo", h: "hint", f: "flip", ArrowLeft: "back", ArrowRight: "forward" };
const TEXTS = ["status", "remark", "value", "value-note", "line", "effort", "judgement"];
const FEWEST_TO_ANALYSE = 2;

let games = [];
let table = null;
let usualRemark = "";
let retry = () => location.reload();
const board = new Board((move) => table.play(move));
const judge = new Judge();
const [typed, comment] = [inputById("typed"), fieldById("comment")];
const goTo = (node) => table.goTo(node);
const remember = () => keep(`game ${table.state.game}`, packed(table.state));

function recalled(key) {
  const state = kept(`game ${key}`);
  return state ? unpacked(state) : Table.fresh(key);
}

function showBoard(isFresh) {
  const { facing, turns } = kindOf(table.view.board.kind);
  const flipped = Boolean(facing && table.state.side === "1") !== table.state.flipped;
  byId("flip").hidden = !facing && !turns;
  board.show(table.view, { flipped, playable: table.isPlayable, isFresh });
}

function showAnalysis() {
  const [{ state, view, line }, { progress }] = [table, judge];
  showFinding(state.node.finding, view);
  showGraph(line, state.node, view, goTo);
  byId("analyse").hidden = table.isHidden || (!progress && unjudged(line).length < FEWEST_TO_ANALYSE);
  byId("analyse").textContent = progress ? `Stop (${progress.done} of ${progress.all})` : "Analyse the whole game";
  byId("remark").textContent = usualRemark;
}

/** All that can change while the position stays. */
function noted() {
  const { state, view } = table;
  if (!view) return;
  const isWanted = ([name, value]) => value !== Number(state.parameters[name] ?? usualOf(name));
  byId("later").hidden = !Object.entries(state.wanted ?? {}).some(isWanted);
  byId("judgement").textContent = words.judgement(state.node);
  showMoves(state, view, goTo);
  showAnalysis();
}

function usualOf(name) {
  return games.find(({ key }) => key === table.state.game).parameters.find((each) => each.name === name).default;
}

function showButtons() {
  const { state, view, canHurry } = table;
  const [isFirst, isLast] = [state.node === state.root, state.node === state.tip];
  const hidden = { hint: canHurry, hurry: !canHurry, restore: !state.previous, model: !view.uses_model };
  Object.assign(hidden, { "play-on": !state.isReview, promote: isMain(state.node), erase: isFirst });
  const disabled = { undo: !table.undoNode, redo: isLast, hint: !table.isPlayable, "open-save": false };
  Object.assign(disabled, { first: isFirst, back: isFirst, forward: isLast });
  Object.assign(disabled, { latest: state.node === endOf(state.root), "play-on": view.ending !== null });
  for (const [id, isHidden] of Object.entries(hidden)) byId(id).hidden = isHidden;
  for (const [id, isDisabled] of Object.entries(disabled)) buttonById(id).disabled = isDisabled;
  byId("restore").textContent = state.previous?.label ?? "";
}

function arrived({ isFresh, remark }) {
  const { state, view } = table;
  const shown = view.ending ? view.ending.winner : view.player;
  usualRemark = remark ?? words.remark(table);
  byId("problem").hidden = true;
  byId("status").textContent = words.status(table);
  byId("table").classList.toggle("thinking", table.isEnginesTurn);
  byId("turn-piece").replaceChildren(
    shown === null ? "" : token(shown === CHANCE ? die(5) : kindOf(view.board.kind).piece(shown)),
  );
  if (isFresh && table.isHuman(view.last.player)) typed.value = "";
  comment.value = state.node.comments.join("\n\n");
  showButtons();
  showBoard(isFresh);
  showHeading(words.heading(state));
  showSides(view.sides, state.side, table.isHidden);
  resetParameters(table.parameters);
  noted();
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

function failed({ message }, again = () => location.reload()) {
  retry = again;
  byId("problem-text").textContent = words.capitalised(message);
  byId("problem").hidden = false;
  byId("table").classList.remove("thinking");
}

function open(key) {
  const first = games.length && games[0].key !== "tictactoe" ? games[0].key : FIRST_GAME; // a user's own come first
  const usual = games.find((offer) => offer.has_model)?.key ?? first;
  const game = games.find((offer) => offer.key === key) ?? games.find((offer) => offer.key === usual);
  if (table) remember();
  table?.close();
  judge.stop();
  table = new Table(recalled(game.key), { arrived, noted, found: showAnalysis, hinted, delayed, failed });
  document.title = `${game.title} · Outplay`;
  for (const id of [...TEXTS, "board", "buttons", "moves", "graph", "turn-piece"]) byId(id).replaceChildren();
  for (const id of ["undo", "redo", "hint", "open-save", "first", "back", "forward", "latest"]) {
    buttonById(id).disabled = true;
  }
  byId("about").textContent = game.about;
  fieldById("level").value = table.state.level;
  showGames(games, game.key, (picked) => {
    history.pushState(null, "", `?game=${encodeURIComponent(picked)}`);
    open(picked);
  });
  showParameters(game.parameters, table.parameters, (name, value) => table.set(name, value));
  table.change({});
}

const openFromAddress = () => open(new URLSearchParams(location.search).get("game"));
const save = () => openSave(table).catch((error) => failed(error, save));

/** The person takes the side that is to move, unless they play both or neither. */
function playOn() {
  const [{ side }, { player }] = [table.state, table.view];
  const isChosen = ["all", "none"].includes(side) || player === CHANCE || table.isHidden;
  table.change({ isReview: false, side: isChosen ? side : String(player) });
}

const ACTIONS = {
  new: () => table.restart(),
  undo: () => table.undo(),
  redo: () => table.redo(),
  hint: () => table.hint(),
  hurry: () => table.hurry(),
  restore: () => table.restore(),
  promote: () => table.promote(),
  erase: () => table.erase(),
  "play-on": playOn,
  analyse: () => {
    if (!judge.progress) return judge.start(table);
    judge.stop();
    noted();
  },
  retry: () => {
    byId("problem").hidden = true;
    retry();
  },
  first: () => goTo(table.state.root),
  back: () => table.step(-1),
  forward: () => table.step(1),
  latest: () => goTo(table.state.node === table.state.tip ? endOf(table.state.root) : table.state.tip),
  flip: () => {
    table.state.flipped = !table.state.flipped;
    if (table.view) showBoard(false);
  },
  "open-save": save,
  "open-load": () => openLoad(table),
};

for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);
byId("side").addEventListener("change", () => table.sit(fieldById("side").value));
byId("level").addEventListener("change", () => (table.state.level = fieldById("level").value));
comment.addEventListener("input", () => table.comment(comment.value));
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
addEventListener("focus", () => table?.checkRules()); // the game's file may have been edited meanwhile
addEventListener("pagehide", () => table && remember());

showLevels();
try {
  games = await ask("/api/games");
  openFromAddress();
} catch (error) {
  failed(error);
}
