"""What a kernel can tell a recorded search about a node: how it ended, or why it left moves out."""

GOES_ON, FINISHED, DRAWN, ESTIMATED, TABLE, BOUNDS, CUT, FAR_AHEAD, TWO_CUTS, LATE, FUTILE, PROBED = range(12)

NAMES = (
    None,
    "finished",
    "drawn",
    "estimate",
    "table",
    "bounds",
    "cut",
    "far_ahead",
    "two_cuts",
    "late",
    "futile",
    "probed",
)
