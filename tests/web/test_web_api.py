import base64
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from web_helpers import loaded, messages, moves_of, refusal, saved, view

import outplay
from outplay.formats import records
from outplay.games import BUILT_IN

pytestmark = pytest.mark.usefixtures("as_python")

OPEN_GAMES = [name for name in BUILT_IN if name not in ("hearts", "leduc")]


def random_words(game, plies, seed=0):
    dice, words = random.Random(seed), []
    while len(words) < plies and (moves := list(game.moves())):
        move = dice.choice(moves)
        words.append(game.format_move(move))
        game.play(move)
    return words


def marks(shown):
    return {name: mark for row in shown["board"]["rows"] for name, mark in row if mark}


def test_own_games_come_before_all_the_built_in_ones(client):
    keys = [game["key"] for game in client.get("/api/games").json()]
    assert keys == ["matches", "pawns", "faulty", "hostile", "looping", "dealt", *BUILT_IN]


@pytest.mark.parametrize("name", OPEN_GAMES)
def test_the_legal_moves_are_the_games_own(client, name):
    game = outplay.load(name)
    words = random_words(game, 1 if name == "tree" else 4)
    shown = view(client, name, *words)
    assert shown["board"]["kind"] == name
    assert [legal["move"] for legal in shown["legal"]] == [game.format_move(move) for move in game.moves()]
    assert (shown["player"], shown["last"]["move"]) == (game.player, words[-1])


def test_pieces_stand_on_the_cells_that_the_moves_name(client):
    assert marks(view(client, "tictactoe", "2", "7")) == {"2": "X", "7": "O"}
    assert marks(view(client, "go", "J2", "A9")) == {"J2": "X", "A9": "O"}
    assert marks(view(client, "hex", "c1", "swap", parameters={"swap": 1})) == {"a3": "O"}
    assert marks(view(client, "othello", "f5")) == {"d4": "O", "e4": "X", "d5": "X", "e5": "X", "f5": "X"}
    assert marks(view(client, "checkers", start="B:WK32,18:B1")) == {"1": "b", "18": "w", "32": "W"}
    assert marks(view(client, "chess", start="k7/8/8/8/8/8/7P/7K w")) == {"a8": "k", "h2": "P", "h1": "K"}
    assert view(client, "connect4", "2", "2")["board"]["rows"][-2][1] == ["2", "O"]


def test_draws_by_rule_end_the_game(client):
    shuffle = ["Nf3", "Nf6", "Ng1", "Ng8"]
    assert view(client, "chess", *shuffle)["ending"] is None
    shown = view(client, "chess", *shuffle * 2)
    assert (shown["ending"]["reason"], shown["ending"]["is_draw"]) == ("repetition", True)
    assert view(client, "chess", start="k7/8/8/8/8/8/8/7K w")["ending"]["reason"] == "rule"
    assert messages(client, "tictactoe", *"14253")[-1] == {"error": "the game is over"}


@pytest.mark.parametrize(
    ("name", "start", "moves", "last", "ending"),
    [
        ("kalah", "", "3", "sowed pit 3 and earned another turn", None),
        ("kalah", "1,0,0,0,0,2,14/0,0,0,0,14,1,16/0", "1", "sowed pit 1 and captured 15 seeds", None),
        ("kalah", "0,0,0,0,0,1,15/9,8,0,0,0,0,15/0", "6", "sowed pit 6", "32 seeds to 16"),
        ("connect4", "", "4 4 5 5 6 6 7", None, "Four in a row"),
        ("chess", "k7/8/1Q6/8/8/8/8/7K w - - 0 1", "h1h2", None, "Stalemate"),
        ("pig", "", "roll 4 roll 1", "The die shows 1, which loses the pot of 4", None),
        (
            "go",
            "komi=0.5 3x3",
            "B2 pass pass",
            "passed",
            "Black has 9 points, and White 0 with komi 0.5: B+8.5",
        ),
        ("go", "komi=0 3x3", "B2 A1 A2 pass B1", "played B1 and captured 1 stone", None),
    ],
)
def test_a_game_says_what_happened(client, name, start, moves, last, ending):
    shown = view(client, name, *moves.split(), start=start)
    assert (shown["last"]["words"], shown["ending"] and shown["ending"]["words"]) == (last, ending)


