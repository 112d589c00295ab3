// One game on the table: its record, the position shown, and what the engine is doing about it.

import { ask, searched } from "./api.js";
import { packed, unpacked } from "./storage.js";
import { added, CHANCE, endOf, grown, isMain, listed, pathTo, putFirst, remove, route, UNSEEN } from "./tree.js";

const GLANCE_SECONDS = 0.3;
const HINT_SECONDS = 1;
const PAUSE_MILLISECONDS = 350; // long enough to see one move before the next

function rolled({ legal, chances }) {
  let luck = Math.random();
  for (const [n, { move }] of legal.entries()) {
    luck -= chances[n];
    if (luck < 0) return move;
  }
  return legal[chances.findLastIndex((chance) => chance > 0)].move;
}

/** The part of the state that is the game itself, from what the server loaded, or a new one. */
function record(/** @type {any} */ { nodes = [], comments = [], ...loaded } = {}) {
  const [root] = grown(nodes, { comments });
  return {
    ...{ seed: Math.floor(Math.random() * 2 ** 32), first: "", first_ply: 0, heading: null, names: [] },
    ...{ is_concluded: false, is_loaded: false, shelved: null, isEdited: false, wanted: null, ...loaded },
    ...{ root, node: endOf(root), tip: endOf(root), isReview: nodes.length > 0 || Boolean(loaded.is_concluded) },
  };
}

export class Table {
  /** All that has to be kept to carry on later. `node` is shown, and `tip` ends the line that it is on. */
  state;
  view = null;
  #task = new AbortController();
  /** Changes that the server has yet to answer. They outlast the task that asked for them. */
  #pending = null;
  #failed = null;

  /** `listener` is told of each position, finding, delay, hint and problem. */
  constructor(state, listener) {
    this.state = state;
    this.listener = listener;
  }

  static fresh(game) {
    return { game, parameters: {}, ...record(), side: "0", level: "5,3", flipped: false, previous: null };
  }

  isHuman(player) {
    const { side, isReview } = this.state;
    if (this.isHidden) return player === this.view.seat;
    return player != null && player !== CHANCE && (isReview || side === "all" || side === String(player));
  }

  /** Whether the person sees only their own seat's view. */
  get isHidden() {
    return this.view?.seat != null;
  }

  get line() {
    return pathTo(this.state.tip);
  }

  get isLive() {
    return !this.state.isReview && !this.state.node.children.length;
  }

  /** While looking back, a person may try a move for either side. */
  get isPlayable() {
    const player = this.view?.player ?? CHANCE;
    if (this.isHidden && !this.isHuman(player)) return false;
    return player !== CHANCE && (!this.isLive || (this.isHuman(player) && !this.view.ending));
  }

  get isEnginesTurn() {
    return this.isLive && !this.view.ending && this.view.player !== CHANCE && !this.isPlayable;
  }

  /** Only at full strength is the best move so far the one that the engine would play. */
  get canHurry() {
    return this.isEnginesTurn && !this.isHidden && parseInt(this.state.level, 10) === 10;
  }

  /** Before the person's last move. */
  get undoNode() {
    return pathTo(this.state.node).findLast(({ player }) => this.isHuman(player))?.parent;
  }

  /** Before the person's move after next, or at the end of the line. */
  get redoNode() {
    const ahead = this.line.slice(pathTo(this.state.node).length);
    return ahead.slice(1).find(({ player }) => this.isHuman(player))?.parent ?? ahead.at(-1);
  }

  /** For the next game, with those that are still on their way to the server. */
  get parameters() {
    return this.#pending?.changes.parameters ?? this.state.wanted ?? this.state.parameters;
  }

  get #isBegun() {
    const { root, first, heading } = { ...this.state, ...this.#pending?.changes };
    return root.children.length > 0 || Boolean(first || heading || root.comments.length);
  }

