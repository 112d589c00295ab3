"""Where only Python knows the answer, compiled code is refused or gives up. It never gives another."""

import copy
import enum
import functools
import itertools
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pytest
from cases.subtleties import Piece, Tagged, grid, steps
from differential import Compiled, Everything, small_inputs

from outplay.compiler.types.problems import Guess, Unsupported


class Placed(Piece):
    def __hash__(self):
        return self.cell


class Never:
    __hash__ = object.__hash__

    def __eq__(self, other):
        return False


@dataclass(frozen=True)
class Hashed:
    number: int
    salt: int = field(compare=False, hash=True)


@dataclass(frozen=True)
class Hand:
    rank: int

    def __lt__(self, other):
        return (other.rank - self.rank) % 3 == 1


class Counted:
    def __init__(self):
        self.calls = 0

    def __eq__(self, other):
        self.calls += 1
        return False

    def __str__(self):
        self.calls += 1
        return str(self.calls)


class Roll(enum.Enum):
    ONE = 1

    @enum.property
    def face(self):
        return next(FACES)


class Shelf:
    @functools.cached_property
    def books(self):
        return [0]


COUNTED, SHELF, FACES = Counted(), Shelf(), iter(range(1000))
PLACES = {Placed(1, cell): cell for cell in range(1, 5)}


@functools.cache
def halved(number, divisor):
    return number // divisor


@functools.cache
def kind_of(piece):
    return piece.kind


@functools.cache
def cell_of(counted):
    return counted.cell


@functools.cache
def countdown(number):
    return (step for step in range(number))


class Token:
    def __init__(self, cell):
        self.cell = cell


class Lengthened(NamedTuple):
    first: int
    second: int

    def __iter__(self):
        return iter([self.first] * 3)


class Resetting(Token):
    def __getstate__(self):
        return {"cell": 0}


class Shifting(Token):
    def __deepcopy__(self, memo):
        return Shifting(self.cell + 1)


def writes_through_a_ravel_that_copies(a, b, xs):
    turned = grid(a).T + b
    turned.ravel()[0] = 100
    return turned.tolist()


def finds_an_object_that_is_unequal_to_itself(a, b, xs):
    odd = Never()
    return odd in [odd]


def rekeys_a_dict_in_a_loop(a, b, xs):
    cells = {5: 1, 2: 2, 3: 3}
    for cell in cells:
        if cell == a:
            cells[cells.pop(cell) + 10] = 0
        elif cell == 3 and b > 0:
            break
    return cells


def changes_a_list_under_groupby(a, b, xs):
    runs = []
    for label, run in itertools.groupby(xs):
        xs[-1] = label
        runs.append(len(list(run)))
    return runs


