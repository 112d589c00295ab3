"""What the search makes of chess: mates, draws by rule, and tactics."""

import re

import chess
import pytest

import outplay
from outplay.analysis.lines import best_lines

MATE_IN_TWO = "2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - -"
BY_ZUGZWANG = "kbK5/pp6/1P6/8/8/8/8/R7 w - -"


def words(game, result):
    return [game.format_move(move) for move in result.line]


def assert_mates(fen, game, result, plies):
    assert (result.outcome, result.plies, result.value, result.exact) == ("win", plies, 1, True), fen
    board = chess.Board(fen)
    for word in words(game, result):
        board.push_uci(word)
    assert board.is_checkmate() and len(result.line) == plies, fen


@pytest.mark.parametrize("fen", [MATE_IN_TWO, BY_ZUGZWANG])
def test_a_mate_in_two_is_found_by_every_means(fen):
    game = outplay.load("chess", fen)
    for result in (outplay.search(game, depth=3), outplay.search(game, nodes=10**6), outplay.solve(game)):
        assert_mates(fen, game, result, 3)
        assert result.compiled and result.nodes < 10**6


def test_the_short_mates_of_the_collection_at_their_exact_distance(shared):
    problems = re.findall(r"(?m)^(.*) bm #([123]);", (shared / "data/chess/mates-le5.epd").read_text())
    assert len(problems) == 22
    for fen, moves in problems:
        game = outplay.load("chess", fen)
        assert_mates(fen, game, outplay.search(game, depth=5), 2 * int(moves) - 1)


def test_the_side_that_is_mated_knows_how_soon():
    result = outplay.search(outplay.load("chess", MATE_IN_TWO + " moves g3g6"), nodes=200_000)
    assert (result.outcome, result.plies, result.value, result.exact) == ("loss", 2, -1, True)


def test_a_lost_side_takes_the_third_repetition_but_the_second_is_no_draw():
    start, shuffle = "6k1/8/8/8/8/8/q7/6NK w - - moves ", "g1f3 g8f8 f3g1 f8g8 "
    once = outplay.search(outplay.load("chess", start + shuffle), depth=4)
    game = outplay.load("chess", start + shuffle * 2 + "g1f3 g8f8")
    twice = outplay.search(game, depth=4)
    assert once.value < -300
    assert (twice.value, words(game, twice)) == (0, ["f3g1"])


def test_a_draw_that_rests_on_the_past_is_not_remembered_for_the_position():
    start, shuffle = "6k1/8/8/8/8/8/q7/6NK w - - moves ", "g1f3 g8f8 f3g1 f8g8 "
    engine = outplay.Engine(4)
    game = outplay.load("chess", start + shuffle * 2 + "g1f3 g8f8")
    assert engine.search(game, depth=6).value == 0
    again = engine.search(outplay.load("chess", game.format_position()), depth=9)
    assert again.value < -300 and not again.exact


def test_mate_on_the_hundredth_ply_comes_before_the_fifty_moves():
    assert outplay.search(outplay.load("chess", "7k/8/6K1/8/8/8/8/R7 w - - 99 90"), depth=4).outcome == "win"
    late = outplay.search(outplay.load("chess", "7k/8/5K2/8/8/8/8/1R6 w - - 99 90"), depth=6)
    assert (late.value, late.outcome) == (0, "draw")


@pytest.mark.parametrize("pieces", ["Q", "R", "BB"])
def test_a_bare_king_is_mated(pieces):
    game, engine = (
        outplay.load("chess", f"8/8/8/3k4/8/8/8/K{pieces}{7 - len(pieces)} w - -"),
        outplay.Engine(4),
    )
    while list(game.moves()) and not game.hint_drawn():
        game.play(engine.search(game, nodes=40_000).move)
    assert not list(game.moves()) and game.payoff(0) == 1


def test_a_match_goes_on_until_the_third_occurrence():
    def shuffle(game):
        return next(m for m in ("g1f3", "g8f6", "f3g1", "f6g8") if m in map(game.format_move, game.moves()))

    games = []
    outplay.match("chess", {"a": shuffle, "b": shuffle}, games=2, opening_plies=0, on_game=games.append)
    assert [(game["ending"], len(game["moves"])) for game in games] == [("repetition", 8)] * 2


def test_tactics(shared):
    right = 0
    for line in (shared / "data/chess/wac.epd").read_text().splitlines()[:60]:
        board, operations = chess.Board.from_epd(line)
        game = outplay.load("chess", board.fen())
        right += game.format_move(outplay.search(game, nodes=60_000).move) in map(str, operations["bm"])
    assert right >= 50


def test_a_sacrifice_is_followed_up_by_checks_that_pruning_would_drop():
    game = outplay.load(
        "chess", "r1b2rk1/pp3ppp/2n1p3/q2pP3/1b1P4/2NB1N2/PP3PPP/R2QK2R w KQ - moves d3h7 g8h7"
    )
    assert game.hint_priority(game.parse_move("f3g5")) > 0 == game.hint_priority(game.parse_move("f3h4"))


def test_a_search_repeats_exactly_after_others():
    game = outplay.load("chess", "e2e4 c7c5")
    first = outplay.search(game, depth=9)
    outplay.search(outplay.load("chess"), nodes=50_000)
    second = outplay.search(game, depth=9)
    assert (first.line, first.value, first.nodes) == (second.line, second.value, second.nodes)


def test_several_lines_and_chosen_moves():
    game, engine = outplay.load("chess", "e2e4 e7e5 g1f3 d8h4"), outplay.Engine(4)
    lines = best_lines(engine, game, depth=6, count=3)
    assert words(game, lines[0])[0] == "f3h4" and len({line.move for line in lines}) == 3
    assert lines[0].value - 300 > lines[1].value >= lines[2].value
    among = [game.parse_move(word) for word in ("f3e5", "a2a3")]
    assert best_lines(engine, game, depth=6, among=among)[0].move in among
    assert best_lines(engine, game, nodes=0, among=among)[0].move in among
    assert engine.search(game, depth=6).move == lines[0].move


def test_solve_finds_a_mate_in_three_without_listing_positions():
    fen = "r5rk/5p1p/5R2/4B3/8/8/7P/7K w - -"
    game = outplay.load("chess", fen)
    result = outplay.solve(game)
    assert_mates(fen, game, result, 5)
    assert result.algorithm == "pvs"
