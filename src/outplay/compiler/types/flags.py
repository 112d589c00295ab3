"""What one pass finds out too late, and so leaves for the next. Some flags are about a particular thing."""

import enum


class Flag(enum.Enum):
    USES_ARENA = enum.auto()
    CONSTANTS_IDENTIFIED = enum.auto()
    """The rules ask whether two constants are one object."""
    CONSTANT_ORDER_READ = enum.auto()
    """The rules loop over a constant set."""
    MOVES_HAVE_EFFECTS = enum.auto()
    """Listing the moves changes the position."""
    DRAWS = enum.auto()
    """Some rule draws random numbers."""
    MOVE_ORDER_MATTERS = enum.auto()
    KEYED = enum.auto()
    """About a kernel, which asks for the keys of whole positions."""
    PLAYS_IN_PLACE = enum.auto()
    """About a kernel, which makes many moves on one copy of a position."""
    CHANGES_ITS_MOVE = enum.auto()
    """About a rule's name."""

    RECURSIVE = enum.auto()
    """About a function's node."""
    RETURNS_A_GENERATOR = enum.auto()
    """About a function's node."""
    HAS_EFFECT = enum.auto()
    """About a recursive function's node, and the effect."""
    RESUMED = enum.auto()
    """About a statement, which assigns a generator that is taken up more than once."""
    LOOPS_BY_CLASS = enum.auto()
    """About a call that gives a generator: each class of receiver gets its own copy of the loop over it."""
    ORDER_MATTERS = enum.auto()
    """About the site of a loop or a reduction."""
    TIES_MATTER = enum.auto()
    """About the site of a `min`, `max` or `sorted`."""

    ASSIGNED = enum.auto()
    """About the number of a usage, and one of its fields."""
    SEEN_WHILE_SORTED = enum.auto()
    """About the number of a list's usage: a sort's key looks at the list itself."""
    MAY_BE_UNTYPED = enum.auto()
    """About the number of an array's usage: some may have been made from an empty list."""