def changes_what_groupby_is_fed(a, b, xs):
    for label, _ in itertools.groupby(x // 2 for x in xs):
        xs[-1] = label


def copies_an_array_beside_a_view_of_it(a, b, xs):
    first, second = copy.deepcopy([(whole := grid(a)), whole[:]])
    first[0] = b
    return second.tolist()


def deep_sum(items, depth, then=None):
    if then is not None:
        then.append(1)
    return deep_sum(items, depth - 1) if depth > 0 else sum(items)


def changes_a_list_before_a_recursive_function_resumes_its_generator(a, b, xs):
    lazy = (len(xs) for _ in range(3))
    first = next(lazy)
    xs.append(a)
    return first + deep_sum(lazy, 2)


def changes_a_list_in_the_recursive_function_that_has_its_generator(a, b, xs):
    return deep_sum((len(xs) for _ in range(3)), b, xs)


def changes_a_key(a, b, xs):
    piece = Piece(a, 0)
    pieces = {piece}
    piece.kind = b
    return piece in pieces


def counts_its_comparisons(a, b, xs):
    counted = Counted()
    return [counted].count(counted), counted.calls


def changes_a_cached_list(a, b, xs):
    steps(a)[0][0] = 50
    return steps(a)[0][0]


def changes_what_a_cached_function_read(a, b, xs):
    token = Token(a)
    before = cell_of(token)
    token.cell += 1
    return before, cell_of(token)


def changes_a_cached_property_of_a_constant(a, b, xs):
    SHELF.books.append(a)
    return len(SHELF.books)


def assigns_after_choosing_a_generator(a, b, xs):
    scale = 1
    parts = (x * scale for x in xs) if a > 0 else (x + scale for x in xs)
    scale = 10
    return sum(parts)


def assigns_between_two_steps(a, b, xs):
    scale = 1
    parts = (x * scale for x in range(4))
    first = next(parts)
    scale = 10
    return first, next(parts)


def writes_between_two_steps(a, b, xs):
    cells = [a, b]
    parts = (cells[place] for place in range(2))
    first = next(parts)
    cells[1] = 10
    return first, next(parts)


def writes_at_the_end_of_each_turn(a, b, xs):
    cells, seen = [a, b, 0], 0
    parts = (cells[place] for place in range(3))
    for place in range(1, 3):
        seen += next(parts)
        cells[place] = 10
    return seen


def chains_generators_in_a_loop(a, b, xs):
    parts = iter(xs)
    for step in range(3):
        parts = (x + step for x in parts)
    return list(parts)


def never_asks_a_generator_that_writes(a, b, xs):
    parts = (xs.pop() for _ in xs[:1]) if a > 0 else (x for x in range(2))
    return len(xs) if b > 0 else sum(parts)


def assigns_what_a_recursive_generator_reads(a, b, xs):
    def walk(depth):
        yield depth + total
        if depth:
            yield from walk(depth - 1)

    total = 0
    for found in walk(3):
        total += found
    return total


GIVEN_UP = [
    (changes_a_list_under_groupby, "groupby"),
    (lambda a, b, xs: np.array(xs).dtype == np.int64, "empty list"),
    (rekeys_a_dict_in_a_loop, "changes in a loop"),
    (writes_through_a_ravel_that_copies, "row by row"),
    (lambda a, b, xs: np.array([0.5 if a > 0 else 1, b])[1], "dtype"),
    (lambda a, b, xs: (grid(a * a) ** 0.3).tolist(), "power"),
    (lambda a, b, xs: [math.nan, a / 2].count(math.nan), "NaN"),
    (lambda a, b, xs: (a, math.nan) == (a, math.nan), "NaN"),
    (lambda a, b, xs: {math.nan: a}.get(math.nan), "NaN"),
    (lambda a, b, xs: sorted([2.0, math.nan, a / 2, 0.0, b / 2]), "NaN"),
    (finds_an_object_that_is_unequal_to_itself, "unequal to itself"),
    (lambda a, b, xs: len({Placed(1, a), Placed(1, b)}), "different hashes"),
    (lambda a, b, xs: PLACES.get(Placed(1, a)), "different hashes"),
    (lambda a, b, xs: Placed(1, a) in {Placed(1, 0), Placed(2, 1)}, "different hashes"),
    (lambda a, b, xs: len({Hashed(1, a), Hashed(1, b)}), "different hashes"),
    (lambda a, b, xs: max({frozenset([x]) for x in (a, b)}), "tie"),
    (lambda a, b, xs: max(1 if x % 2 else 1.0 for x in {a, b}), "tie"),
    (lambda a, b, xs: sorted(frozenset(range(x, x + 4 - x % 3)) for x in xs), "partly ordered"),
    (lambda a, b, xs: min({Hand(x % 3) for x in xs}, default=None), "partly ordered"),
    (lambda a, b, xs: sum(key.tag for key in {Tagged(0, x) for x in set(xs)}.copy()), "equal members"),
]
REFUSED = [
    (lambda a, b, xs: list(Lengthened(a, b)), "its own items"),
    (lambda a, b, xs: copy.copy(Resetting(a)).cell, "its own way"),
    (lambda a, b, xs: copy.deepcopy([Shifting(a)])[0].cell, "__deepcopy__"),
    (lambda a, b, xs: copy.deepcopy([SHELF, a])[0] is SHELF, "constant object"),
    (changes_what_groupby_is_fed, "generator"),
    (copies_an_array_beside_a_view_of_it, "several views"),
    (lambda a, b, xs: np.array([a, "x"]).size, "array of"),
    (lambda a, b, xs: np.array([a > 0 or b]).tolist(), "an int or a bool"),
    (lambda a, b, xs: np.sqrt(np.int8(a * a)), "short float"),
    (lambda a, b, xs: (np.int64(a) == (1, 2)).any(), "NumPy number"),
    (changes_a_list_before_a_recursive_function_resumes_its_generator, "generator"),
    (changes_a_list_in_the_recursive_function_that_has_its_generator, "generator"),
    (changes_a_key, "hash of a key"),
    (counts_its_comparisons, "__eq__ changes"),
    (changes_a_cached_list, "cached function returned"),
    (changes_what_a_cached_function_read, "cached function uses"),
    (changes_a_cached_property_of_a_constant, "cached function returned"),
    (lambda a, b, xs: (halved(a, 2), halved(float(a), 2)), "as 1 does 1.0"),
    (lambda a, b, xs: (kind_of(Piece(a, 0)), kind_of(Piece(a, 1))), "as 1 does 1.0"),
    (lambda a, b, xs: list(countdown(a)), "returns a generator"),
    (lambda a, b, xs: str(COUNTED), "Counted.__str__ may change"),
    (lambda a, b, xs: Roll.ONE.face, "Roll.face may change"),
    (lambda a, b, xs: 3 in FACES, "iterator"),
    (lambda a, b, xs: hash(Token(a)), "hash"),
    (assigns_after_choosing_a_generator, "generator"),
    (assigns_between_two_steps, "generator"),
    (writes_between_two_steps, "generator"),
    (writes_at_the_end_of_each_turn, "generator"),
    (chains_generators_in_a_loop, "generator"),
    (never_asks_a_generator_that_writes, "generator"),
    (assigns_what_a_recursive_generator_reads, "generator"),
]


def named(pairs):
    return [
        pytest.param(case, why, id=f"{case.__name__}-{case.__code__.co_firstlineno}") for case, why in pairs
    ]


@functools.cache
def compiled_to_give_up():
    return Compiled([case for case, _ in GIVEN_UP])


@pytest.mark.parametrize(("case", "why"), named(GIVEN_UP))
def test_gives_up_where_it_would_differ(case, why):
    assert compiled_to_give_up().refusal(case) is None
    assert any(why in reason for reason in compiled_to_give_up().compare(case, small_inputs()))


@pytest.mark.parametrize(("case", "why"), named(REFUSED))
def test_is_refused(case, why):
    assert why in Compiled([case]).refusal(case)


def test_compiling_runs_nothing_that_changes_a_constant():
    Compiled([lambda a, b, xs: f"{COUNTED}" if a else Roll.ONE.face])
    assert (COUNTED.calls, FACES.__length_hint__()) == (0, 1000)


@pytest.mark.parametrize("options", [{"maxsize": None}, {"maxsize": 4, "typed": True}])
@pytest.mark.parametrize("keywords", [{}, {"extra": 2}])
def test_a_cache_that_is_out_of_date_is_refused(options, keywords):
    bonus = 1

    @functools.lru_cache(**options)
    def worth(cell, extra=0):
        return {cell: bonus + extra}

    def reads(a, b, xs):
        return worth(a)

    worth(3, **keywords)
    assert Compiled([reads]).refusal(reads) is None
    bonus = 2
    with pytest.raises(Unsupported, match="cache of worth"):
        Compiled([reads])


def test_a_ravel_that_may_copy_is_only_read():
    def reads(a, b, xs):
        return (grid(a).T + b).ravel().tolist()

    widened = Everything(Guess.ROW_ORDER)
    assert Compiled([reads], widened).compare(reads, small_inputs()) == set()
    writes = writes_through_a_ravel_that_copies
    assert "ravel" in Compiled([writes], widened).refusal(writes)
