// A game's moves, as a tree. A node's first child is the main line, and the others are variations.
// For the server and for storage it is a list, with each node after its parent and its elder siblings.

export const CHANCE = -1;
export const ROOT = -1;
export const UNSEEN = "?";

/** The root, followed by the nodes of the list. */
export function grown(list = [], atRoot = {}) {
  const nodes = [{ comments: [], ...atRoot, parent: null, children: [] }];
  for (const node of list) nodes.push(added(nodes[node.parent + 1], node));
  return nodes;
}

/** The reverse: the list, the root's own fields, and each node's place in what `grown` gives. */
export function listed(root) {
  const [list, places, waiting] = [[], new Map(), [root]];
  while (waiting.length) {
    const node = waiting.pop();
    const { parent, children, ...own } = node;
    places.set(node, places.size);
    list.push({ ...own, parent: parent && places.get(parent) - 1 });
    waiting.push(...[...children].reverse());
  }
  return { list: list.slice(1), atRoot: list[0], places };
}

export function added(parent, fields) {
  const node = { comments: [], ...fields, parent, children: [] };
  parent.children.push(node);
  return node;
}

/** From the root. */
export function pathTo(node) {
  const path = [];
  for (let on = node; on; on = on.parent) path.push(on);
  return path.reverse();
}

export function endOf(node) {
  let end = node;
  while (end.children.length) [end] = end.children;
  return end;
}

export const isMain = (node) => pathTo(node).every((on) => !on.parent || on.parent.children[0] === on);

export function remove(node) {
  const { parent } = node;
  parent.children = parent.children.filter((child) => child !== node);
  if (parent.children.length) putFirst(parent.children[0]);
}

/** A comment that opened its variation now follows the move before. */
export function putFirst(node) {
  const { parent } = node;
  parent.children = [node, ...parent.children.filter((child) => child !== node)];
  parent.comments = [...parent.comments, ...(node.before ?? [])];
  node.before = [];
}

/** What the server needs to reach a node. One that sets a position up starts afresh. */
export function route(first, node) {
  let [start, moves] = [first, []];
  for (const { position, move } of pathTo(node)) {
    if (position != null) [start, moves] = [position, []];
    if (move != null) moves.push(move);
  }
  return { start, moves };
}