def test_the_cells_that_won_are_named(client):
    assert view(client, "connect4", *"4455667")["ending"]["cells"] == [[5, 3], [5, 4], [5, 5], [5, 6]]
    ending = view(client, "hex", "b1", "a1", "b2", "a2", "a3", parameters={"size": 3})["ending"]
    assert (ending["words"], ending["cells"]) == ("Top and bottom are joined", [[0, 1], [1, 1], [2, 0]])


def test_a_move_is_judged_as_a_review_would(client):
    answer = client.post("/api/judge", json={"game": "tictactoe", "moves": ["1", "5", "2"], "move": "9"})
    assert (answer.json()["verdict"]["judgement"], answer.json()["verdict"]["best"]) == ("blunder", "3")


def test_a_large_tree_is_drawn_from_the_movers_node(client):
    tree = str([[list(range(8))] * 8] * 8)
    shown = view(client, "tree", "3", start=tree)
    assert [node["label"] for node in shown["board"]["nodes"]] == ["3", *"12345678"]
    assert all(legal["clicks"] for legal in shown["legal"])
    assert not any(legal["clicks"] for legal in view(client, "tree", start=str(list(range(50))))["legal"])


def test_findings_come_while_the_engine_thinks(client):
    with client.stream("POST", "/api/think", json={"game": "connect4", "seconds": 30}) as answer:
        assert any('"thinking"' in line and '"line": ["' in line for line in answer.iter_lines())


def test_twenty_clients_each_get_their_own_answer(client):
    def solve(number):
        leaves = [[-number - 1, 50], [number, number + 1], [-1, 99]]
        return messages(client, "tree", start=str(leaves[number % 3 :] + leaves[: number % 3]), seconds=30)[
            -1
        ]

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(solve, range(20)))
    assert [(answer["move"], answer["values"][0]) for answer in answers] == [
        ("213"[number % 3], number) for number in range(20)
    ]


@pytest.mark.parametrize("name", [*OPEN_GAMES, "pawns"])
def test_a_saved_game_loads_with_its_moves(client, name):
    words = ["2,0-1,0"] if name == "pawns" else random_words(outplay.load(name), 1 if name == "tree" else 6)
    files = saved(client, name, words)
    assert "1/2" not in files["record"]
    for upload in (
        {"text": files["record"]},
        {"file": base64.b64encode(files["record"].encode("utf-16")).decode()},
    ):
        assert moves_of(loaded(client, name, **upload)) == words
    position = loaded(client, name, text=files["position"])
    again = view(client, name, *moves_of(position), start=position["first"])
    assert again["board"] == view(client, name, *words)["board"]


@pytest.mark.parametrize(
    ("name", "parameters", "move"),
    [
        ("kalah", {"seeds": 6}, "1"),
        ("connect4", {"width": 9}, "9"),
        ("hex", {"size": 4, "swap": 1}, "a1"),
        ("othello", {"size": 6}, "e4"),
        ("go", {"size": 7, "komi": 3.5}, "D4"),
        ("pig", {"target": 20}, "roll"),
    ],
)
def test_a_saved_game_keeps_its_settings(client, name, parameters, move):
    game = loaded(client, name, text=saved(client, name, [move], parameters=parameters)["record"])
    assert parameters.items() <= game["parameters"].items()
    again = view(client, name, *moves_of(game), start=game["first"], parameters=game["parameters"])
    assert again["board"] == view(client, name, move, parameters=parameters)["board"]


ANNOTATED = {
    "chess": [
        '{Before} [Event "E"]', '[Date "1999.01.02"]', '[White "Ann"]', '[Result "0-1"]', '[Own "x"]',
        "{First} 1. e4 $1 {Best} (1. d4 d5 (1... Nf6 {Indian})", "2. c4)", "(1. Qh8 {illegal})",
        "1... --", "2. Nf3 0-1", "{After}",
    ],
    "checkers": ['[Black "Ann"]', '[Result "1-0"]', "1. 11-15 {Usual} (1. 9-14 22-18)", "23-19 $2 1-0"],
    "go": ["(;", "PB[Ann]", "RE[W+R]", "XX[own]",
           ";B[dd]", "C[a \\] b]", "TR[aa]", "(;W[cc]", ";W[ee]", "(;AB[ab]"],
}  # fmt: skip


@pytest.mark.parametrize("name", ANNOTATED)
def test_what_is_loaded_is_saved_again(client, name):
    text = "\n".join(ANNOTATED[name]).replace("(;AB[ab]", ")(;AB[ab]))")
    game = loaded(client, name, text=text)
    record = client.post("/api/save", json=game).json()["record"]
    squeezed = "".join(record.split())
    assert [part for part in ANNOTATED[name] if "".join(part.split()) not in squeezed] == []
    assert (game["is_concluded"], loaded(client, name, text=record)["nodes"]) == (True, game["nodes"])


