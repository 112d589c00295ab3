import json
import random
import re

import pytest

import outplay
from outplay.formats.trees import shape, splitting

HEADER = 'EFG 2 R "a \\"title\\"" { "Ann" "Bob" } "two\nlines"\n'
REUSED = f"""{HEADER}p "" 1 1 "" {{ "go left" "go right" }} 1 "fee" {{ .1 .2 }}
c "" 1 "coin" {{ "H" 1/4 "T" 0.75 }} 0
t "" 2 "win" {{ 0.2, \u22120.1, }}
t "" 3 {{ 0 1/10 }}
c "" 1 0
t "" 3
t "" 2 "win"
"""


def tree(text=None):
    return outplay.load("tree", text)


def leaves(game):
    if not game.moves():
        return [tuple(game.payoff(player) for player in range(game.players))]
    found = []
    for move in game.moves():
        child = tree(game.format_position())
        child.play(child.parse_move(game.format_move(move)))
        found += leaves(child)
    return found


@pytest.mark.parametrize(
    "text",
    [
        "((3, -12), 0.5)",
        "\ufeff[\r\n  [3, \u221212,],\r\n  1/2,\r\n]\r\n",
        "# it's [a tree\n[[+3, -1.2e1], .5],  # done]",
        "{\"a\": {'b': 3, c: -12}, \u201cd\u201d: 5e-1}",
        '{"#": {"x,": 3, "x,": -12}, "": 0.5}',
    ],
)
def test_spellings(text):
    assert leaves(tree(text)) == [(3, -3), (-12, 12), (0.5, -0.5)]


def test_efg_refers_back_by_number_and_adds_exactly():
    game = tree("\ufeff" + REUSED.replace("\n", "\r\n"))
    assert leaves(game) == [(0.3, 0.1), (0.1, 0.3), (0.1, 0.3), (0.3, 0.1)]
    assert (game.zero_sum, game.draw_payoff, game.evaluate(1)) == (True, 0.2, 0.2)
    game.play(game.parse_move("go right"))
    assert (game.player, game.probability(1), game.format_move(2)) == (outplay.CHANCE, 0.25, "T")
    assert not tree(REUSED.replace("1/10", "1/9")).zero_sum
    with pytest.raises(outplay.NotationError, match="leave out minimiser_first"):
        outplay.load("tree:minimiser_first=true", REUSED)


def test_labels_become_distinct_words():
    game = tree('{"a": 1, "two words": 2, "a": 3, "": 4, "1": 5, "\\u00e9\\ud83d\\ude00": 6}')
    words = [game.format_move(move) for move in game.moves()]
    assert words == ["a@1", "two_words", "a@3", "4", "1", "\u00e9\U0001f600"]
    assert [game.parse_move(text) for text in [*words, "2", "TWO WORDS"]] == [1, 2, 3, 4, 5, 6, 2, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[1,2],\n [3 4]]", "line 2, column 5: expected ',' or the ']' that closes the node at line 2, col"),
        ("[[1,2],", "line 1, column 8: expected ',' or the ']'"),
        ("[1,2]]", "line 1, column 6: the tree is complete"),
        ("[1,,2]", "line 1, column 4: expected a number or a list"),
        ("[1,[]]", "line 1, column 4: this node has no children"),
        ("[nan]", "not 'nan'"),
        ("[1e999]", "too large"),
        ("[1/0]", "divides by zero"),
        ('{"a: 1}', "line 1, column 2: this quotation mark is never closed"),
        ("[print(1)]", "not 'print'"),
        ("[~1 2]", "the node's children"),
        ("[1, payoffs(1,2)]", "began with a lone number"),
        ("chance[1, inf]", "must be finite"),
        ('{"go": [1, chance(.5,.4)[1,2]]}', "chance node after 'go 2' add up to 0.9, not 1"),
        ("chance(2,-1)[1,2]", "chance node at the root include -1"),
        ("chance(1)[1,2]", "its children number 2"),
        ("[1,2] after 3", "'3' is illegal"),
        (HEADER + 'p "" 3 1 "" { "a" } 0', "line 3, column 6: there is no player 3"),
        (HEADER + 'p "" 1 1 "" { "a" "b" } 0 t "" 0', "for the action 'b' of the node at line 3, column 1"),
        (HEADER + 't "" 4', "outcome 4 is used before"),
        (HEADER + 't "" 1 "" { 1 }', "one payoff a player"),
        (HEADER + 'p "" 1 1 { "a" } 1 { 1 2 } t "" 1 { 1 3 }', "outcome 1 had other payoffs"),
        (HEADER + 'c "deal" 7 "" { "a" 1/3 } 0 t "" 0', "chance node 'deal' (information set 7) add up"),
        (
            HEADER + 'p "" 2 5 "blind" { "a" } 0\np "" 2 5 "blind" { "a" "b" } 0',
            "set 5 'blind' of player 2 had 1",
        ),
    ],
)
def test_errors_name_the_place_and_the_cause(text, message):
    with pytest.raises(outplay.NotationError, match=re.escape(message)):
        tree(text)


