import contextlib
import json
import threading


@contextlib.contextmanager
def serving(app):
    """A real server on a free port of this machine."""
    from outplay.web import server

    with server.listen("127.0.0.1", 0) as listener:
        running = server.prepare(app)
        thread = threading.Thread(target=running.run, args=([listener],), daemon=True)
        thread.start()
        yield server.address(listener).rstrip("/")
        running.should_exit = True
        thread.join()
        app.state.searches.close()
        app.state.rules.close()


def view(client, game, *moves, **more):
    answer = client.post("/api/position", json={"game": game, "moves": moves, **more})
    assert answer.status_code == 200, answer.text
    return answer.json()


def messages(client, game, *moves, **more):
    answer = client.post("/api/think", json={"game": game, "moves": moves, **more})
    return [json.loads(line) for line in answer.text.splitlines()]


def refusal(client, route, status=400, **body):
    answer = client.post(f"/api/{route}", json=body)
    assert answer.status_code == status, answer.text
    return answer.json()["error"]


def saved(client, game, moves, start="", **more):
    """A game of one line, as the page would save it."""
    nodes = [{"parent": n - 1, "move": move} for n, move in enumerate(moves)]
    body = {"game": game, "start": start, "first": start, "moves": moves, "nodes": nodes, **more}
    answer = client.post("/api/save", json=body)
    assert answer.status_code == 200, answer.text
    return answer.json()


def loaded(client, game, **upload):
    answer = client.post("/api/load", json={"game": game, **upload})
    assert answer.status_code == 200, answer.text
    return answer.json()


def moves_of(game):
    return [node["move"] for node in game["nodes"]]
