// An engine for __GAME__, exported by Outplay.

/** A tuple is an array, None is null, an object is its fields, and an integer beyond 2**53 is a string. */
export type Json = null | boolean | number | string | Json[] | { [name: string]: Json };

/** With no limit, a search takes one second. */
export interface SearchOptions {
  /** In seconds. */
  time?: number;
  depth?: number;
  /** Positions, or simulations. */
  nodes?: number;
  /** From 1 to 10. */
  level?: number;
  algorithm?: "__ALGORITHMS__";
  seed?: number;
  /** Called with the best answer so far. It may call `stop`, and nothing else of the game. */
  onProgress?: (progress: Progress) => void;
  /** Asked every 20 ms. It can read a SharedArrayBuffer that another thread writes. */
  shouldStop?: () => boolean;
}

export interface Progress {
  /** Null too if there is no move to choose. */
  move: Json;
  /** Whose value it is. */
  player: number;
  value: number;
  exact: boolean;
  outcome: "win" | "draw" | "loss" | null;
  plies: number | null;
  depth: number;
  nodes: number;
  seconds: number;
  algorithm: string;
}

export interface Result extends Progress {
  line: Json[];
  values: number[];
  /** From the Monte Carlo searches. */
  root_moves: { move: Json; visits: number; value: number | null }[];
  /** With hidden information: each move, and how often to play it. */
  policy: [Json, number][];
}

export interface Game {
  readonly players: number;
  /** Who moves now, or -1 for chance. */
  readonly player: number;
  /** The game's attributes, hidden cards and all. */
  readonly position: { [name: string]: Json };
  /** Whether `hint_drawn` has ended a game that still has moves. */
  readonly isDrawn: boolean;
  /** None at all: the game is over. */
  moves(): Json[];
  play(move: Json): void;
  /** In a finished game. */
  payoff(player: number): number;
  /** Of one of chance's moves. */
  probability(move: Json): number;
  perft(depth: number): number;
  setPosition(position: { [name: string]: Json }): void;
  /** All that the player knows. */
  view(player: number): Json;
  undo(): void;
  /** Starts again. The seed decides the deal, and the draws that follow. */
  reset(seed?: number): void;
  /** It blocks its thread, so a page should run it in a worker. */
  search(options?: SearchOptions): Result;
  /** Makes the search give its best answer so far. */
  stop(): void;
}

/** An illegal move or a bad argument, or with `isFault` a failure of the rules. The position is as it was. */
export class EngineError extends Error {
  isFault: boolean;
}

export function load(options?: {
  /** From 2 to 1024; 96 by default. */
  tableMb?: number;
  /** engine.wasm, if it is not beside engine.mjs. */
  wasm?: WebAssembly.Module | BufferSource;
}): Promise<Game>;
