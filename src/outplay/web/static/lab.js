// The tree lab: keeps the form, the address and the viewer in step. The server does all the searching.

import { ask } from "./api.js";
import { byId, dialogById, download, fieldById, html, inputById } from "./dom.js";
import { keep, kept } from "./storage.js";
import { Viewer } from "./trace.js";

const TYPING_MILLISECONDS = 350;
const SLOW_MILLISECONDS = 600;
const EXAMPLES = {
  "Two cut leaves": "[[3,12,8],[2,4,6],[14,5,2]]",
  "A deep cut-off": "[[[[10,11],[9,12]],[[14,15],[13,14]]],[[[5,2],[4,1]],[[3,22],[20,21]]]]",
  "Best moves first": "[[7,8,9],[4,5,6],[1,2,3]]",
  "Worst moves first": "[[3,2,1],[6,5,4],[9,8,7]]",
  "Named moves": '{"left": {"up": 3, "down": 12}, "right": {"up": 2, "down": 9}}',
  Chance: "[chance[[2,4],[7,4]], chance(1/4, 3/4)[[6,0],[5,-2]]]",
  "Two minimisers": "max-min-min [[[3,5],[6,9]], [[1,2],[0,-1]]]",
  "Three players": "[[payoffs(1,2,6), payoffs(4,3,3)],\n [payoffs(6,1,2), payoffs(2,4,1)]]",
};

const [tree, algorithm, examples] = ["tree", "algorithm", "examples"].map(fieldById);
const [depth, minimiser] = ["depth", "minimiser"].map(inputById);
const viewer = new Viewer(byId("viewer"), remember);
let asking = null;
let asked = null;
let typing = null;
let saving = null;
let editing = null;
/** Whether the form holds what a person wrote, and not an example or a random tree. */
let isOwn = false;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1) || location.search);
  tree.value = given.get("tree") ?? Object.values(EXAMPLES)[0];
  isOwn = given.has("tree") && tree.value !== kept("made tree");
  offerWayBack();
  algorithm.value = given.get("algorithm");
  algorithm.value ||= "auto";
  depth.value = given.get("depth") ?? "";
  minimiser.checked = given.get("first") === "min";
  search(Math.trunc(Number(given.get("step"))) || 0);
}

/** Browsers limit how often the address may change, so a run of steps writes it once. */
function remember() {
  clearTimeout(saving);
  saving = setTimeout(() => {
    const fields = {
      tree: tree.value,
      algorithm: algorithm.value === "auto" ? "" : algorithm.value,
      depth: depth.value,
      first: minimiser.checked ? "min" : "",
      step: String(viewer.step || ""),
    };
    const given = new URLSearchParams(Object.entries(fields).filter(([, value]) => value));
    history.replaceState(null, "", `${location.pathname}#${given}`);
  }, 100);
}

function report(message) {
  byId("error").hidden = !message;
  byId("error").textContent = message && message[0].toUpperCase() + message.slice(1);
}

const form = () => ({
  tree: tree.value,
  algorithm: algorithm.value,
  depth: depth.value === "" ? null : Number(depth.value),
  minimiser_first: minimiser.checked,
});

function fill(question) {
  [tree.value, algorithm.value] = [question.tree, question.algorithm];
  [depth.value, minimiser.checked] = [question.depth ?? "", question.minimiser_first];
  offerWayBack();
  search();
}

function offerWayBack() {
  byId("typed-back").hidden = !kept("own tree") || kept("own tree").tree === tree.value;
}

async function search(step) {
  clearTimeout(typing);
  clearTimeout(saving); // it would pair the new tree with the old one's step
  asking?.abort();
  const own = new AbortController();
  asking = own;
  const question = form();
  const slow = setTimeout(() => (byId("waiting").hidden = false), SLOW_MILLISECONDS);
  try {
    const trace = await ask("/api/lab/trace", question, own.signal);
    asked = question;
    byId("viewer").hidden = false;
    viewer.show(trace, step ?? (viewer.isAtEnd ? Infinity : 0));
    offerEditing(trace.leaves);
    report("");
  } catch (error) {
    if (!own.signal.aborted) report(error.message);
  } finally {
    clearTimeout(slow);
  }
  if (own.signal.aborted) return;
  byId("waiting").hidden = true;
  byId("viewer").inert = byId("viewer").classList.toggle("stale", !byId("error").hidden);
  byId("saving").hidden = !byId("error").hidden;
  remember();
}

async function save(kind) {
  try {
    const { name, text } = await ask("/api/lab/save", { ...asked, form: kind });
    download(name, text);
  } catch (error) {
    report(error.message);
  }
}

function offerEditing(leaves) {
  // Python counts characters, where a string's own indexes count UTF-16 units.
  const characters = Array.from(asked.tree.replace(/^\ufeff/, ""));
  for (const [node, [start, end]] of Object.entries(leaves)) {
    const box = viewer.box(node);
    const written = characters.slice(start, end).join("");
    const edit = () => {
      editing = { node, before: characters.slice(0, start).join(""), after: characters.slice(end).join("") };
      inputById("leaf").value = written;
      dialogById("editor").showModal();
      inputById("leaf").select();
    };
    box.setAttribute("role", "button");
    box.setAttribute("aria-label", `Leaf ${written}`);
    box.setAttribute("tabindex", 0);
    box.addEventListener("click", edit);
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      edit();
    });
  }
}

function replaceTree(changes) {
  if (isOwn && tree.value.trim()) keep("own tree", form());
  isOwn = false;
  keep("made tree", changes.tree);
  fill({ ...form(), ...changes });
}

byId("typed-back").addEventListener("click", () => {
  const own = kept("own tree");
  if (isOwn) keep("own tree", form());
  [isOwn, examples.value] = [true, ""];
  fill(own);
});
for (const kind of ["svg", "html"]) byId(`save-${kind}`).addEventListener("click", () => save(kind));
tree.addEventListener("input", () => {
  [isOwn, examples.value] = [true, ""];
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_MILLISECONDS);
});
for (const field of [algorithm, depth, minimiser]) field.addEventListener("change", () => search());
byId("question").addEventListener("submit", (event) => event.preventDefault());

examples.append(...Object.entries(EXAMPLES).map(([name, value]) => html("option", { value }, name)));
examples.addEventListener("change", () => {
  if (examples.value) replaceTree({ tree: examples.value, algorithm: "auto", depth: null, minimiser_first: false });
});

byId("maker").addEventListener("submit", async (event) => {
  event.preventDefault();
  const [branches, levels] = [inputById("branches").valueAsNumber, inputById("levels").valueAsNumber];
  examples.value = "";
  try {
    const before = tree.value;
    const made = await ask("/api/lab/random", { branches, levels });
    if (tree.value === before) replaceTree(made);
  } catch (error) {
    report(error.message);
  }
});

byId("cancel").addEventListener("click", () => dialogById("editor").close());
byId("edit").addEventListener("submit", async () => {
  tree.value = editing.before + inputById("leaf").value.trim() + editing.after;
  isOwn = true;
  await search();
  const edited = /** @type {SVGElement} */ (document.querySelector(`#viewer .node[data-node="${editing.node}"]`));
  edited?.focus({ preventScroll: true });
});

window.addEventListener("hashchange", readAddress);
readAddress();
