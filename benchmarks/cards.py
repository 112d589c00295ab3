"""Hidden information beside OpenSpiel: Hearts against `ISMCTSBot`, and poker against `CFRPlusSolver`."""

import contextlib
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import pyspiel
from common import CORES, heading, ratios, reference_data, row, sized, timed

import outplay

DEALS, SECONDS, ROUNDS = sized((150, 0.02, 5), (2, 0.001, 1))
PEER_EXPLORATION = 8.0
"""For `ISMCTSBot`, whose returns go from 0 to 26. It does no better with 2 or 26."""
WANTED, SIMULATIONS, SEEDS = sized((0.001, 10_000, 4), (0.5, 10, 1))
ACTIONS = {rank + suit: 4 * n + m for n, rank in enumerate("23456789TJQKA") for m, suit in enumerate("CDHS")}


class Deal:
    """One game of Hearts in both programs."""

    def __init__(self, seed, passing):
        self.game = game = outplay.load(f"hearts:passing={passing}", seed=seed)
        self.state = pyspiel.load_game("hearts").new_initial_state()
        hands = [[ACTIONS[game.format_move(c)] for c in range(52) if hand >> c & 1] for hand in game.hands]
        for action in (passing, *(card for cards in zip(*hands, strict=True) for card in cards)):
            self.state.apply_action(action)

    def play(self, name):
        assert sorted(ACTIONS[self.game.format_move(move)] for move in self.game.moves()) == sorted(
            self.state.legal_actions()
        ), "the two programs disagree on the rules"
        self.game.play(self.game.parse_move(name))
        self.state.apply_action(ACTIONS[name])

    def peer_search(self, simulations, seed):
        """Its move, and its simulations a second."""
        evaluator, policy = (
            pyspiel.RandomRolloutEvaluator(1, seed),
            pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT,
        )
        bot = pyspiel.ISMCTSBot(seed, evaluator, PEER_EXPLORATION, simulations, -1, policy, False, False)
        action, seconds = timed(bot.step, self.state)
        return next(name for name, own in ACTIONS.items() if own == action), simulations / seconds


def hearts_speed():
    heading("Hearts", "Outplay, simulations a second", "`ISMCTSBot`", "Ratio")
    for title, plies in (("Passing", 0), ("First trick", 13), ("Seventh trick", 36)):
        ours, theirs = [], []
        for seed in range(ROUNDS):
            deal, dice = Deal(seed, 1), random.Random(seed)
            while len(deal.state.history()) < 53 + plies or len(list(deal.game.moves())) < 2:
                deal.play(deal.game.format_move(dice.choice(list(deal.game.moves()))))
            result = outplay.search(deal.game, time=25 * SECONDS, seed=seed)
            ours.append(result.nodes / result.seconds)
            theirs.append(deal.peer_search(int(100_000 * SECONDS), seed)[1])
        row(title, *(f"{statistics.median(rates):,.0f}" for rates in (ours, theirs)), ratios(ours, theirs))


def duplicate_deal(seed):
    """Each program holds two opposite seats, and then the other two. Gives each one's mean points."""
    points, engine = [0.0, 0.0], outplay.Engine()
    for our_side in range(2):
        deal = Deal(seed, 0)  # ISMCTSBot crashes while cards are being passed
        game, peer_rate = deal.game, 3000.0
        while moves := list(game.moves()):
            luck = 1000 * seed + len(deal.state.history())
            if len(moves) == 1:
                name = game.format_move(moves[0])
            elif game.player % 2 == our_side:
                name = game.format_move(engine.search(game, time=SECONDS, seed=luck).move)
            else:  # as many simulations as fill the time at the speed of its last move
                name, peer_rate = deal.peer_search(max(int(peer_rate * SECONDS), 20), luck)
            deal.play(name)
        assert [26 + game.payoff(seat) for seat in range(4)] == deal.state.returns()
        for seat in range(4):
            points[seat % 2 != our_side] -= game.payoff(seat) / 4
    return points


def hearts_strength():
    heading(f"Points a deal, in {DEALS} duplicate deals", "Outplay", "`ISMCTSBot`", "Fewer by")
    with ProcessPoolExecutor(CORES) as pool:
        ours, theirs = zip(*pool.map(duplicate_deal, range(DEALS)), strict=True)
    leads = [other - own for own, other in zip(ours, theirs, strict=True)]
    lead, error = statistics.mean(leads), 1.96 * statistics.stdev(leads) / DEALS**0.5
    means = (f"{statistics.mean(points):.2f}" for points in (ours, theirs))
    row(f"{SECONDS} s a move", *means, f"{lead:.2f} ({lead - error:.2f} to {lead + error:.2f})")


def sample(name):
    return outplay.load(reference_data() / "games" / "hidden" / f"{name}.py")


def exploitability(name, policy_at):
    """By OpenSpiel. The samples list their cards and moves in its order."""
    rules, table = pyspiel.load_game(name), {}

    def visit(state, line):
        game = sample(name)
        for index in line:
            game.play(list(game.moves())[index])
        actions, moves = state.legal_actions(), list(game.moves())
        if state.current_player() >= 0 and state.information_state_string() not in table:
            shares = policy_at(game)
            table[state.information_state_string()] = [
                (a, shares[m]) for a, m in zip(actions, moves, strict=True)
            ]
        for index, action in enumerate(actions):
            visit(state.child(action), [*line, index])

    visit(rules.new_initial_state(), [])
    return pyspiel.exploitability(rules, table)


def peer_seconds():
    """The time spent on measuring is left out."""
    rules, seconds = pyspiel.load_game("leduc_poker"), 0.0
    solver = pyspiel.CFRPlusSolver(rules)
    while (gap := pyspiel.exploitability(rules, solver.average_policy())) > WANTED:
        seconds += sum(timed(solver.evaluate_and_update_policy)[1] for _ in range(10))
    return gap, seconds


def solving():
    heading("Leduc poker", "Exploitability", "Seconds", "Times as fast")
    gap, seconds = peer_seconds()
    row("`CFRPlusSolver`", f"{gap:.2g}", f"{seconds:.2f}", "")
    limit = sized(None, 0.001)
    ours = statistics.median(outplay.solve(sample("leduc_poker"), time=limit).seconds for _ in range(ROUNDS))
    gap = exploitability("leduc_poker", lambda game: dict(outplay.solve(game, time=limit).policy))
    row("`solve`", f"{gap:.2g}", f"{ours:.3f}", f"{seconds / ours:.0f}")


def sampled_policy(game):
    shares = Counter()
    for seed in range(SEEDS):
        shares.update(
            {move: odds / SEEDS for move, odds in outplay.search(game, nodes=SIMULATIONS, seed=seed).policy}
        )
    return shares


def random_policy(game):
    return dict.fromkeys(moves := list(game.moves()), 1 / len(moves))


def sampling():
    heading("Exploitability, in chips", f"`ismcts`, {SIMULATIONS:,} simulations", "Random moves")
    for name in ("kuhn_poker", "leduc_poker"):
        row(
            f"`{name}.py`",
            *(f"{exploitability(name, policy):.2f}" for policy in (sampled_policy, random_policy)),
        )


def refusal():
    heading("Too large to solve", "Seconds until `LimitError`")
    for _ in range(2):  # the first compiles
        began = time.perf_counter()
        with contextlib.suppress(outplay.LimitError):
            outplay.solve(sample("courtiers"))
    row("`courtiers.py`", f"{time.perf_counter() - began:.2f}")


if __name__ == "__main__":
    for section in (hearts_speed, hearts_strength, solving, sampling, refusal):
        section()
