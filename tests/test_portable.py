"""The syntax that PGN and PDN share."""

import io
import itertools

import pytest

from outplay.formats import Entry, Transcript, Variation, portable, portable_text, records, transcripts


def scanned(text):
    return list(filter(records.is_game, portable.scan(io.StringIO(text))))


def words(game):
    return " ".join(entry.word for entry in game.entries)


def test_all_that_is_written_is_kept():
    (game,) = scanned(
        '% an escape line (\n[Event "A \\"B\\" \\\\"] [Site "say "hi""]\n[Round 3]\n\n'
        "1.e4! {a (comment;\n[Not a tag]} 1... e5?! $14 (1... c5 {)} (1... e6 1-0) 2. c3) ; 2. d4 {\n"
        "2. Nf3, 2. ... Nc6 !? 1\u20130 {after}\n"
    )
    assert game.tags == {"Event": 'A "B" \\', "Site": 'say "hi"', "Round": "3", "Result": "1-0"}
    assert [(entry.word, entry.line, entry.glyphs, entry.comments) for entry in game.entries] == [
        ("e4", 5, [1], ["a (comment;\n[Not a tag]"]),
        ("e5", 6, [6, 14], ["2. d4 {"]),
        ("Nf3", 7, [], []),
        ("Nc6", 7, [5], []),
    ]
    [sicilian] = game.entries[1].variations
    assert (words(sicilian), sicilian.entries[0].comments) == ("c5 c3", [")"])
    assert game.source[slice(*sicilian.entries[0].variations[0].span)] == "(1... e6 1-0)"
    assert (game.preface, game.afterword) == ("% an escape line (\n", " {after}\n")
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
        ("a1 " * (transcripts.MOST_MOVES + 1), "limit of 20,000 moves"),
    ],
    ids=["comment", "variation", "bracket", "tag", "length"],
)
def test_a_fault_spoils_one_game(text, reason):
    bad, good = scanned(f'[A "1"]\n{text}\n\n[A "2"]\nc1 *')
    assert reason in bad.fault
    assert (good.number, good.fault, words(good)) == (2, None, "c1")


def test_a_file_that_is_one_long_line():
    games = scanned('[A "x y"] 1. a1 {c c} b1 (c1) 1-0 ' * 5000 + "{" + "long " * 40_000 + "} d1")
    assert [(game.tags, words(game)) for game in games] == [
        ({"A": "x y", "Result": "1-0"}, "a1 b1")
    ] * 5000 + [({}, "d1")]


def test_a_game_is_given_before_the_file_ends():
    file = io.StringIO("1. a1 *\n" * 100)
    assert len(list(itertools.islice(portable.scan(file), 2))) == 2
    assert len(file.readlines()) == 98


def test_writing():
    other = Variation([Entry("c1"), Entry("d1")])
    moves = [Entry("a1"), Entry("b1", 0, ["bad", "{very}"], [2], [other]), Entry("e1"), Entry("f1")]
    text = portable_text.write(Transcript(moves), {"Event": 'say\n"hi" \\'}, "*", ply=3)
    assert text.endswith("\n\n2... a1 3. b1 $2 {bad} ; {very}\n(3. c1 d1) 3... e1 4. f1 *\n")
    (game,) = scanned(text)
    assert (game.tags, words(game)) == ({"Event": 'say "hi" \\'}, "a1 b1 e1 f1")
    assert game.entries[1].comments == ["bad", "{very}"]
    long = portable_text.write(Transcript([Entry("a1")] * 200), {}, "*")
    assert max(map(len, long.splitlines())) <= portable_text.LINE_WIDTH


@pytest.mark.parametrize("tag", ['[A "x\\"] y"]', '[A\n"x\\"] y"]', '[\nA\n\n  "x\\"] y"\n]'])
def test_a_tag_may_hold_a_bracket_and_span_lines(tag):
    (game,) = scanned(f'{tag} [B "C:\\"] [C "z"]\n\na1 *')
    assert (game.tags, game.fault) == ({"A": 'x"] y', "B": "C:\\", "C": "z"}, None)
    assert game.entries[0].line == tag.count("\n") + 3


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
