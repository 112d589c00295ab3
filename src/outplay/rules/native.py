"""A node whose position is a flat record, with the game's rules compiled in."""

from typing import Any, Self

from outplay.compiler.intrinsics import positions
from outplay.compiler.intrinsics.primitives import address_of, inline, machine, move_bytes, view
from outplay.compiler.types.structs import Buffer, RawWord, Short
from outplay.rules.contract import LEARNED_VALUE
from outplay.rules.hints import SWITCHES
from outplay.rules.node import (
    ACTION,
    FEATURES,
    LARGEST_KEPT_MOVE,
    MAX_MOVES,
    NOBODY,
    NODE_SIZE,
    QUESTIONS,
    Node,
    Source,
    TooManyMoves,
    Walk,
    absorb,
)

__kernel__ = True

Words = Buffer[RawWord]
Amounts = Buffer[Short]


class NativeNode(Node):
    @inline
    def _record(self) -> Words:
        return view(Words, self, NODE_SIZE)

    @inline
    def _game(self) -> Any:
        return positions.game_at(self._record())

    @inline
    def _move(self, move: int) -> Any:
        return positions.get_move(machine(Walk).moves, self.first + move)

    @inline
    def _begin(self, question: str, listing: bool = False) -> Any:
        """Only `listing` the moves afresh may reuse the part of the arena that holds this node's."""
        machine(Walk).asking = address_of(self) + QUESTIONS.index(question)
        if positions.uses_arena():
            positions.reset_arena(self.arena_start if listing else self.arena_kept)
        return self._game()

    @inline
    def has(self, hint: str) -> bool:
        return bool(getattr(self._game(), hint)) if hint in SWITCHES else positions.overrides(hint)

    @inline
    def _stride(self) -> int:
        return NODE_SIZE + positions.record_capacity()

    @inline
    def _generate(self, source: Source) -> int:
        stack, first, count = machine(Walk).moves, self.first, 0
        game = self._begin(source.value, listing=True)
        for move in positions.listed(game, positions.rule(game, source.value)):
            if first + count == MAX_MOVES:
                raise TooManyMoves
            positions.put_move(stack, first + count, move)
            count += 1
        positions.moves_have_effects()
        if positions.moves_use_arena():
            self.arena_kept = positions.arena_top()
        self.size = positions.repack(self._game(), self.size)
        return count

    @inline
    def suggest(self, luck: int) -> None:
        game = self._begin("hint_playout_move", listing=True)
        move = positions.rule(game, "hint_playout_move", positions.natural(luck))
        positions.put_move(machine(Walk).moves, self.first, move)
        if positions.moves_use_arena():
            self.arena_kept = positions.arena_top()
        self.count, self.size = 1, positions.repack(self._game(), self.size)

    def _has_moves(self) -> bool:
        if positions.moves_have_effects():
            return self.generate() > 0
        game = self._begin("moves")
        for _ in positions.listed(game, positions.rule(game, "moves")):
            return True
        return False

    @inline
    def _copy_to(self, child: Self) -> None:
        if positions.uses_arena():
            child.arena_start = child.arena_kept = self.arena_kept
        size = positions.record_size(self.size)
        positions.copy_record(child._record(), self._record(), size)
        child.size = size

    @inline
    def _play(self, move: int, child: Self) -> int:
        self._copy_to(child)
        return child._make(self._move(move))

    @inline
    def _advance(self, move: int) -> int:
        return self._make(self._move(move))

    @inline
    def can_keep_moves(self) -> bool:
        is_plain = not positions.moves_use_arena() and positions.move_size() <= LARGEST_KEPT_MOVE
        return is_plain and not positions.moves_have_effects()

    @inline
    def keep(self, move: int, address: int) -> None:
        size = positions.move_size()
        move_bytes(address, machine(Walk).moves + (self.first + move) * size, size)

    @inline
    def _advance_kept(self, address: int) -> int:
        return self._make(positions.get_move(address, 0))

    @inline
    def _make(self, move: Any) -> int:
        positions.rule_for_move(self._begin("play"), "play", move)
        self.size = positions.repack(self._game(), self.size)
        return positions.as_player(self._game().player, NOBODY)

    @inline
    def _give_turn(self, child: Self) -> int:
        self._copy_to(child)
        return positions.as_player(child._game().player, NOBODY) if child._holds("hint_null_move") else NOBODY

    @inline
    def _payoff(self, player: int) -> float:
        answer = positions.as_float(positions.rule(self._begin("payoff"), "payoff", player))
        self.size = positions.repack(self._game(), self.size)
        return answer

    @inline
    def _evaluate(self, player: int) -> float:
        method = LEARNED_VALUE if hasattr(self._game(), LEARNED_VALUE) else "evaluate"
        answer = positions.as_float(positions.rule(self._begin("evaluate"), method, player))
        self.size = positions.repack(self._game(), self.size)
        return answer

    @inline
    def _bounds(self, player: int) -> tuple[float, float]:
        low, high = positions.rule(self._begin("hint_bounds"), "hint_bounds", player)
        self.size = positions.repack(self._game(), self.size)
        return positions.as_float(low), positions.as_float(high)

    @inline
    def _number(self, hint: str) -> float:
        answer = positions.as_float(positions.rule(self._begin(hint), hint))
        self.size = positions.repack(self._game(), self.size)
        return answer

    @inline
    def _rate(self, hint: str, move: int) -> float:
        listed = self._move(move)
        answer = positions.as_float(positions.rule_for_move(self._begin(hint), hint, listed))
        self.size = positions.repack(self._game(), self.size)
        return answer

    @inline
    def _holds(self, hint: str) -> bool:
        answer = bool(positions.rule(self._begin(hint), hint))
        self.size = positions.repack(self._game(), self.size)
        return answer

    @inline
    def packed_size(self) -> int:
        return positions.record_size(self.size)

    @inline
    def pack(self, address: int) -> None:
        move_bytes(address, self._record(), self.packed_size())

    @inline
    def unpack(self, number: int, address: int, size: int, player: int) -> None:
        self.player, self.size = player, size
        move_bytes(self._record(), address, self.packed_size())

    @inline
    def save(self, address: int) -> None:
        saved = view(Node, address)
        saved.player, saved.size = self.player, self.size
        self.pack(address + NODE_SIZE)

    @inline
    def load(self, address: int) -> None:
        saved = view(Node, address)
        self.unpack(0, address + NODE_SIZE, saved.size, saved.player)

    @inline
    def is_observed(self) -> bool:
        return hasattr(self._game(), FEATURES)

    def observe(self, address: int) -> None:
        for index, amount in positions.rule(self._begin(FEATURES), FEATURES):
            view(Amounts, address)[index] = amount
        self.size = positions.repack(self._game(), self.size)

    def action(self, move: int) -> int:
        column: int = positions.rule(self._game(), ACTION, self._move(move))
        return column

    @inline
    def _key(self) -> int:
        if self.has("hint_key"):
            key = positions.digest(positions.rule(self._begin("hint_key"), "hint_key"), absorb)
            self.size = positions.repack(self._game(), self.size)
            return key
        return self._whole_key()

    @inline
    def _whole_key(self) -> int:
        if not positions.equal_positions_have_equal_bytes():
            return positions.digest(self._game(), absorb)
        record, key = self._record(), 0
        for index in range(positions.record_size(self.size) >> 3):
            key = absorb(key, record[index])
        return key

    @inline
    def move_code(self, move: int) -> int:
        return positions.digest(self._move(move), absorb)
