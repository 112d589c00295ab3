"""How a careful beginner plays: duck if you can, and shed what is dangerous."""

from outplay.games.hearts.cards import HEARTS, QUEEN_OF_SPADES, SPADES, highest, lowest, nth, suit_of
from outplay.games.luck import below, scrambled

HIGH_SPADES = SPADES & -QUEEN_OF_SPADES
CARELESS_ONE_IN = 12


def to_pass(hand: int, luck: int) -> int:
    return highest(hand & HIGH_SPADES or hand & _any_suit(hand, luck))


def to_lead(legal: int, luck: int) -> int:
    safe = legal & ~HIGH_SPADES or legal
    return lowest(safe & _any_suit(safe, luck))


def to_follow(legal: int, best: int, is_cheap: bool, luck: int) -> int:
    """`best` is winning so far. A trick `is_cheap` if it has no points, and is unlikely to get any."""
    if not legal & suit_of(best):
        return highest(legal & QUEEN_OF_SPADES or legal & HIGH_SPADES or legal & HEARTS or _any(legal, luck))
    ducks, safe = legal & (1 << (best & 63)) - 1, legal & ~QUEEN_OF_SPADES or legal
    if ducks & QUEEN_OF_SPADES:
        return highest(QUEEN_OF_SPADES)
    return highest(safe) if is_cheap else highest(ducks) if ducks else lowest(safe)


def is_careless(luck: int) -> bool:
    return below(CARELESS_ONE_IN, scrambled(luck)) == 0


def any_card(cards: int, luck: int) -> int:
    return nth(cards, below(cards.bit_count(), luck))


def _any_suit(cards: int, luck: int) -> int:
    return suit_of(any_card(cards, luck))


def _any(cards: int, luck: int) -> int:
    return cards & _any_suit(cards, luck)
