"""Monte Carlo tree search against OpenSpiel's `MCTSBot`, at equal simulations and at equal time.

At equal simulations Hex is stripped of its hints; at equal time it is as shipped.
"""

import functools
import random
from concurrent.futures import ProcessPoolExecutor

import pyspiel
from common import CORES, heading, row, share, sized
from mcts import WORKLOADS, peer_search

import outplay

GAMES, SIMULATIONS, SECONDS = sized((30, 300, 0.02), (2, 10, 0.002))
OPENING_MOVES = 2


def action_text(name, state, action):
    return str(action + 1) if name == "connect4" else state.action_to_string(state.current_player(), action)


def play(name, number, simulations, seconds):
    """One game: our score. Two games share each random opening."""
    game = outplay.load(name) if seconds else WORKLOADS[name].plain()
    state = pyspiel.load_game(WORKLOADS[name].peer).new_initial_state()
    engine, dice, our_side = outplay.Engine(), random.Random(number // 2), number % 2
    engine.search(game, algorithm="mcts", nodes=1)
    peer_rate = peer_search(state, 200, number)[1]
    while not state.is_terminal():
        actions = {action_text(name, state, action): action for action in state.legal_actions()}
        seed = 1000 * number + state.move_number()
        if state.move_number() < OPENING_MOVES:
            text = dice.choice(sorted(actions))
        elif game.player == our_side:
            if not seconds:
                engine.clear()  # a kept tree would be more simulations
            result = engine.search(game, algorithm="mcts", nodes=simulations, time=seconds, seed=seed)
            text = game.format_move(result.move)
        else:
            # OpenSpiel is given as many simulations as fill the time at the speed of its last move.
            action, peer_rate = peer_search(state, simulations or int(peer_rate * seconds), seed)
            text = action_text(name, state, action)
        game.play(game.parse_move(text))
        state.apply_action(actions[text])
    assert not list(game.moves()), "the two programs disagree on the rules"
    return (state.returns()[our_side] + 1) / 2


def main():
    heading(f"Score in {GAMES} games", f"{SIMULATIONS} simulations a move", f"{SECONDS} s a move")
    with ProcessPoolExecutor(CORES) as pool:
        for name in ("connect4", "othello", "hex"):
            matches = (
                functools.partial(play, name, simulations=SIMULATIONS, seconds=None),
                functools.partial(play, name, simulations=None, seconds=SECONDS),
            )
            row(f"`{name}`", *(share(sum(pool.map(match, range(GAMES))), GAMES) for match in matches))


if __name__ == "__main__":
    main()
