// What exports.py times under Node. It prints one number.

import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [job, folder, given] = process.argv.slice(2);
const opened = async () => (await import(pathToFileURL(`${folder}/engine.mjs`))).load();
const [ROWS, COLUMNS] = [6, 7];

function makesFour(cells, row, column) {
  const run = (down, across) => {
    let [r, c, count] = [row + down, column + across, 0];
    const isOn = () => r >= 0 && r < ROWS && c >= 0 && c < COLUMNS;
    for (; isOn() && cells[r * COLUMNS + c] === cells[row * COLUMNS + column]; r += down, c += across) count++;
    return count;
  };
  return [[0, 1], [1, 0], [1, 1], [1, -1]].some(([down, across]) => run(down, across) + run(-down, -across) >= 3);
}

const connectFour = {
  setup: () => ({ cells: Array(ROWS * COLUMNS).fill(null), winner: null, discs: 0 }),
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    drop({ G, playerID }, column) {
      let row = ROWS - 1;
      while (G.cells[row * COLUMNS + column] !== null) row--;
      G.cells[row * COLUMNS + column] = playerID;
      G.discs++;
      if (makesFour(G.cells, row, column)) G.winner = playerID;
    },
  },
  endIf: ({ G }) => (G.winner !== null ? { winner: G.winner } : G.discs === ROWS * COLUMNS ? { draw: true } : undefined),
};

const JOBS = {
  /** Milliseconds from the import to a move at a middling level. */
  async first() {
    const began = performance.now();
    (await opened()).search({ level: 5 });
    return performance.now() - began;
  },
  /** Nodes a second. Node optimises a function only for its next call, so one search goes before. */
  async search() {
    const game = await opened();
    game.search(JSON.parse(given));
    const { nodes, seconds } = game.search(JSON.parse(given));
    return nodes / seconds;
  },
  async boardgame() {
    process.env.NODE_ENV = "production";
    const require = createRequire(`${folder}/`);
    const [{ MCTSBot }, { InitializeGame }] = [require("boardgame.io/ai"), require("boardgame.io/internal")];
    const enumerate = (G) => [...Array(COLUMNS).keys()].filter((c) => G.cells[c] === null).map((c) => ({ move: "drop", args: [c] }));
    const bot = new MCTSBot({ game: connectFour, enumerate, iterations: Number(given), playoutDepth: 50, seed: 1 });
    const state = InitializeGame({ game: connectFour, numPlayers: 2 });
    await bot.play(state, "0");
    const began = performance.now();
    await bot.play(state, "0");
    return (1000 * Number(given)) / (performance.now() - began);
  },
};

console.log(await JOBS[job]());
