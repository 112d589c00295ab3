"""A node with the game's rules compiled in. Its position is a flat record after it, or else in `journal`."""

from collections.abc import Iterator
from typing import Any, Self

from outplay.compiler.intrinsics import leaves, positions
from outplay.compiler.intrinsics.primitives import (
    address_of,
    apart,
    inline,
    low_word,
    machine,
    move_bytes,
    view,
)
from outplay.compiler.library.draws import BARRED, DEALING, LISTING
from outplay.compiler.types.structs import Buffer, RawWord
from outplay.rules import journal
from outplay.rules.hashing import absorb
from outplay.rules.hints import LISTS, SWITCHES
from outplay.rules.node import NODE_SIZE, Node
from outplay.rules.walk import (
    ACTION,
    FEATURES,
    LARGEST_KEPT_MOVE,
    NAMED,
    NOBODY,
    QUESTIONS,
    Source,
    TooManyMoves,
    Walk,
)

__kernel__ = True

Words = Buffer[RawWord]
_LISTS = ("moves", *LISTS)


class NativeNode(Node):
    @inline
    def _record(self) -> Words:
        return view(Words, self, NODE_SIZE)

    @inline
    def _game(self) -> Any:
        return positions.game_at(journal.mark_of(self).game if positions.is_journalled() else self._record())

    @inline
    def _move(self, move: int) -> Any:
        return positions.get_move(machine(Walk).moves, self.first + move)

    @inline
    def _begin(self, question: str, listing: bool = False) -> Any:
        """Only `listing` the moves afresh may reuse the part of the arena that holds this node's."""
        machine(Walk).asking = address_of(self) + QUESTIONS.index(question)
        if positions.draws():
            is_dealing = question in ("play", "hint_redeal")
            machine(Walk).drawing = DEALING if is_dealing else LISTING if question in _LISTS else BARRED
        if positions.is_journalled():
            journal.return_to(self)
        if positions.uses_arena():
            positions.reset_arena(self.arena_start if listing else self.arena_kept)
        if positions.is_journalled():
            journal.begin_call()
        return self._game()

    @inline
    def _end(self) -> None:
        if positions.is_journalled():
            journal.end_call(self)

    @inline
    def open(self) -> None:
        if positions.is_journalled() and journal.mark_of(self).game == 0:
            journal.unpack(self, machine(Walk).journal_start)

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
            if first + count == positions.most_moves():
                raise TooManyMoves
            positions.put_move(stack, first + count, move)
            count += 1
        positions.moves_have_effects()
        if positions.moves_use_arena():
            self.arena_kept = positions.arena_top()
        self._end()
        return count

    @inline
    def suggest(self, luck: int) -> None:
        game = self._begin("hint_playout_move", listing=True)
        move = positions.rule(game, "hint_playout_move", positions.natural(luck))
        positions.put_move(machine(Walk).moves, self.first, move)
        if positions.moves_use_arena():
            self.arena_kept = positions.arena_top()
        self.count = 1
        self._end()

    @inline
    def _count_moves(self) -> int:
        """With nothing else in the loop, LLVM counts the bits of a bitboard at once."""
        if positions.moves_have_effects():
            return self._generate(Source.LEGAL)
        game, count = self._begin("moves", listing=True), 0
        for _ in positions.listed(game, positions.rule(game, "moves")):
            count += 1
        if count > positions.most_moves():
            raise TooManyMoves
        self._end()
        return count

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
        if positions.is_journalled():
            journal.descend(self, child)
        else:
            positions.copy_record(child._record(), self._record(), positions.record_size())

    @inline
    def again(self, child: Self) -> Self:
        if positions.is_journalled() and machine(Walk).live != child.ply:
            self._replay(child.step)
        return child

    @apart
    def _replay(self, move: int) -> None:
        self.after(move)

    @inline
    def _play(self, move: int, child: Self) -> int:
        self._copy_to(child)
        return child._make(self._move(move))

    @inline
    def _advance(self, move: int) -> int:
        positions.note_playing_in_place()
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
        return self._finish_change()

    @inline
    def _redeal(self, player: int) -> int:
        positions.rule(self._begin("hint_redeal"), "hint_redeal", positions.seat(player))
        return self._finish_change()

    @inline
    def may_draw(self) -> bool:
        return positions.draws()

    @apart
    def view(self, player: int) -> int:
        code = leaves.code(
            positions.rule(self._begin("hint_view"), "hint_view", positions.seat(player)), True
        )
        self._end()
        return code

    @inline
    def move_name(self, move: int) -> int:
        if positions.moves_use_arena():
            self._begin("hint_view")
        return leaves.code(self._move(move), True)

    @inline
    def _finish_change(self) -> int:
        """Gives the mover."""
        player = positions.as_player(self._game().player, NOBODY)
        self._end()
        if positions.has_heap() and journal.is_bloated(self):
            journal.compact(self)
        return player

    @inline
    def _give_turn(self, child: Self) -> int:
        self._copy_to(child)
        if not positions.rule(child._begin("hint_null_move"), "hint_null_move"):
            return NOBODY
        player = positions.as_player(child._game().player, NOBODY)
        child._end()
        return player

    @inline
    def _payoff(self, player: int) -> float:
        answer = positions.as_float(positions.rule(self._begin("payoff"), "payoff", player))
        self._end()
        return answer

    @inline
    def _evaluate(self, player: int) -> float:
        answer = positions.as_float(positions.rule(self._begin("evaluate"), "evaluate", player))
        self._end()
        return answer

    @inline
    def _bounds(self, player: int) -> tuple[float, float]:
        low, high = positions.rule(self._begin("hint_bounds"), "hint_bounds", player)
        self._end()
        return positions.as_float(low), positions.as_float(high)

    @inline
    def _number(self, hint: str) -> float:
        answer = positions.as_float(positions.rule(self._begin(hint), hint))
        self._end()
        return answer

    @inline
    def _rate(self, hint: str, move: int) -> float:
        listed = self._move(move)
        answer = positions.as_float(positions.rule_for_move(self._begin(hint), hint, listed))
        self._end()
        return answer

    @inline
    def _holds(self, hint: str) -> bool:
        answer = bool(positions.rule(self._begin(hint), hint))
        self._end()
        return answer

    @inline
    def pack(self) -> tuple[int, int]:
        if positions.is_journalled():
            return journal.pack(self)
        return address_of(self._record()), positions.record_size()

    @inline
    def unpack(self, number: int, address: int, player: int) -> None:
        self.player = player
        if positions.is_journalled():
            journal.unpack(self, address)
        else:
            move_bytes(self._record(), address, positions.record_size())

    @inline
    def save(self, address: int) -> None:
        packed, size = self.pack()
        positions.require_room(size)
        view(Node, address).player = self.player
        move_bytes(address + NODE_SIZE, packed, size)

    @inline
    def load(self, address: int) -> None:
        self.unpack(0, address + NODE_SIZE, view(Node, address).player)

    @inline
    def is_named(self) -> bool:
        return hasattr(self._game(), NAMED)

    @inline
    def is_observed(self) -> bool:
        if self.is_named():
            return False
        return hasattr(self._game(), FEATURES) or (self.has("hint_bitboards") and machine(Walk).network != 0)

    def leaves(self) -> Iterator[tuple[int, int]]:
        if hasattr(self._game(), FEATURES):
            yield from positions.rule(self._begin(FEATURES), FEATURES)
        else:
            for place, board in enumerate(positions.rule(self._begin("hint_bitboards"), "hint_bitboards")):
                yield place, low_word(board)
        self._end()

    @inline
    def lasting_code(self, move: int) -> int:
        if not hasattr(self._game(), ACTION):
            return 0
        code: int = positions.rule(self._begin(FEATURES), ACTION, self._move(move))
        self._end()
        return code

    @inline
    def _key(self) -> int:
        if self.has("hint_key"):
            key = positions.digest(positions.rule(self._begin("hint_key"), "hint_key"), absorb)
            self._end()
            return key
        return self._whole_key()

    @inline
    def _whole_key(self) -> int:
        positions.note_keyed()
        game, key = self._begin("moves") if positions.is_journalled() else self._game(), 0
        if positions.tallies_record():
            key = machine(Walk).tally if positions.is_journalled() else positions.record_tally(game)
        else:
            record, words = positions.seen_record(game)
            for index in range(words):
                key = absorb(key, record[index])
        if positions.has_heap() or positions.tallies_record():
            key += positions.key_of_objects(game)
            self._end()
        return key

    @inline
    def keep_key(self) -> None:
        if positions.is_journalled():
            journal.mark_of(self).key = self.key()

    @inline
    def kept_key(self) -> int:
        return journal.mark_of(self).key if positions.is_journalled() else self.key()

    @inline
    def move_code(self, move: int) -> int:
        return positions.move_digest(self._move(move), absorb)
