// What a tab keeps through reloads.

import { grown, listed } from "./tree.js";

const VERSION = 2;

export function keep(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify({ version: VERSION, value }));
  } catch {
    // Without storage the game still goes on; it only does not survive a reload.
  }
}

export function kept(key) {
  try {
    const { version, value } = JSON.parse(sessionStorage.getItem(key));
    return version === VERSION ? value : null;
  } catch {
    return null;
  }
}

/** A table's state as plain data. */
export function packed({ root, node, tip, ...state }) {
  const { list, atRoot, places } = listed(root);
  return { ...state, list, atRoot, node: places.get(node), tip: places.get(tip) };
}

export function unpacked({ list, atRoot, node, tip, ...state }) {
  const nodes = grown(list, atRoot);
  return { ...state, root: nodes[0], node: nodes[node] ?? nodes[0], tip: nodes[tip] ?? nodes[0] };
}
