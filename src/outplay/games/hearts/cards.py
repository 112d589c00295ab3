"""A card is 13 times its suit plus its rank, and a set of cards has a bit for each."""

import random
from collections.abc import Iterator

RANKS, SUITS = "23456789TJQKA", "CDSH"
NAMES = tuple(rank + suit for suit in SUITS for rank in RANKS)
SUIT = (1 << 13) - 1
SPADES, HEARTS = SUIT << 26, SUIT << 39
PACK = (1 << 52) - 1
TWO_OF_CLUBS, QUEEN_OF_SPADES = 1, 1 << 36
PENALTIES = HEARTS | QUEEN_OF_SPADES
ALL_POINTS = 26


def lowest(cards: int) -> int:
    return (cards & -cards).bit_length() - 1


def highest(cards: int) -> int:
    return cards.bit_length() - 1


def each(cards: int) -> Iterator[int]:
    while cards:
        yield lowest(cards)
        cards &= cards - 1


def nth(cards: int, number: int) -> int:
    for _ in range(number):
        cards &= cards - 1
    return lowest(cards)


def suit_of(card: int) -> int:
    """All of its cards."""
    return SUIT << (card // 13 & 3) * 13


def only(card: int) -> int:
    return 1 << (card & 63) & PACK


def points_in(cards: int) -> int:
    return (cards & HEARTS).bit_count() + (13 if cards & QUEEN_OF_SPADES else 0)


def some(cards: int, count: int) -> int:
    """So many of them, at random. A coin is tossed for each, which settles about half of them."""
    chosen = 0
    while count:
        heads = cards & (random.getrandbits(26) << 26 | random.getrandbits(26))
        if heads.bit_count() <= count:
            chosen, cards, count = chosen | heads, cards ^ heads, count - heads.bit_count()
        else:
            cards = heads
    return chosen


def shared_out(
    cards: int, counts: tuple[int, int, int], barred: tuple[int, int, int]
) -> tuple[int, int, int]:
    """Three random hands. The cards that some hand cannot hold go first, and a dead end starts again."""
    first, second, third = barred
    settled = cards & second & third, cards & first & third, cards & first & second
    free = cards & ~(first | second | third)
    while True:
        one, two, three = settled
        for card in each(cards & ~(free | one | two | three)):
            bit = only(card)
            to_one = 0 if first & bit else counts[0] - one.bit_count()
            to_two = to_one + (0 if second & bit else counts[1] - two.bit_count())
            room = to_two + (0 if third & bit else counts[2] - three.bit_count())
            place = random.randrange(max(room, 1))
            one |= bit * (place < to_one)
            two |= bit * (to_one <= place < to_two)
            three |= bit * (to_two <= place < room)
        if one | two | three | free == cards:
            one |= some(free, counts[0] - one.bit_count())
            two |= some(free & ~one, counts[1] - two.bit_count())
            return one, two, cards & ~(one | two)