def test_damaged_text_is_read_or_refused():
    choices = random.Random(0)
    for original in (REUSED, '{"a": ~1 [2, (3,)], b: chance(1/2, .5)[-4, 5]} after b', "[payoffs(1,2)]"):
        for _ in range(500):
            at = choices.randrange(len(original))
            text = original[:at] + choices.choice(["", *'[]{}(),:"~#\\0-/ \n\0']) + original[at + 1 :]
            list(splitting.split(text))
            try:
                game = tree(text)
            except outplay.NotationError:
                continue
            assert str(tree(game.format_position())) == str(game)


def test_a_million_leaves():
    game = tree(str([list(range(1000))] * 1000))
    assert outplay.perft(game, 2) == 1_000_000
    assert str(game).endswith("`- and 990 more\n1,001,001 nodes in all, to depth 2")


def test_limits(monkeypatch):
    with pytest.raises(outplay.LimitError, match="2,000 levels"):
        tree("[" * 1_000_000)
    with pytest.raises(outplay.LimitError, match="2,000 levels"):
        tree(HEADER + 'c "" 1 { "a" 1 } 0\n' * 3000)
    with pytest.raises(outplay.LimitError, match="4,000,000 nodes"):
        tree("[" + "1," * 4_000_001 + "]")
    for limit, value in [("MAX_NODES", 20), ("MAX_PAYOFFS", 20), ("MAX_CHARACTERS", 50)]:
        with monkeypatch.context() as patch, pytest.raises(outplay.LimitError, match=str(value)):
            patch.setattr(shape, limit, value)
            tree("[" * 30 + "1" + "]" * 30)


def test_drawing():
    assert str(tree('{"left": ~4 [3, 12], "right": chance[2]}')).splitlines() == [
        "max",
        "+- left: min ~4",
        "|  +- 1: 3",
        "|  `- 2: 12",
        "`- right: chance",
        "   `- 1 (1): 2",
    ]


@pytest.mark.parametrize("text", ['{"\x1b[2J\\u001b\u202e": 1}', REUSED.replace("Ann", "\x1b\x9b\x07")])
def test_control_characters_are_not_passed_on(text):
    game = tree(text)
    assert (str(game) + game.format_move(1) + game.format_position()).replace("\n", "").isprintable()


PRETTY = json.dumps({"a]": [1, [2, 3]], "#": 4}, indent=2)


@pytest.mark.parametrize(
    "records",
    [
        ["[1,2]", "3", "  [4] after 1  # [", "{'a': 5}"],
        [PRETTY, PRETTY, "[[1,2],\n[3,4]]", "[\n[1],\n\n# note\n[2]\n]"],
        ["[[1,2],[3,4]", "[5,6]", "[7]]", "[8]"],
        ["[[1,2],", "[5,6]", "[7,8]"],
        ["[[1,2],", PRETTY, PRETTY[:-2], PRETTY],
        ["[1,", REUSED.strip(), REUSED.strip()],
    ],
)
def test_records(records):
    text, expected = "# trees\n\n", []
    for record in records:
        expected.append((text.count("\n") + 1, record))
        text += record + "\n"
    assert list(splitting.split("\ufeff" + text.replace("\n", "\r\n"))) == expected


@pytest.mark.parametrize(("count", "chance"), [(3, "0.333333"), (6, "0.166667"), (7, "0.142857")])
def test_probabilities_may_be_rounded_to_six_places(count, chance):
    actions, ends = f'"" {chance} ' * count, 't "" 0 ' * count
    game = tree(f'{HEADER}c "" 1 "" {{ {actions}}} 0 {ends}')
    assert [game.probability(move) for move in game.moves()] == pytest.approx([1 / count] * count, abs=1e-12)


def test_only_a_real_header_starts_another_efg_game():
    commented = 'EFG 2 R "5\\" board" { "Ann" } "The format is\nEFG 2 as Gambit has it"\nt "" 0'
    unclosed = 'EFG 2 R "title { "Ann" }\nt "" 0'
    found = list(splitting.split(f"{commented}\n{unclosed}\n{commented}"))
    assert found == [(1, commented), (4, unclosed), (6, commented)]
    assert not list(tree(commented).moves())
