"""Turns the labels in a tree into text that is safe to print, and into words that can be typed as moves."""

import re
from collections import Counter

_UNUSUAL = re.compile(r"[^\n -~]")


def printable(text: str) -> str:
    """Keeps line breaks, but no other control character."""

    def replacement(match: re.Match[str]) -> str:
        return match[0] if match[0].isprintable() else " " if match[0].isspace() else "?"

    return _UNUSUAL.sub(replacement, text)


def word_for(label: str) -> str:
    # In a list of moves, a leading # starts a comment and a trailing comma or semicolon is punctuation.
    return re.sub(r"^#|[,;]$", "_", "_".join(printable(label).split()))


def distinct_words(labels: list[str]) -> list[str]:
    """A different word for each move: its label, its number if it has none, or both if the label repeats."""
    if not any(labels):
        return [str(number) for number in range(1, len(labels) + 1)]
    words = [word_for(label) or str(number) for number, label in enumerate(labels, 1)]
    uses = Counter(words)
    for index, word in enumerate(words):
        if uses[word] > 1:
            while words[index] in uses:
                words[index] += f"@{index + 1}"
    return words
