"""The built-in rules beside other programs', over more random games than the tests play.

It is not a section of the page: it prints how many positions agree, or stops at the first that does not.
"""

import random
import subprocess

import chess
import pyspiel
from common import heading, program, row, sized

import outplay

GAMES = sized(2000, 2)


def chess_game(dice: random.Random) -> int:
    game, board = outplay.load("chess"), chess.Board()
    while True:
        legal = sorted(move.uci() for move in board.legal_moves)
        own = {game.format_move(move): move for move in game.moves()}
        assert sorted(own) == legal and game.format_position() == board.fen(), board.fen()
        if not legal:
            assert game.payoff(game.player) == -board.is_checkmate(), board.fen()
            return board.ply() + 1
        drawn = board.halfmove_clock >= 100 or board.is_insufficient_material() or board.is_repetition(3)
        assert game.hint_drawn() == drawn, board.fen()
        if drawn:
            return board.ply() + 1
        word = dice.choice(legal)
        game.play(own[word])
        board.push_uci(word)


def othello_game(dice: random.Random) -> int:
    state, game = pyspiel.load_game("othello").new_initial_state(), outplay.load("othello")
    while True:
        actions = {state.action_to_string(action): action for action in state.legal_actions()}
        moves = {game.format_move(move): move for move in game.moves()}
        assert moves.keys() == actions.keys(), game.format_position()
        if not moves:
            assert (game.payoff(0) > 0) - (game.payoff(0) < 0) == state.returns()[0], game.format_position()
            return state.move_number() + 1
        word = dice.choice(list(moves))
        state.apply_action(actions[word])
        game.play(moves[word])


def whole_moves(state, squares=()):
    """OpenSpiel's moves with their hops joined. Its first player sits at the bottom."""
    for action in state.legal_actions():
        text, after = state.action_to_string(action), state.child(action)
        start, end = (
            4 * (int(rank) - 1) + (ord("h") - ord(file)) // 2 + 1 for file, rank in (text[:2], text[2:])
        )
        route = (*(squares or [start]), end)
        is_jump = abs(int(text[1]) - int(text[3])) == 2
        if is_jump and after.current_player() == state.current_player():
            yield from whole_moves(after, route)
        else:
            yield ("x" if is_jump else "-").join(map(str, route)), after


def checkers_game(dice: random.Random) -> int:
    game, state, positions = outplay.load("checkers"), pyspiel.load_game("checkers").new_initial_state(), 0
    while not state.is_terminal():
        moves, children = {game.format_move(move): move for move in game.moves()}, dict(whole_moves(state))
        assert moves.keys() == children.keys(), game.format_position()
        word = dice.choice(sorted(moves))
        game.play(moves[word])
        state, positions = children[word], positions + 1
    if state.returns()[0]:  # its draws come sooner, by a rule of its own
        assert not list(game.moves()), game.format_position()
        assert state.returns() == [game.payoff(0), game.payoff(1)], game.format_position()
    return positions


def go_games(size: int, games: int, dice: random.Random) -> int:
    commands, expected = [f"boardsize {size}"], []
    for _ in range(games):
        game = outplay.load(f"go:size={size}")
        commands.append("clear_board")
        for _ in range(3 * size * size):
            colour, points = "bw"[game.player], [move for move in game.moves() if move]
            if not points:
                break
            expected.append({game.format_move(point) for point in points})
            game.play(move := dice.choice(points))
            commands += [f"1 all_legal {colour}", f"play {colour} {game.format_move(move)}"]
    gnugo = [program("gnugo"), "--mode", "gtp", "--chinese-rules", "--positional-superko"]
    replies = subprocess.run(gnugo, input="\n".join(commands) + "\n", capture_output=True, text=True).stdout
    found = [set(reply.split()[1:]) for reply in replies.split("\n\n") if reply.startswith("=1")]
    assert found == expected, f"the legal points differ on {size}x{size}"
    return len(expected)


def main() -> None:
    dice = random.Random(1)
    heading("Game", "Beside", "Positions that agree")
    for name, peer, play in (
        ("Chess", "python-chess", chess_game),
        ("Othello", "OpenSpiel", othello_game),
        ("Checkers", "OpenSpiel", checkers_game),
    ):
        row(name, peer, f"{sum(play(dice) for _ in range(GAMES)):,}")
    for size in (2, 3, 4, 5, 7, 9, 13, 19):
        games = max(GAMES // (10 if size <= 9 else 100), 1)
        row(f"Go, {size}x{size}", "GNU Go", f"{go_games(size, games, dice):,}")


if __name__ == "__main__":
    main()
