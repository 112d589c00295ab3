import base64
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from web_helpers import messages, refusal, view

import outplay
from outplay.formats import records
from outplay.games import BUILT_IN

pytestmark = pytest.mark.usefixtures("as_python")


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
    assert keys == ["matches", "pawns", "faulty", "hostile", *BUILT_IN]


@pytest.mark.parametrize("name", BUILT_IN)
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
    assert (shown["ending"]["reason"], shown["ending"]["is_draw"], shown["legal"]) == ("repetition", True, [])
    assert view(client, "chess", start="k7/8/8/8/8/8/8/7K w")["ending"]["reason"] == "rule"
    assert messages(client, "chess", *shuffle * 2)[-1] == {"error": "the game is over"}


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


@pytest.mark.parametrize("name", [*BUILT_IN, "pawns"])
def test_a_saved_game_loads_with_its_moves(client, name):
    words = ["2,0-1,0"] if name == "pawns" else random_words(outplay.load(name), 1 if name == "tree" else 6)
    saved = client.post("/api/save", json={"game": name, "moves": words}).json()
    assert "1/2" not in saved["record"]
    for upload in (
        {"text": saved["record"]},
        {"file": base64.b64encode(saved["record"].encode("utf-16")).decode()},
    ):
        loaded = client.post("/api/load", json={"game": name, **upload}).json()
        assert [step["move"] for step in loaded["steps"]] == words
    loaded = client.post("/api/load", json={"game": name, "text": saved["position"]}).json()
    again = view(client, name, *(step["move"] for step in loaded["steps"]), start=loaded["start"])
    assert again["board"] == view(client, name, *words)["board"]


@pytest.mark.parametrize(
    ("name", "start", "moves", "result"),
    [
        ("chess", "k7/8/1K6/8/8/8/8/7R w - - 0 1", ["h1h8"], "1-0"),
        ("checkers", "W:W18:B14", ["18x9"], "0-1"),
        ("go", "komi=0.5 3x3", ["B2", "pass", "pass"], "B+8.5"),
    ],
)
def test_a_record_keeps_its_start_and_result(client, tmp_path, name, start, moves, result):
    saved = client.post("/api/save", json={"game": name, "start": start, "moves": moves}).json()
    (path := tmp_path / saved["name"]).write_text(saved["record"])
    [record] = records.read(str(path), outplay.load(name))
    assert record.tags["Result"] == result
    loaded = client.post("/api/load", json={"game": name, "text": saved["record"]}).json()
    assert (loaded["start"], [step["move"] for step in loaded["steps"]]) == (start, moves)


def test_one_of_several_records_can_be_chosen(client):
    text = '[Event "a"]\n\n1. e4 *\n\n[Event "b"]\n\n1. d4 d5 *\n'
    loaded = [
        client.post("/api/load", json={"game": "chess", "text": text, "number": n}).json() for n in (1, 2)
    ]
    assert [([step["label"] for step in each["steps"]], each["has_more"]) for each in loaded] == [
        (["e4"], True),
        (["d4", "d5"], False),
    ]
    assert refusal(client, "load", game="chess", text=text, number=3) == "the last record is number 2"


def test_an_upload_is_replayed_only_up_to_the_limit(client):
    longest = "roll 1 " * 1000
    assert len(client.post("/api/load", json={"game": "pig", "text": longest}).json()["steps"]) == 2000
    for text in (f"{longest}roll nonsense", f"{longest * 50}nonsense"):
        assert "longer than the limit of 2,000 moves" in refusal(client, "load", game="pig", text=text)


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


def test_an_own_game_keeps_its_start_until_its_file_is_edited(tmp_path):
    from outplay.web.menu import Menu

    source = "import outplay, random\nclass Chess(outplay.games.tictactoe.TicTacToe):\n"
    source += (
        "    def __init__(self):\n        super().__init__()\n        self.deal = {} + random.random()\n"
    )
    (path := tmp_path / "deal.py").write_text("import outplay.games.tictactoe\n" + source.format(0))
    offer = Menu([str(path)]).offer("my-chess")
    assert offer.make({}).deal == offer.make({}).deal < 1
    path.write_text("import outplay.games.tictactoe\n" + source.format(10))
    assert offer.make({}).deal >= 10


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
