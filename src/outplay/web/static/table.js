// One game in progress: its moves, whose turn it is, and what the engine is doing about it.

import { ask, follow } from "./api.js";
import { CHANCE } from "./panels.js";

const GLANCE_SECONDS = 0.3;
const HINT_SECONDS = 1;
const PAUSE_MILLISECONDS = 350; // long enough to see one move before the next
const SLOW_MILLISECONDS = 700;
const DELAYS = { waiting: "Waiting for a free engine…", starting: "Compiling, which happens only once…" };

function rolled({ legal, chances }) {
  let luck = Math.random();
  for (const [n, { move }] of legal.entries()) {
    luck -= chances[n];
    if (luck < 0) return move;
  }
  return legal[chances.findLastIndex((chance) => chance > 0)].move;
}

export class Table {
  /** All that has to be kept to carry on later. */
  state;
  view = null;
  #task = new AbortController();
  /** Changes that the server has yet to answer. They outlast the task that asked for them. */
  #pending = null;

  /** `listener` is told of each position, finding, delay, hint and problem. */
  constructor(state, listener) {
    this.state = state;
    this.listener = listener;
  }

  static fresh(game) {
    return {
      game,
      parameters: {},
      start: "",
      steps: [],
      findings: [],
      ply: 0,
      side: "0",
      level: "5,3",
      flipped: false,
    };
  }

  isHuman(player) {
    return player !== CHANCE && (this.state.side === "all" || this.state.side === String(player));
  }

  get isLive() {
    return this.state.ply === this.state.steps.length;
  }

  /** While looking back, a person may try a move for either side. */
  get isPlayable() {
    const player = this.view?.player ?? CHANCE;
    return player !== CHANCE && (this.isHuman(player) || !this.isLive);
  }

  get isEnginesTurn() {
    return !this.view.ending && this.view.player !== CHANCE && !this.isPlayable;
  }

  /** Only at full strength is the best move so far the one that the engine would play. */
  get canHurry() {
    return this.isEnginesTurn && parseInt(this.state.level, 10) === 10;
  }

  get undoPly() {
    const { steps, ply, side } = this.state;
    return side === "none" ? -1 : steps.slice(0, ply).findLastIndex(({ player }) => this.isHuman(player));
  }

  /** With those that are still on their way to the server. */
  get parameters() {
    return this.#pending?.changes.parameters ?? this.state.parameters;
  }

  /** Whether the position shown is about to be replaced, so that what is done to it means nothing. */
  get #isLeaving() {
    return this.#pending?.changes.steps !== undefined;
  }

  place(ply = this.state.ply, { game, parameters, start, steps } = this.state) {
    return { game, parameters, start, moves: steps.slice(0, ply).map(({ move }) => move) };
  }

  close() {
    this.#task.abort();
  }

  /** Nothing changes unless the server accepts the position. */
  change(changes, remark) {
    if (this.#isLeaving && "ply" in changes && !("steps" in changes)) return;
    this.#pending = { changes: { ...this.#pending?.changes, ...changes }, remark };
    return this.#do((signal) => this.#carryOn(signal));
  }

  restart(changes, remark) {
    const steps = changes.steps ?? [];
    return this.change({ start: "", findings: [], ...changes, steps, ply: steps.length }, remark);
  }

  undo() {
    if (this.#isLeaving) return;
    const [{ steps, findings }, ply] = [this.state, this.undoPly];
    return this.change({ ply, steps: steps.slice(0, ply), findings: findings.slice(0, ply + 1) });
  }

  play(move) {
    if (this.#pending?.changes.ply !== undefined) return;
    return this.#do(async (signal) => {
      await this.#advance(move, signal);
      await this.#carryOn(signal);
    });
  }

  hint() {
    return this.#do(async (signal) => {
      if (this.isPlayable) this.listener.hinted(await this.#look(this.state.ply, HINT_SECONDS, signal));
      else await this.#carryOn(signal);
    });
  }

  hurry() {
    const move = this.state.findings[this.state.ply]?.move;
    if (move) this.play(move);
  }

  analyse() {
    return this.#do(async (signal) => {
      for (let ply = this.state.steps.length - 1; ply >= 0; ply--) {
        if (!this.state.findings[ply]) await this.#look(ply, GLANCE_SECONDS / 2, signal);
      }
      await this.#carryOn(signal);
    });
  }

  /** One thing at a time: starting a task ends the one before, and with it any search. */
  async #do(work) {
    this.#task.abort();
    this.#task = new AbortController();
    const { signal } = this.#task;
    try {
      if (this.#pending) await this.#settle(signal);
      await work(signal);
    } catch (error) {
      if (!signal.aborted) this.listener.failed(error);
    }
  }

  async #settle(signal) {
    const { changes, remark } = this.#pending;
    const state = { ...this.state, ...changes };
    const view = await ask("/api/position", this.place(state.ply, state), signal).finally(() => {
      if (!signal.aborted) this.#pending = null;
    });
    this.#arrive({ ...this.state, ...changes }, view, { remark });
  }

  #arrive(state, view, how) {
    [this.state, this.view] = [state, view];
    if (Number(state.side) >= view.sides.length) state.side = "0"; // a loaded tree may have fewer players
    if (view.ending) state.findings[state.ply] = view.ending;
    this.listener.arrived(how);
  }

  async #advance(text, signal) {
    const place = this.place();
    const view = await ask("/api/position", { ...place, moves: [...place.moves, text] }, signal);
    const [{ ply, steps, findings }, { move, label, player }] = [this.state, view.last];
    const line = { steps: [...steps.slice(0, ply), { move, label, player }], findings: findings.slice(0, ply + 1) };
    this.#arrive({ ...this.state, ...line, ply: ply + 1 }, view, { isFresh: true });
  }

  async #carryOn(signal) {
    while (this.isLive && !this.view.ending && !this.isPlayable) {
      const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MILLISECONDS));
      const move = this.view.chances ? rolled(this.view) : await this.#choose(signal);
      await pause;
      await this.#advance(move, signal);
    }
    if (!this.state.findings[this.state.ply]) await this.#look(this.state.ply, GLANCE_SECONDS, signal);
  }

  /** A weak level's opinion would make a poor graph, so the full engine has a glance first. */
  async #choose(signal) {
    const [level, seconds] = this.state.level.split(",").map(Number);
    if (level === 10) return (await this.#look(this.state.ply, seconds, signal)).move;
    await this.#look(this.state.ply, GLANCE_SECONDS, signal);
    return (await this.#search({ ...this.place(), level, seconds }, signal, () => {})).move;
  }

  #look(ply, seconds, signal) {
    return this.#search({ ...this.place(ply), seconds }, signal, (finding) => {
      this.state.findings[ply] = finding;
      this.listener.found();
    });
  }

  async #search(question, signal, onFinding) {
    let timer;
    try {
      for await (const message of follow("/api/think", question, signal)) {
        signal.throwIfAborted();
        clearTimeout(timer);
        if (message.stage in DELAYS)
          timer = setTimeout(() => this.listener.delayed(DELAYS[message.stage]), SLOW_MILLISECONDS);
        else onFinding(message);
        if (message.stage === "done") return message;
      }
      throw new Error("The search broke off.");
    } finally {
      clearTimeout(timer);
    }
  }
}
