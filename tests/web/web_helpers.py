import json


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
