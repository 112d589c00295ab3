// An engine for __GAME__, exported by Outplay. The rules and the searches are in engine.wasm.

const TEXT_BYTES = Number("__TEXT_BYTES__");
const ANSWER_BYTES = 8;
const [DONE, REFUSED] = [0, 1];
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** An illegal move or a bad argument, or with `isFault` a failure of the rules. The position is as it was. */
export class EngineError extends Error {
  name = "EngineError";

  constructor(message, isFault = false) {
    super(message);
    this.isFault = isFault;
  }
}

let usual = null;

async function compiled(address) {
  if (address.protocol === "file:") {
    const files = "node:fs/promises"; // in a variable, so that a bundler leaves it alone
    return WebAssembly.compile(await (await import(/* @vite-ignore */ files)).readFile(address));
  }
  const response = await fetch(address);
  if (!response.ok) throw new Error(`Cannot load ${address}: status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** A new game with an engine of its own. */
export async function load({ tableMb = 0, wasm = null } = {}) {
  let module = wasm instanceof WebAssembly.Module ? wasm : wasm && (await WebAssembly.compile(wasm));
  if (!module) module = usual ??= await compiled(new URL("engine.wasm", import.meta.url));
  const host = { progress: (_) => {}, breathe: () => {} };
  const imports = { now: () => performance.now(), progress: (at) => host.progress(at), breathe: () => host.breathe() };
  const { exports } = await WebAssembly.instantiate(module, { host: imports });
  return new Game(exports, host, whole("tableMb", tableMb));
}

function whole(name, number, bits = 31) {
  if (Number.isInteger(number) && Math.abs(number) < 2 ** bits) return number;
  throw new EngineError(`${name} must be a whole number, not ${number}`);
}

/** JSON would turn these into null, which for a limit means none. */
function finite(_key, value) {
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  return String(value);
}

class Game {
  players = Number("__PLAYERS__");
  #wasm;
  #host;
  #handle;
  #inbox;
  #isBusy = false;

  constructor(wasm, host, tableMb) {
    [this.#wasm, this.#host] = [wasm, host];
    const spare = wasm.memory.grow(1) * 65536;
    const status = wasm.open(spare, tableMb);
    this.#handle = this.#memory.getUint32(spare, true);
    this.#check(status);
    this.#inbox = wasm.inbox(this.#handle) >>> 0;
    this.reset();
  }

  get #memory() {
    return new DataView(this.#wasm.memory.buffer);
  }

  get #answer() {
    return this.#inbox + TEXT_BYTES - ANSWER_BYTES;
  }

  #text(address) {
    const bytes = new Uint8Array(this.#wasm.memory.buffer, address >>> 0);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  #given(value) {
    const text = JSON.stringify(value, finite) ?? "";
    const room = new Uint8Array(this.#wasm.memory.buffer, this.#inbox, TEXT_BYTES - ANSWER_BYTES);
    const { read, written } = encoder.encodeInto(text, room.subarray(0, -1));
    if (read < text.length) throw new EngineError(`the JSON is longer than the limit of ${TEXT_BYTES >> 20} MB`);
    room[written] = 0;
    return this.#inbox;
  }

  #check(status) {
    if (status !== DONE) throw new EngineError(this.#text(this.#wasm.error(this.#handle)), status !== REFUSED);
  }

  #call(name, ...given) {
    this.#check(this.#wasm[name](this.#handle, ...given, this.#answer));
    return this.#memory;
  }

  #json(name, ...given) {
    return JSON.parse(this.#text(this.#call(name, ...given).getUint32(this.#answer, true)));
  }

  get player() {
    return this.#call("player").getInt32(this.#answer, true);
  }

  get position() {
    return this.#json("position");
  }

  get isDrawn() {
    return this.#call("is_drawn").getInt32(this.#answer, true) !== 0;
  }

  moves() {
    return this.#json("moves");
  }

  play(move) {
    this.#call("play", this.#given(move));
  }

  payoff(player) {
    return this.#call("payoff", whole("player", player)).getFloat64(this.#answer, true);
  }

  probability(move) {
    return this.#call("probability", this.#given(move)).getFloat64(this.#answer, true);
  }

  perft(depth) {
    return Number(this.#call("perft", whole("depth", depth)).getBigInt64(this.#answer, true));
  }

  setPosition(position) {
    this.#call("set_position", this.#given(position));
  }

  view(player) {
    return this.#json("view", whole("player", player));
  }

  undo() {
    this.#call("undo");
  }

  reset(seed = Math.floor(Math.random() * 2 ** 53)) {
    this.#call("reset", BigInt(whole("seed", seed, 53)));
  }

  stop() {
    this.#wasm.stop(this.#handle);
  }

  search({ onProgress = null, shouldStop = null, ...options } = {}) {
    if (this.#isBusy) throw new EngineError("the game is in the middle of another call");
    const failures = [];
    // An exception must not unwind through the search, which would be left half done.
    const guarded = (work) => (given) => {
      try {
        if (!failures.length) work(given);
      } catch (error) {
        failures.push(error);
        this.stop();
      }
    };
    this.#host.progress = guarded((address) => onProgress(JSON.parse(this.#text(address))));
    this.#host.breathe = guarded(() => shouldStop?.() && this.stop());
    this.#wasm.on_progress(this.#handle, onProgress ? 1 : 0, 0);
    this.#isBusy = true;
    try {
      const result = this.#json("search", this.#given(options));
      if (failures.length) throw failures[0];
      return result;
    } finally {
      this.#isBusy = false;
      this.#host.breathe = () => {};
    }
  }
}
