// Loading and saving. A file of several games stays on a shelf, with whatever is done to each of them.

import { ask } from "./api.js";
import { byId, dialogById, download, fieldById, html, inputById } from "./dom.js";
import { keep, kept } from "./storage.js";
import { listed } from "./tree.js";

const LARGEST_FILE = 1_500_000; // in base 64 it must fit a request

for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
fieldById("load-text").addEventListener("input", () => (inputById("load-file").value = ""));
inputById("load-filter").addEventListener("input", filter);

const shelves = new Map();

function shelfOf({ game }) {
  if (!shelves.has(game)) shelves.set(game, kept(`file ${game}`));
  return shelves.get(game);
}

function shelve({ game }, shelf) {
  shelves.set(game, shelf);
  keep(`file ${game}`, shelf);
}

const isFromShelf = (state) => state.shelved !== null && state.shelved.id === shelfOf(state)?.id;

async function encoded(file) {
  if (file.size > LARGEST_FILE) throw new Error(`The file is larger than the limit of ${LARGEST_FILE / 1e6} MB.`);
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

async function saved(table) {
  const { root, first, heading, side, level } = table.state;
  const nodes = listed(root).list.map(({ finding, verdict, ending, label, ...node }) => node);
  const players = table.view.sides.map((_, player) =>
    side === "all" || side === String(player) ? "Human" : `Outplay level ${parseInt(level, 10)}`,
  );
  const known = { first, heading, comments: root.comments, nodes, players: table.state.isReview ? [] : players };
  const answer = await ask("/api/save", { ...table.place(), ...known });
  if (isFromShelf(table.state) && table.state.isEdited) {
    const shelf = shelfOf(table.state);
    shelf.games[table.state.shelved.place].text = answer.record.trimEnd();
    shelve(table.state, shelf);
  }
  return answer;
}

function filter() {
  const words = inputById("load-filter").value.toLowerCase().split(/\s+/);
  for (const row of byId("load-games").querySelectorAll("li")) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
}

function showShelf(state, onPick) {
  const shelf = shelfOf(state);
  byId("shelf").hidden = !shelf;
  if (!shelf) return;
  const row = ({ title, about, result, text }, place) => {
    const isCurrent = isFromShelf(state) && state.shelved.place === place;
    const traits = {
      disabled: text === null,
      "aria-current": isCurrent && "true",
      onclick: () => onPick(shelf, place),
    };
    const parts = [html("b", {}, title), " ", html("span", {}, result), " ", html("small", {}, about)];
    return html("li", {}, html("button", traits, html("i", {}, `${place + 1}.`), " ", parts));
  };
  const count = shelf.games.length.toLocaleString("en");
  byId("shelf-title").textContent = `${shelf.name}: ${shelf.has_more ? "its first " : ""}${count} games`;
  byId("load-games").replaceChildren(...shelf.games.map(row));
  filter();
}

export function openLoad(table) {
  const [dialog, problem, { state }] = [dialogById("load"), byId("load-problem"), table];
  const attempt = (work) => {
    problem.hidden = true;
    work().catch((error) => ([problem.textContent, problem.hidden] = [error.message, false]));
  };
  const load = (content) =>
    ask("/api/load", { game: state.game, parameters: table.parameters, seed: state.seed, ...content });
  const open = (loaded, shelved) => {
    if (!dialog.open) return;
    dialog.close();
    table.restart({ ...loaded, shelved }, "Loaded.");
  };
  const pick = (shelf, place) =>
    attempt(async () => {
      if (isFromShelf(state) && state.isEdited) await saved(table);
      const loaded = await load({ text: shelf.games[place].text });
      if (loaded.games) throw new Error("That entry holds more than one game.");
      open(loaded, { id: shelf.id, place });
    });
  byId("load-now").onclick = () =>
    attempt(async () => {
      const [file] = inputById("load-file").files;
      const loaded = await load(file ? { file: await encoded(file) } : { text: fieldById("load-text").value });
      if (!loaded.games) return open(loaded, null);
      shelve(state, { ...loaded, id: Math.random(), name: file?.name ?? "The text" });
      inputById("load-filter").value = "";
      showShelf(state, pick);
      byId("load-games").querySelector("button").focus();
    });
  problem.hidden = true;
  showShelf(state, pick);
  dialog.showModal();
}

export async function openSave(table) {
  const { position, record, name } = await saved(table);
  const shelf = isFromShelf(table.state) && shelfOf(table.state);
  fieldById("save-position").value = position;
  fieldById("save-record").value = record;
  byId("download").onclick = () => download(name, record);
  byId("download-all").hidden = !shelf?.suffix;
  byId("download-all").onclick = () =>
    download(`${table.state.game}.${shelf.suffix}`, `${shelf.games.map(({ text }) => text).join("\n\n")}\n`);
  dialogById("save").showModal();
}
