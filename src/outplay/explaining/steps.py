"""Tells a recorded search one step at a time. It only reads the trace: nothing is searched here."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from outplay.core.notation import counted
from outplay.explaining.account import Account
from outplay.explaining.visits import EXACT, LOWER, UPPER, Visit, walk
from outplay.explaining.words import ALPHA, BETA, is_null_window, shortened
from outplay.game import CHANCE

MOVES_NAMED = 4
_LEAVES = {
    "finished": "a leaf worth {}",
    "drawn": "a draw by rule, worth {}",
    "estimate": "the depth limit, where the estimate is {}",
    "table": "a position that the table already knows to be worth {}",
    "bounds": "a position whose bounds show it to be worth {}",
    "far_ahead": "a position so far outside the window that it is taken as {}",
}
_PURPOSES = {
    "again": "The quick look was too promising to trust, so the move is searched again.",
    "reduced": "It comes late in the order, so it is searched less deeply.",
    "extended": "It is forcing, so it is searched more deeply.",
    "quiescence": "This is past the depth, where only noisy moves are followed.",
    "null_move": "If even giving the turn away is good enough, the real moves need no search.",
    "trial": "This is a shallow trial, to see whether any move rivals the favourite.",
}
_SKIPS = {
    "late": "The best moves have been tried, so {} pruned as late.",
    "futile": "{} pruned as futile: too far behind to reach the window.",
    "far_ahead": "The position is far outside the window, so {} pruned.",
    "two_cuts": "Two moves would each give a cut, so {} pruned.",
    "impossible": "{} impossible, with probability 0.",
    "probed": "A probe tries only one reply, so {} left for now.",
    "stopped": "A limit stopped the search, so {} never reached.",
}


class Change(NamedTuple):
    node: int
    state: str
    value: str
    window: str


@dataclass
class Step:
    node: int
    text: str
    changes: list[Change] = field(default_factory=list)


def steps(account: Account) -> list[Step]:
    """The first step sets every node as it is before the search. A Monte Carlo tree has no steps."""
    return [] if account.words.is_sampled or account.words.is_blank else _Teller(account).tell()


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


class _Teller:
    def __init__(self, account: Account) -> None:
        self._account, self._words = account, account.words
        self._places = {visit: place for place, (visit, _, _) in enumerate(walk(account.root))}
        self._best: dict[Visit, Visit] = {}
        self._steps: list[Step] = []

    def tell(self) -> list[Step]:
        root = self._account.root
        waiting = [
            Change(place, "waiting", self._written(visit), "") for visit, place in self._places.items()
        ]
        self._steps = [Step(0, "The search has not begun. Step forward to follow it.", waiting)]
        stack: list[tuple[Visit, Visit | None, bool]] = [(root, None, False)]
        while stack:
            visit, parent, is_leaving = stack.pop()
            if parent is not None and visit.skipped:
                group = [visit]
                while stack[-1][1] is parent and stack[-1][0].skipped == visit.skipped:
                    group.append(stack.pop()[0])
                self._skip(group, parent)
            elif is_leaving or all(child.skipped for child in visit.children):
                self._leave(visit, parent)
            else:
                self._enter(visit, parent)
                stack += [
                    (visit, parent, True),
                    *((child, visit, False) for child in reversed(visit.children)),
                ]
        return self._steps

    def _written(self, visit: Visit) -> str:
        """A written tree's leaves can be read before the search gets to them."""
        return self._words.value(visit) if self._account.is_written and visit.ending == "finished" else ""

    def _change(self, visit: Visit, state: str, shown: Visit | None) -> Change:
        """`shown` has the value: the node itself once it is done, and before that its best child."""
        words, is_inner = self._words, self._words.role(visit) != "leaf"
        value = "" if shown is None else words.value(shown)
        if shown is not None and shown is not visit and shown.score is not None and words.has_sides:
            is_proven = shown.bound != (UPPER if visit.player == words.viewpoint else LOWER)
            sign = "≥ " if visit.player == words.viewpoint else "≤ "
            value = sign + words.score(shown.score) if is_proven else ""
        window = words.window(visit, None if shown is None else shown.score) * is_inner
        return Change(self._places[visit], state, value, window)

    def _arrival(self, visit: Visit) -> str:
        if "null_move" in visit.purposes:
            return "Giving the turn away leads to"
        odds = "" if visit.probability is None else f", with probability {visit.probability:.3g},"
        return f"Move {shortened(visit.move or '')}{odds} leads to"

    def _enter(self, visit: Visit, parent: Visit | None) -> None:
        words = self._words
        kind = "a chance node" if visit.player == CHANCE else f"a node where {words.name(visit.player)} moves"
        text = f"The search starts at {kind}" if parent is None else f"{self._arrival(visit)} {kind}"
        if visit.alpha is None or visit.beta is None:
            text += "."
        elif is_null_window(visit):
            text += f". Its null window asks only which side of {words.score(visit.alpha)} the value is on."
        else:
            text += f", with {ALPHA} = {words.score(visit.alpha)} and {BETA} = {words.score(visit.beta)}."
        sentences = [text, *(_PURPOSES[purpose] for purpose in visit.purposes)]
        self._steps.append(
            Step(self._places[visit], " ".join(sentences), [self._change(visit, "open", None)])
        )

    def _leave(self, visit: Visit, parent: Visit | None) -> None:
        changes = [self._change(visit, "done", visit)]
        if all(child.skipped for child in visit.children):
            sentences = [self._unopened(visit, parent), *(_PURPOSES[purpose] for purpose in visit.purposes)]
            changes += self._struck_out(visit.children)
        else:
            sentences = [self._verdict(visit)]
        if self._account.result.algorithm == "negamax" and self._words.role(visit) == "min" and visit.score:
            name = self._words.name(visit.player)
            sentences.append(
                f"Negamax holds this as {self._words.score(-visit.score)}, its value for {name}."
            )
        if parent is None:
            best = next(visit.best_line(), None)
            sentences += [] if best is None else [f"The best move is {shortened(best.move or '')}."]
        else:
            sentences.append(self._effect(visit, parent))
            changes.append(self._change(parent, "open", self._best.get(parent)))
        self._steps.append(Step(self._places[visit], " ".join(filter(None, sentences)), changes))

    def _worth(self, visit: Visit) -> str:
        return (
            self._words.value(visit).replace("≥", "at least").replace("≤", "at most") or "an unknown amount"
        )

    def _unopened(self, visit: Visit, parent: Visit | None) -> str:
        what = _LEAVES.get(visit.ending or "", "a position worth {}").format(self._worth(visit))
        if visit.size > 1:
            what = f"a subtree of {counted(visit.size, 'node')}, not shown here, worth {self._worth(visit)}"
        return f"The root is {what}." if parent is None else f"{self._arrival(visit)} {what}."

    def _verdict(self, visit: Visit) -> str:
        if visit.ending == "stopped":
            return "A limit stopped the search before this node was finished."
        if visit.player == CHANCE and visit.bound == EXACT:
            return f"Weighing each value by its probability, this chance node is worth {self._worth(visit)}."
        subject = "the root" if visit is self._account.root else f"this {self._words.name(visit.player)} node"
        remark = "" if visit.bound == EXACT else ": only a bound, but all that is needed"
        return _sentence(f"{subject} is worth {self._worth(visit)}{remark}.")

    def _effect(self, visit: Visit, parent: Visit) -> str:
        """What the child's value does to its parent."""
        words, name, earlier = self._words, self._words.name(parent.player), self._best.get(parent)
        is_aside = bool({"trial", "null_move"}.intersection(visit.purposes))
        if parent.player == CHANCE or parent.ending == "probed" or visit.score is None or is_aside:
            return ""
        if not visit.improves:
            following = parent.children[parent.children.index(visit) + 1 :][:1]
            if following and "again" in following[0].purposes:
                return f"That may be better for {name}, which needs a closer look."
            kept = f" than {words.value(earlier)}" if earlier and earlier.bound == EXACT else ""
            return f"That is no better for {name}{kept}."
        self._best[parent] = visit
        before = words.narrowed(parent, None if earlier is None else earlier.score)
        if before == words.narrowed(parent, visit.score):
            return f"That is the best so far for {name}" + (
                "." if before is None else ", but the window stays."
            )
        end = f"{ALPHA} rises" if parent.player == words.viewpoint else f"{BETA} falls"
        return f"That is the best so far for {name}, so {end} to {words.score(visit.score)}."

    def _skip(self, group: list[Visit], parent: Visit) -> None:
        names = [shortened(name) for visit in group for name in visit.moves or [visit.move or ""]][
            :MOVES_NAMED
        ]
        count = sum(visit.count for visit in group)
        names += [f"{count - len(names):,} more"] * (count > len(names))
        moves = f"move {names[0]} is" if count == 1 else f"moves {', '.join(names[:-1])} and {names[-1]} are"
        reason = group[0].skipped or ""
        text = (
            self._cut(parent, moves)
            if reason == "cut"
            else _SKIPS.get(reason, "{} not needed.").format(moves)
        )
        self._steps.append(Step(self._places[parent], _sentence(text), self._struck_out(group)))

    def _cut(self, parent: Visit, moves: str) -> str:
        words, best = self._words, self._best.get(parent)
        ends = words.narrowed(parent, None if best is None else best.score)
        if parent.player == CHANCE:
            return f"No result of the other moves could bring the average inside the window, so {moves} cut."
        if ends is None or best is None or is_null_window(parent):
            return f"That answers the question that the window asked, so {moves} cut."
        alpha, beta = map(words.score, ends)
        rival, sure = (
            (words.viewpoint, alpha) if parent.player != words.viewpoint else (1 - words.viewpoint, beta)
        )
        name = words.name(rival) if len(words.names) == 2 or rival == words.viewpoint else "the opposition"
        why = f"{name} is already sure of {sure} elsewhere, and gains nothing by coming here"
        sign = ">" if words.conventions.strict else "≥"
        return f"Now {ALPHA} = {alpha} {sign} {BETA} = {beta}: {why}. So {moves} cut."

    def _struck_out(self, group: list[Visit]) -> list[Change]:
        below = (visit for top in group for visit, _, _ in walk(top))
        return [Change(self._places[visit], "skipped", self._words.value(visit), "") for visit in below]