@pytest.mark.parametrize(
    ("name", "start", "moves", "result"),
    [
        ("chess", "k7/8/1K6/8/8/8/8/7R w - - 0 1", ["h1h8"], "1-0"),
        ("checkers", "W:W18:B14", ["18x9"], "0-1"),
        ("go", "komi=0.5 3x3", ["B2", "pass", "pass"], "B+8.5"),
    ],
)
def test_a_record_keeps_its_start_and_result(client, tmp_path, name, start, moves, result):
    files = saved(client, name, moves, start)
    (path := tmp_path / files["name"]).write_text(files["record"])
    [record] = records.read(str(path), outplay.load(name))
    assert record.tags["Result"] == result
    game = loaded(client, name, text=files["record"])
    again = view(client, name, *moves_of(game), start=game["first"], parameters=game["parameters"])
    assert (moves_of(game), again["board"]) == (moves, view(client, name, *moves, start=start)["board"])


def test_a_file_of_several_games_is_listed(client):
    text = '[White "A"]\n[Black "B"]\n[Result "1-0"]\n\n1. e4 1-0\n\n[Event "b"]\n\n1. d4 d5 *\n'
    games = loaded(client, "chess", text=text)["games"]
    assert [(game["title"], game["about"], game["result"]) for game in games] == [
        ("A v B", "", "1-0"),
        ("Game 2", "b", ""),
    ]
    assert moves_of(loaded(client, "chess", text=games[1]["text"])) == ["d2d4", "d7d5"]


def test_an_upload_is_replayed_only_up_to_the_limit(client):
    longest = "roll 1 " * 1000
    assert len(loaded(client, "pig", text=longest)["nodes"]) == 2000
    for text in (f"{longest}roll", longest * 50):
        assert "longer than the limit" in refusal(client, "load", game="pig", text=text)


def test_bad_input_is_refused_in_words(client):
    assert refusal(client, "position", game="tictactoe", moves=["5", "5"]).startswith(
        "move 2: '5' is illegal"
    )
    assert "'9' is illegal" in refusal(client, "load", game="connect4", text="449")
    assert refusal(client, "load", game="go", text=" ") == "there is nothing to load"
    packed = base64.b64encode(b"PK\x03\x04").decode()
    assert refusal(client, "load", game="chess", file=packed).startswith("the file is compressed")
    assert refusal(client, "position", game="chess", moves="e4").startswith("moves: ")
    assert refusal(client, "think", game="chess", level=11).startswith("level: ")


def test_a_games_exception_comes_with_its_place(client):
    for words in (
        refusal(client, "position", game="faulty", moves=["2"]),
        messages(client, "faulty")[-1]["error"],
    ):
        assert "page_games.py, line" in words
        assert "in play: ZeroDivisionError" in words


def test_a_random_start_goes_with_its_seed_and_its_record(client):
    first, again, other = (view(client, "dealt", seed=seed)["board"] for seed in (1, 1, 2))
    assert first == again != other
    game = loaded(client, "dealt", seed=2, text=saved(client, "dealt", ["1"], seed=1)["record"])
    assert view(client, "dealt", seed=game["seed"])["board"] == first


def test_a_start_that_no_seed_brings_back_is_kept_whole(tmp_path):
    from outplay.web.menu import Menu

    (path := tmp_path / "deal.py").write_text(
        "import os, outplay.games.tictactoe\nclass Chess(outplay.games.tictactoe.TicTacToe):\n"
        "    def __init__(self):\n        super().__init__()\n        self.deal = list(os.urandom(9))\n"
    )
    offer = Menu([str(path)]).offer("my-chess")
    game, deal = offer.make({}, 1)
    assert offer.make({}, 2, deal)[0].deal == game.deal != offer.make({}, 2)[0].deal


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        (3, "must give rows"),
        ([[("X", 1, 2)]], "write a mark or"),
        ([["."] * 60] * 60, "limit of 2,500 cells"),
    ],
)
def test_a_bad_grid_is_explained(rows, fault):
    from outplay.presenting import boards

    class Drawn(type(outplay.load("tictactoe"))):
        def hint_grid(self):
            return rows

    with pytest.raises(outplay.OutplayError, match=fault):
        boards.picture_of(Drawn())
