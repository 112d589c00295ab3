"""A trace for the terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from outplay.explaining.account import Account, RootLine
from outplay.explaining.visits import LOWER, UPPER, Visit, walk
from outplay.explaining.words import ALPHA, BETA, Words, is_null_window, shortened
from outplay.game import CHANCE

MOST_MOVES = 40
LONGEST_LINE = 12
MOVES_NAMED = 6
IN_ASCII = str.maketrans(
    {ALPHA: "alpha", BETA: "beta", "∞": "inf", "≥": ">=", "≤": "<=", "→": "->", "…": "..."}
    | dict(zip("├└│─", "+`|-", strict=True))
)


def report(account: Account) -> str:
    parts = [
        [account.headline],
        _moves(account),
        list(tree(account.words, account.root)),
        [*_key(account), *account.notes()],
    ]
    return "\n\n".join("\n".join(part) for part in parts if part)


def table(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = (
        (cell.rjust(widths[at]) if at in right else cell.ljust(widths[at]) for at, cell in enumerate(row))
        for row in rows
    )
    return ["  ".join(row).rstrip() for row in cells]


def move_rows(account: Account, most: int) -> list[list[str]]:
    """A header, and a row for each of the first moves and the best."""
    words = account.words
    value = "Mean" if words.is_sampled else "Value"
    whose = f"{value} for {words.name(words.viewpoint)}" if words.has_sides else f"{value}s"
    shown = [each for place, each in enumerate(account.moves) if place < most or each.visit.is_best]
    rows = [["Move", whose, "Visits" if words.is_sampled else "Nodes", "Line"]]
    rows += [_move_row(words, each) for each in shown]
    if more := len(account.moves) + account.moves_left_out - len(shown):
        rows.append([f"{more:,} more", "", "", ""])
    return rows


def _move_row(words: Words, each: RootLine) -> list[str]:
    visit = each.visit
    value = words.skip(visit) if visit.skipped else words.value(visit) or "unfinished"
    remark = " (a bound)" if visit.bound in (LOWER, UPPER) else " (proven)" * (visit.ending == "proven")
    line = [*map(shortened, each.line[:LONGEST_LINE]), *["…"] * (len(each.line) > LONGEST_LINE)]
    return [words.label(visit) + " *" * visit.is_best, value + remark, f"{each.nodes:,}", " ".join(line)]


def _moves(account: Account) -> list[str]:
    return table(move_rows(account, MOST_MOVES), right=[2]) if account.moves else []


def tree(words: Words, root: Visit) -> Iterator[str]:
    visits = list(walk(root))
    width = max(len(f"{visit.order or ''}") for visit, _, _ in visits)
    margins = {root: ""}
    for visit, parent, _ in visits:
        branch = ""
        if parent is not None:
            is_last = visit is parent.children[-1]
            branch = margins[parent] + ("└─ " if is_last else "├─ ")
            margins[visit] = margins[parent] + ("   " if is_last else "│  ")
        order = f"{visit.order or '':>{width}}  " if width else ""
        yield order + branch + _described(words, visit, parent)


def _described(words: Words, visit: Visit, parent: Visit | None) -> str:
    label = "root" if parent is None else words.label(visit) if visit.count == 1 else _listed(visit)
    parts = [": ".join(filter(None, [label, words.value(visit)])) + " *" * visit.is_principal]
    if words.role(visit) != "leaf":
        turn = "chance" if visit.player == CHANCE else f"{words.name(visit.player)} to move"
        parts.append(", ".join(filter(None, [turn, _window(words, visit)])))
    if notes := [words.skip(visit)] * bool(visit.skipped) + words.notes(visit):
        parts.append(f"({', '.join(notes)})")
    return "  ".join(parts)


def _listed(visit: Visit) -> str:
    more = f" and {visit.count - MOVES_NAMED:,} more" * (visit.count > MOVES_NAMED)
    return " ".join(map(shortened, visit.moves[:MOVES_NAMED])) + more


def _window(words: Words, visit: Visit) -> str:
    first, last = words.narrowed(visit, None), words.narrowed(visit, visit.score)
    if first is None or last is None or is_null_window(visit):
        return words.window(visit, None)
    ends = (
        f"{name} {words.score(start)}" + f"→{words.score(end)}" * (start != end)
        for name, start, end in zip((ALPHA, BETA), first, last, strict=True)
    )
    return ", ".join(ends)


def _key(account: Account) -> list[str]:
    words = account.words
    if not account.root.children:
        return []
    whose = f"for {words.name(words.viewpoint)}" if words.has_sides else "each player's"
    if words.is_blank:
        return [f"Values are {whose}."]
    if words.is_sampled:
        return [f"Values are {whose}: the mean of the simulations, unless proven. * marks the best line."]
    has_bounds = any(visit.bound in (LOWER, UPPER) for visit, _, _ in walk(account.root))
    key = f"The first column is the order of visits. Values are {whose}, and * marks the best line."
    return [key + " ≤ and ≥ mark bounds." * has_bounds]
