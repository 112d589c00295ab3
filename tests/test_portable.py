"""The syntax that PGN and PDN share."""

import io
import itertools

import pytest

from outplay.formats import portable
from outplay.formats.portable import Annotated


def scanned(text):
    return list(portable.scan(io.StringIO(text)))


def words(game):
    return " ".join(word.text for word in game.words)


def test_only_the_main_line_is_kept():
    (game,) = scanned(
        '% an escape line (\n[Event "A \\"B\\" \\\\"] [Site "say "hi""]\n[Round 3]\n\n'
        "1.e4! {a (comment;\n[Not a tag]} 1... e5?! $14 (1... c5 {)} (1... e6 1-0) 2. c3) ; 2. d4 {\n"
        "2. Nf3, 2. ... Nc6 !? 1\u20130 {after}\n"
    )
    assert game.tags == {"Event": 'A "B" \\', "Site": 'say "hi"', "Round": "3"}
    assert game.words[0].comment == "a (comment;\n[Not a tag] "
    assert [word[:2] for word in game.words] == [("e4", 5), ("e5", 6), ("Nf3", 7), ("Nc6", 7)]
    assert (game.number, game.line, game.result, game.fault, game.tag("ROUND")) == (1, 2, "1-0", None, "3")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[A "1"]\n1. a1 b1\n[A "2"]\n1. c1', ["a1 b1", "c1"]),
        ('[A "1"] a1 0-1[A "2"] c1 *', ["a1", "c1"]),
        ('[A "1"]\n[B "1"]\n\n[B "2"]\n\n[C "2"]\n\nc1\n\nd1', ["", "c1 d1"]),
        ("1. a1 b1\n\n2. a2\n1. c1 * d1 1-0 1-0", ["a1 b1 a2", "c1", "d1"]),
        ("a1 b1\nc1\n\nd1\n", ["a1 b1 c1", "d1"]),
        ('My games\n[A "1"]\na1 *\n\ufeff[A "2"]\nb1 *\n\x1a', ["a1", "b1"]),
        ("", []),
    ],
)
def test_where_games_end(text, expected):
    assert [words(game) for game in scanned(text)] == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a1 {oops b1 *", "comment that starts on line 2 is never closed"),
        ("a1 (oops b1 *", "variation that starts on line 2 is never closed"),
        ("a1 ) b1 *", "closes nothing"),
        ('[B "oops\na1 *', "cannot read the tag"),
        ("a1 " * (portable.MOST_WORDS + 1), "limit of 20,000 moves"),
    ],
    ids=["comment", "variation", "bracket", "tag", "length"],
)
def test_a_fault_spoils_one_game(text, reason):
    bad, good = scanned(f'[A "1"]\n{text}\n\n[A "2"]\nc1 *')
    assert reason in bad.fault
    assert (good.number, good.fault, words(good)) == (2, None, "c1")


def test_a_file_that_is_one_long_line():
    games = scanned('[A "x y"] 1. a1 {c c} b1 (c1) 1-0 ' * 5000 + "{" + "long " * 40_000 + "} d1")
    assert [(game.tags, words(game)) for game in games] == [({"A": "x y"}, "a1 b1")] * 5000 + [({}, "d1")]


def test_a_game_is_given_before_the_file_ends():
    file = io.StringIO("1. a1 *\n" * 100)
    assert len(list(itertools.islice(portable.scan(file), 2))) == 2
    assert len(file.readlines()) == 98


def test_writing():
    moves = ["a1", Annotated("b1", 2, "bad {very}", ["c1", "d1"]), "e1", "f1"]
    text = portable.write({"Event": 'say\n"hi" \\'}, moves, "1-0", ply=3)
    assert text.endswith("\n\n2... a1 3. b1 $2 {bad very} (3. c1 d1) 3... e1 4. f1 1-0\n")
    (game,) = scanned(text)
    assert (game.tags, words(game)) == ({"Event": 'say "hi" \\'}, "a1 b1 e1 f1")
    assert max(map(len, portable.write({}, ["a1"] * 200).splitlines())) <= portable.LINE_WIDTH


@pytest.mark.parametrize("tag", ['[A "x\\"] y"]', '[A\n"x\\"] y"]', '[\nA\n\n  "x\\"] y"\n]'])
def test_a_tag_may_hold_a_bracket_and_span_lines(tag):
    (game,) = scanned(f'{tag} [B "C:\\"] [C "z"]\n\na1 *')
    assert (game.tags, game.fault) == ({"A": 'x"] y', "B": "C:\\", "C": "z"}, None)
    assert game.words[0].line == tag.count("\n") + 3


def test_a_tag_without_its_bracket_is_a_fault_wherever_it_stands():
    first, last = scanned('[A "1"\n[B "1"]\na1 *\n[A "2"\n')
    assert "cannot read the tag" in first.fault
    assert (first.tags, words(first)) == ({"B": "1"}, "a1")
    assert "cannot read the tag" in last.fault


def test_a_paragraph_of_a_comment_may_start_with_a_bracket():
    (game,) = scanned('[A "1"]\na1 {one\n\n[see game 5] two} b1 *')
    assert (words(game), game.fault) == ("a1 b1", None)


def test_an_asterisk_needs_no_space_before_the_next_game():
    assert [words(game) for game in scanned("1. a1 *1. b1 *")] == ["a1", "b1"]
