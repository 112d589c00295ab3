// Loading and saving.

import { ask } from "./api.js";
import { byId, dialogById, fieldById, html, inputById } from "./dom.js";

const LARGEST_FILE = 750_000; // in base 64 it must fit a request

for (const button of document.querySelectorAll("[data-closes]")) {
  button.addEventListener("click", () => button.closest("dialog").close());
}
fieldById("load-text").addEventListener("input", () => (inputById("load-file").value = ""));

async function encoded(file) {
  if (file.size > LARGEST_FILE) throw new Error(`The file is larger than the limit of ${LARGEST_FILE / 1000} KB.`);
  return btoa(Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
}

export function openLoad(setting, onLoad) {
  const [dialog, problem] = [dialogById("load"), byId("load-problem")];
  problem.hidden = true;
  byId("load-now").onclick = async () => {
    try {
      const [[file], number] = [inputById("load-file").files, Number(inputById("load-number").value) || 1];
      const content = file ? { file: await encoded(file) } : { text: fieldById("load-text").value };
      const loaded = await ask("/api/load", { ...setting, ...content, number });
      if (!dialog.open) return;
      dialog.close();
      onLoad(loaded, loaded.has_more || number > 1 ? `Loaded number ${number} of several.` : "Loaded.");
    } catch (error) {
      [problem.textContent, problem.hidden] = [error.message, false];
    }
  };
  dialog.showModal();
}

export async function openSave(here, wholeGame) {
  const [{ position }, { record, name }] = await Promise.all([ask("/api/save", here), ask("/api/save", wholeGame)]);
  fieldById("save-position").value = position;
  fieldById("save-record").value = record;
  byId("download").onclick = () => {
    const href = URL.createObjectURL(new Blob([record], { type: "application/octet-stream" }));
    html("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  dialogById("save").showModal();
}
