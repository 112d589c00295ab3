// A plain page for trying the engine. It draws what it is given as text, and rows of rows as a grid.

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
const byId = (id) => /** @type {any} */ (document.getElementById(id));

function made(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

const isPlain = (value) => value === null || typeof value !== "object";
const words = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const isRow = (value) => typeof value === "string" || (Array.isArray(value) && value.every(isPlain));
const isGrid = (rows) =>
  Array.isArray(rows) &&
  rows.length > 2 &&
  rows.every((row) => isRow(row) && row.length > 2 && row.length === rows[0].length);

function drawn(value) {
  if (!isGrid(value)) return made("code", words(value));
  return made("table", ...value.map((row) => made("tr", ...[...row].map((cell) => made("td", String(cell ?? ""))))));
}

function ask(action, move) {
  byId("moves").replaceChildren();
  worker.postMessage({ action, move, level: Number(byId("level").value) });
}

function status({ moves, ending }) {
  if (ending) return ending === "drawn" ? "Drawn by rule." : `Game over. Payoffs: ${ending.join(", ")}.`;
  return moves.length ? "Your move." : "Thinking…";
}

worker.addEventListener(
  "error",
  () => (byId("status").textContent = "The engine did not load. Serve this folder over HTTP."),
);
worker.addEventListener("message", ({ data }) => {
  byId("status").textContent = data.error ?? status(data);
  if (data.error) return;
  const parts = isPlain(data.view) ? [["view", data.view]] : Object.entries(data.view);
  byId("view").replaceChildren(...parts.flatMap(([name, value]) => [made("dt", name), made("dd", drawn(value))]));
  const told = data.said.map(
    ({ player, move }) => `${player < 0 ? "Chance gave" : `Player ${player} played`} ${words(move)}.`,
  );
  byId("said").textContent = told.join(" ");
  const button = (move) => Object.assign(made("button", words(move)), { onclick: () => ask("play", move) });
  byId("moves").replaceChildren(...data.moves.map(button));
  byId("undo").disabled = !data.canUndo;
});
byId("new").addEventListener("click", () => ask("reset"));
byId("undo").addEventListener("click", () => ask("undo"));
ask("reset");
