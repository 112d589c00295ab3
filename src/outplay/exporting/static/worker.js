// Holds the game, so that a search never holds the page up. The person is player 0.

import { load } from "./engine.mjs";

const CHANCE = -1;
const HAS_SECRETS = JSON.parse("__HAS_SECRETS__");
const loading = load();
/** How many moves each of the person's turns began after. */
let turns = [];
let played = 0;

function rolled(game) {
  let luck = Math.random();
  const possible = game.moves().filter((move) => game.probability(move) > 0);
  for (const move of possible) {
    luck -= game.probability(move);
    if (luck < 0) return move;
  }
  return possible.at(-1);
}

const isOver = (game) => !game.moves().length || game.isDrawn;

function show(game, said) {
  const ending = game.isDrawn
    ? "drawn"
    : !game.moves().length && [...Array(game.players).keys()].map((n) => game.payoff(n));
  const moves = !ending && game.player === 0 ? game.moves() : [];
  postMessage({ view: game.view(0), moves, ending, said, canUndo: turns.length > 0 });
}

const ACTIONS = {
  reset(game) {
    game.reset();
    [turns, played] = [[], 0];
  },
  play(game, move) {
    game.play(move);
    turns.push(played++);
  },
  undo(game) {
    for (const before = turns.pop() ?? played; played > before; played--) game.undo();
  },
};

addEventListener("message", async ({ data: { action, move, level } }) => {
  try {
    const [game, said] = [await loading, []];
    ACTIONS[action](game, move);
    while (!isOver(game) && game.player !== 0) {
      show(game, said);
      const { player } = game;
      const reply = player === CHANCE ? rolled(game) : game.search({ level }).move;
      game.play(reply);
      played++;
      if (!HAS_SECRETS) said.push({ player, move: reply });
    }
    show(game, said);
  } catch (error) {
    postMessage({ error: error.message });
  }
});