  /** Whether the game shown is about to be replaced, so that what is done to it means nothing. */
  get #isLeaving() {
    return this.#pending?.changes.root !== undefined;
  }

  place(node = this.state.node, { game, parameters, seed, is_loaded, side, first } = this.state) {
    return { game, parameters, seed, is_loaded, seat: Number(side) || 0, ...route(first, node) };
  }

  /** Another seat would show the cards that were hidden, so it gets a new deal. */
  sit(side) {
    if (!this.isHidden) return this.change({ side, flipped: false });
    if (!this.state.is_loaded) return this.restart({ parameters: this.parameters, side });
    for (const node of listed(this.state.root).places.keys()) node.finding = undefined;
    return this.change({ side });
  }

  close() {
    this.#task.abort();
  }

  /** Nothing changes unless the server accepts the position. */
  change(changes, remark) {
    if (this.#isLeaving && "node" in changes && !("root" in changes)) return;
    this.#pending = { changes: { ...this.#pending?.changes, ...changes }, remark };
    return this.#do((signal) => this.#carryOn(signal));
  }

  goTo(node, isUndone = false) {
    const tip = this.line.includes(node) ? this.state.tip : endOf(node);
    return this.change({ node, tip, isUndone });
  }

  step(plies) {
    const { node, tip } = { ...this.state, ...this.#pending?.changes };
    const line = pathTo(tip);
    return this.goTo(line[Math.max(0, Math.min(line.indexOf(node) + plies, line.length - 1))]);
  }

  /** A move that is taken back in play gives way to the next one, and stays as its variation. */
  undo() {
    return this.goTo(this.undoNode, this.isLive || this.state.isUndone);
  }

  redo() {
    return this.goTo(this.redoNode, this.state.isUndone);
  }

  restart(loaded = { parameters: this.parameters }, remark = undefined) {
    const previous = this.#isBegun ? this.#snapshot("Back to the last game") : this.state.previous;
    return this.change({ ...record(loaded), previous }, remark);
  }

  /** A game that has begun keeps its settings. */
  set(name, value) {
    const parameters = { ...this.parameters, [name]: value };
    if (!this.#isBegun) return this.restart({ parameters });
    this.state.wanted = parameters;
    this.listener.noted();
  }

  restore() {
    const previous = this.#isBegun ? this.#snapshot("Back to the other game") : null;
    return this.change({ ...unpacked(this.state.previous.state), previous });
  }

  #snapshot(label) {
    const { previous, side, level, flipped, ...game } = this.state;
    return { label, state: packed(this.isHidden ? { ...game, side } : game) };
  }

  comment(text) {
    this.state.node.comments = text.trim() ? [text] : [];
    this.state.isEdited = true;
    this.listener.noted();
  }

  promote() {
    pathTo(this.state.node).slice(1).forEach(putFirst);
    return this.change({ isEdited: true });
  }

  erase() {
    if (this.#pending) return;
    const { node } = this.state;
    this.state.previous = this.#snapshot("Bring the deleted moves back");
    remove(node);
    Object.assign(this.state, { node: node.parent, tip: endOf(node.parent) });
    return this.change({ isEdited: true });
  }

  play(move) {
    if (this.#pending?.changes.node) return;
    const from = this.state.node;
    return this.#do(async (signal) => {
      if (this.state.node === from) await this.#advance(move, signal);
      await this.#carryOn(signal, true);
    });
  }

  hint() {
    return this.#do(async (signal) => {
      if (this.isPlayable) this.listener.hinted(await this.#look(HINT_SECONDS, signal));
      else await this.#carryOn(signal);
    });
  }

  hurry() {
    const move = this.state.node.finding?.move;
    if (move) this.play(move);
  }

  /** The position is asked for again too, since the game's file may have been mended. */
  retry() {
    const { pending, work } = this.#failed ?? {};
    this.#pending = pending ?? { changes: {} };
    return this.#do(work ?? ((signal) => this.#carryOn(signal)));
  }

  /** What was found under other rules is forgotten. Says whether they were other. */
  learnRules(rules) {
    const { state } = this;
    const isEdited = Boolean(state.rules) && state.rules !== rules;
    state.rules = rules;
    if (!isEdited) return false;
    for (const node of listed(state.root).places.keys()) node.finding = node.verdict = node.ending = undefined;
    return true;
  }

  async checkRules() {
    const view = await ask("/api/position", this.place()).catch(() => null);
    if (view && !this.#task.signal.aborted && this.learnRules(view.rules)) await this.change({});
  }

  /** One thing at a time: starting a task ends the one before, and with it any search. */
  async #do(work) {
    this.#task.abort();
    this.#task = new AbortController();
    const { signal } = this.#task;
    let pending = this.#pending;
    try {
      if (pending) await this.#settle(signal);
      pending = null;
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.#failed = { pending, work };
      this.listener.failed(error, () => this.retry());
    }
  }

  async #settle(signal) {
    const { changes, remark } = this.#pending;
    const state = { ...this.state, ...changes };
    const view = await ask("/api/position", this.place(state.node, state), signal).finally(() => {
      if (!signal.aborted) this.#pending = null;
    });
    this.#arrive(changes, view, { remark });
  }

  #arrive(changes, view, how) {
    const state = Object.assign(this.state, changes);
    this.view = view;
    this.learnRules(view.rules);
    if (Number(state.side) >= view.sides.length) state.side = "0"; // a loaded tree may have fewer players
    if (this.isHidden) state.side = String(view.seat);
    if (view.ending?.reason !== "finished" && state.node.children.length) view.ending = null; // nobody claimed it
    state.node.ending = view.ending;
    this.listener.arrived(how);
  }

  async #advance(text, signal) {
    const place = this.place();
    const view = await ask("/api/position", { ...place, moves: [...place.moves, text] }, signal);
    const node = this.#child(view.last);
    const tip = this.line.includes(node) ? this.state.tip : endOf(node);
    this.#arrive({ node, tip }, view, { isFresh: true });
  }

  #child({ move, label, player }) {
    const { state } = this;
    const from = this.#branchingPoint();
    const isSame = (node) => node.parent === from && node.move === move && node.position == null;
    const known = this.line.find(isSame) ?? from.children.find(isSame);
    if (known) return known;
    const node = added(from, { move, label, player });
    if (state.isUndone) putFirst(node);
    Object.assign(state, { isUndone: false, isEdited: true });
    return node;
  }

  /** Nothing is added to a game that has its result: what follows is a variation of its last move. */
  #branchingPoint() {
    const { node, is_concluded } = this.state;
    if (!is_concluded || !node.parent || node.children.length || !isMain(node)) return node;
    const { word, move, label, player, position, parent } = node;
    const twin = parent.children.slice(1).find((other) => other.move === move && other.position === position);
    return twin ?? added(parent, { word, move, label, player, position });
  }

  /** After a person's move, an answer or a roll that is already on record is given again. */
  async #carryOn(signal, isAnswering = false) {
    while (!this.view.ending && !this.isHuman(this.view.player) && (isAnswering || this.isLive)) {
      const isUnseen = this.view.last?.label === UNSEEN;
      const pause = new Promise((resolve) => setTimeout(resolve, isUnseen ? 0 : PAUSE_MILLISECONDS));
      const known = this.line.find(({ parent }) => parent === this.state.node);
      const move = known?.move ?? (this.view.chances ? rolled(this.view) : await this.#choose(signal));
      await pause;
      await this.#advance(move, signal);
    }
    if (this.#mayLook && !this.state.node.finding) await this.#look(GLANCE_SECONDS, signal);
  }

  /** A weak level's opinion would make a poor graph, so the full engine has a glance first. */
  async #choose(signal) {
    const [level, seconds] = this.state.level.split(",").map(Number);
    if (this.#mayLook) {
      const { move } = await this.#look(level === 10 ? seconds : GLANCE_SECONDS, signal);
      if (level === 10) return move;
    }
    return (await searched({ ...this.place(), level, seconds }, signal, () => {}, this.listener.delayed)).move;
  }

  get #mayLook() {
    return !this.view.ending && (!this.isHidden || this.isHuman(this.view.player));
  }

  #look(seconds, signal) {
    const { node } = this.state;
    const onFinding = (finding) => {
      this.learnRules(finding.rules);
      node.finding = finding;
      this.listener.found();
    };
    return searched({ ...this.place(), seconds }, signal, onFinding, this.listener.delayed);
  }
}
