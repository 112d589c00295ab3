"""Random choices for `hint_playout_move`, drawn from its `luck`."""

LOW_63 = (1 << 63) - 1


def scrambled(luck: int) -> int:
    """Fresh luck, of which the high bits are the best."""
    return (luck * 6364136223846793005 + 1442695040888963407) & LOW_63


def below(count: int, luck: int) -> int:
    """A number from 0 to `count - 1`, for a count below 65,536."""
    return (luck >> 39 & 0xFFFFFF) * (count & 0xFFFF) >> 24
