"""Puts a review's verdicts into a transcript, beside all that its author wrote."""

from __future__ import annotations

import re

from outplay.core import notation
from outplay.formats.players import tag_names
from outplay.formats.protocol import format_of
from outplay.formats.replaying import Replay
from outplay.formats.transcripts import Entry, Variation
from outplay.formats.verdicts import Verdict

SIGNATURE = "Outplay"
VARIATION_PLIES = 8
_GLYPHS = {"inaccuracy": 6, "mistake": 2, "blunder": 4}
_VERDICT = r"(?:(?P<judgement>Inaccuracy|Mistake|Blunder)(?:: it [a-z ]+)?\. (?P<best>\S+) was best\.)"


class Annotator:
    def __init__(self, replay: Replay) -> None:
        self._replay, self._format = replay, format_of(replay.first)
        transcript, sides = replay.transcript, "|".join(map(re.escape, tag_names(replay.first)))
        value = rf"\[%eval [^\]]*\]|[-+](?:\d+\.\d\d|inf)|Drawn\.|(?:{sides}) wins\."
        self._earlier = re.compile(rf"\s*(?:{value})?\s*{_VERDICT}?(?:\s+|$)".replace(" ", r"\s+"))
        self._was_reviewed = SIGNATURE in (transcript.tag("Annotator"), transcript.tag("Reviewer"))
        if not self._was_reviewed:
            transcript.tags["Annotator" if transcript.tag("Annotator") is None else "Reviewer"] = SIGNATURE

    def add(self, entry: Entry, verdict: Verdict) -> None:
        if self._was_reviewed:
            self._take_out_the_earlier(entry)
        words = [self._replay.spelling.sides_in(self._format.value_text(verdict))]
        if verdict.judgement is not None:
            game, reason = verdict.position, f": it {verdict.reason}" if verdict.reason else ""
            best = self._replay.spelling.spell(*notation.copy_for(game, verdict.best[0]))
            words.append(f"{verdict.judgement.capitalize()}{reason}. {best} was best.")
            line = notation.spelt(game, verdict.best[:VARIATION_PLIES])
            entry.variations.append(Variation([Entry(move=word) for word in line]))
            entry.variations[-1].entries[0].position = entry.position
            entry.glyphs.append(_GLYPHS[verdict.judgement])
        if comment := " ".join(words).strip():
            entry.comments.insert(0, comment)

    def _take_out_the_earlier(self, entry: Entry) -> None:
        """What it wrote comes first among the comments, and last among the glyphs and the variations."""
        if (
            not entry.comments
            or (found := self._earlier.match(entry.comments[0])) is None
            or not found[0].strip()
        ):
            return
        entry.comments[:1] = filter(None, [entry.comments[0][found.end() :]])
        if found["judgement"] is None:
            return
        if entry.glyphs[-1:] == [_GLYPHS[found["judgement"].lower()]]:
            entry.glyphs.pop()
        for variation in reversed(entry.variations):
            line = variation.entries
            is_bare = not any(each.comments or each.glyphs or each.variations for each in line)
            if is_bare and 0 < len(line) <= VARIATION_PLIES and line[0].word == found["best"]:
                entry.variations.remove(variation)
                break
