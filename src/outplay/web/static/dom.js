// Builds elements. Strings always become text nodes, so nothing that a user wrote is ever parsed as markup.

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child !== false && child != null) node.append(child);
  return node;
}

export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const byId = (id) => document.getElementById(id);

// The same, for the type checker's sake.
export const inputById = (id) => /** @type {HTMLInputElement} */ (byId(id));
export const fieldById = (id) => /** @type {HTMLSelectElement | HTMLTextAreaElement} */ (byId(id));
export const buttonById = (id) => /** @type {HTMLButtonElement} */ (byId(id));
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));
