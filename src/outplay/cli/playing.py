"""`outplay play`: a game in the terminal, between any mix of people and engines."""

from __future__ import annotations

import random
from collections import Counter
from typing import Any

from outplay import loading
from outplay.arena.endings import Endings
from outplay.cli import live, terminal
from outplay.core import notation
from outplay.engine import Engine
from outplay.errors import ArgumentError, NotationError
from outplay.formats import numbers
from outplay.formats.players import player_name, side_names
from outplay.game import CHANCE, Game
from outplay.presenting import telling, views, wording
from outplay.result import Result
from outplay.rules import contract

HELP = "Type a move, or: moves, hint, undo, quit."
FEW_MOVES = 13
"""In a game with named sides or hidden cards, so many moves are listed unasked."""
NEWS_KEPT = 8


class _Left(Exception):
    pass


def read_seats(text: str | None, players: int) -> list[str]:
    seats = ["human", *["engine"] * (players - 1)] if text is None else text.lower().replace(",", " ").split()
    if len(seats) != players or not set(seats) <= {"human", "engine", *map(str, range(1, 11))}:
        example = ",".join(["engine", *["human"] * (players - 1)])
        raise ArgumentError(
            f"--seats needs {players} of human, engine or a level from 1 to 10, as in {example}"
        )
    return seats


def _typed(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        terminal.say()
        raise _Left from None


class Table:
    def __init__(self, game: Game, seats: list[str], options: dict[str, Any], book: str | None) -> None:
        self._book = None if book is None else loading.open_book(book, game)
        self._sides = side_names(game)
        self._positions, self._seats, self._options = [game], seats, options
        self._engine, self._dice = Engine(), random.Random(options["seed"])
        self._endings = Endings(game)
        humans = [player for player, seat in enumerate(seats) if seat == "human"]
        self._viewers = humans if contract.is_hidden(game) else []
        """Those who may be shown only what they know."""
        self._at_screen: int | None = None
        self._news: list[str] = []
        self._engine.search(game, **{**options, "nodes": 1})  # refuses bad options, and compiles, before play

    def play(self) -> None:
        if "human" in self._seats:
            terminal.say(HELP, "dim")
        if self._sides and self._seats.count("human") == 1:
            terminal.say(f"You play {self._sides[self._seats.index('human')]}.")
        try:
            while (ending := self._ending()) is None:
                self._turn(self._positions[-1])
        except _Left:
            return
        self._show(self._positions[-1])
        terminal.say(ending, "bold")

    def _show(self, game: Game) -> None:
        terminal.say()
        if not self._viewers:
            terminal.draw(wording.drawing(game))
            return
        is_asking = game.player in self._viewers and self._ending() is None
        if len(self._viewers) > 1:
            self._hand_over(game.player if is_asking else None)
        if is_asking or len(self._viewers) == 1:
            terminal.draw(views.drawing(game, game.player if is_asking else self._viewers[0]))

    def _hand_over(self, player: int | None) -> None:
        """People who share a screen must not see each other's cards."""
        if player != self._at_screen:
            terminal.clear()
            for line in self._news[-NEWS_KEPT:] if live.is_watched() else ():
                terminal.say(line)
            if player is not None:
                _typed(f"{self._name(player).capitalize()}, press Enter when the others cannot see: ")
        self._at_screen = player

    def _name(self, player: int) -> str:
        if self._seats.count("human") == 1 and self._seats[player] == "human":
            return "you"
        name = player_name(self._positions[0], player)
        return name + ("" if self._seats[player] == "human" else " (engine)")

    def _ending(self) -> str | None:
        game = self._positions[-1]
        ending = self._endings.of(game, Counter(map(self._endings.key, self._positions[:-1])))
        if ending is None:
            return None
        words = telling.end_words(game)[0]
        if ending != "finished":
            return f"Drawn by {ending}." + (f" {words}." if words else "")
        payoffs = [contract.payoff(game, player) for player in range(game.players)]
        listing = f"{words}." if words else f"Payoffs: {', '.join(map(numbers.number, payoffs))}."
        if game.players == 1 or not game.zero_sum:
            return f"Game over. {listing}"
        if payoffs.count(max(payoffs)) > 1:
            return f"A draw. {listing}"
        winner = self._name(payoffs.index(max(payoffs)))
        return f"{winner.capitalize()} {'win' if winner == 'you' else 'wins'}. {listing}"

    def _turn(self, game: Game) -> None:
        player = contract.mover(game)
        if player == CHANCE:
            move = self._dice.choices(notation.legal_moves(game), contract.check_probabilities(game))[0]
        elif self._seats[player] == "human":
            self._ask(game, player)
            return
        else:
            if "human" not in self._seats:
                self._show(game)
            seat = self._seats[player]
            result = self._think(game, {} if seat == "engine" else {"level": int(seat)})
            move = result.move
        self._tell(game, move)
        self._advance(move)

    def _tell(self, game: Game, move: Any) -> None:
        text, words = views.told(game, move, self._viewers)
        if game.player == CHANCE:
            line = words or (f"Chance gives {text}" if text else "Chance deals unseen")
        else:
            words = words or (f"plays {text}" if text else "moves unseen")
            line = f"{self._name(game.player).capitalize()} {words}"
        self._news.append(f"{line}.")
        terminal.say(self._news[-1])

    def _advance(self, move: Any) -> None:
        self._positions.append(notation.after(self._positions[-1], move))

    def _think(self, game: Game, overrides: dict[str, Any]) -> Result:
        if self._book and (entry := self._book.result(game, self._dice)):
            return entry
        options = {**self._options, "seed": self._dice.getrandbits(32), **overrides}
        with live.stopping(self._engine) as interrupted, live.Display().thinking(game) as show:
            is_secret = bool(self._viewers) and game.player not in self._viewers
            result = self._engine.search(game, **options, on_progress=None if is_secret else show)
        if interrupted.is_set() and "human" not in self._seats:
            raise KeyboardInterrupt
        return result

    def _ask(self, game: Game, player: int) -> None:
        self._show(game)
        if (self._sides or self._viewers) and len(moves := notation.legal_moves(game)) <= FEW_MOVES:
            terminal.say(f"Moves: {' '.join(map(game.format_move, moves))}", "dim")
        name = self._name(player)
        prompt = "Your move: " if name == "you" else f"{name.capitalize()}, your move: "
        while True:
            try:
                move = notation.read_move(game, text := _typed(prompt))
            except NotationError as error:
                if self._obey(game, text.lower(), error):
                    return
            else:
                if len(self._viewers) > 1:
                    self._tell(game, move)
                self._advance(move)
                return

    def _obey(self, game: Game, command: str, error: NotationError) -> bool:
        """True if the position has changed."""
        if command in ("quit", "exit", "q"):
            raise _Left
        if command in ("undo", "u"):
            turns = [
                n
                for n, p in enumerate(self._positions[:-1])
                if p.player != CHANCE and self._seats[p.player] == "human"
            ]
            if turns:
                del self._positions[turns[-1] + 1 :]
                return True
            terminal.say("There is nothing to undo.")
        elif command in ("hint", "h"):
            result = self._think(game, {"level": None})
            why = (
                "from the book" if result.algorithm == "book" else f"worth {wording.value_text(game, result)}"
            )
            terminal.say(f"Hint: {game.format_move(result.move)}, {why}.")
        elif command == "moves":
            terminal.say(" ".join(game.format_move(move) for move in notation.legal_moves(game)))
        else:
            terminal.say(HELP if command in ("", "help", "?") else f"{error}. {HELP}")
        return False
