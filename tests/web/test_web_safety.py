import asyncio
import contextlib
import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from web_helpers import refusal, view

from outplay.web import limits

pytestmark = pytest.mark.usefixtures("as_python")
SERVE = [sys.executable, "-m", "outplay", "serve"]


def connected(address):
    return socket.create_connection(("127.0.0.1", int(address.rpartition(":")[2])), timeout=60)


def test_the_page_is_served_with_a_strict_policy(client):
    answer = client.get("/")
    assert "Outplay" in answer.text
    assert answer.headers["content-security-policy"].startswith("default-src 'self';")
    for path in ("/docs", "/redoc", "/openapi.json", "/static/%2e%2e/app.py"):
        assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1234"}, 200),
        ({"Host": "[::1]:1234", "Origin": "http://[::1]:1234"}, 200),
        ({"Host": "other.example"}, 403),
        ({"Host": "localhost.other.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1234", "Origin": "http://localhost:4321"}, 403),
    ],
)
def test_host_and_origin_are_checked(client, headers, status):
    assert client.post("/api/position", json={"game": "pig"}, headers=headers).status_code == status


def test_a_shared_server_wants_its_token_and_one_of_its_names():
    import httpx

    from outplay.web.app import create_app

    async def statuses():
        transport = httpx.ASGITransport(create_app(names=["Games.example"], token="secret"))
        async with httpx.AsyncClient(transport=transport, base_url="http://192.0.2.1") as in_process:
            paths = ["/", "/api/games", "/?token=wrong", "/?token=secret", "/", "/api/games"]
            answers = [await in_process.get(path) for path in paths]
            for host in ("games.example", "other.example"):
                answers.append(await in_process.get("/", headers={"Host": host}))
            return [answer.status_code for answer in answers]

    assert asyncio.run(statuses()) == [403, 403, 403, 303, 200, 200, 200, 403]


def test_a_request_cannot_name_a_file(client, tmp_path):
    (path := tmp_path / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for name in (str(path), "connect4:width=20", "outplay.games.pig"):
        assert "there is no game" in refusal(client, "position", 404, game=name)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ({"game": "connect4", "parameters": {"width": 13}}, "width goes from 4 to 12"),
        ({"game": "connect4", "parameters": {"width": 6.5}}, "width goes from 4 to 12"),
        ({"game": "go", "parameters": {"komi": "nan"}}, "in steps of 0.5"),
        ({"game": "hex", "parameters": {"sise": 5}}, "Did you mean 'size'"),
        ({"game": "matches", "parameters": {"count": 10**9}}, "are set when the server starts"),
        ({"game": "kalah", "start": "999999,1,1,1,1,1,0/1,1,1,1,1,1,0/0"}, "limit of 240 seeds"),
        ({"game": "pig", "moves": ["hold"] * 2001}, "limit of 2,000 moves"),
        ({"game": "tree", "start": str([1] * 10_000)}, "limit of 20,000 characters"),
        ({"game": "tree", "start": f"[{'1,' * 5001}]"}, "limit of 5,000 legal moves"),
    ],
)
def test_caps_are_refused_in_words(client, body, words):
    assert words in refusal(client, "position", **body)


def test_time_and_request_size_are_capped(client):
    assert "from 0 to 30 seconds" in refusal(client, "think", game="pig", seconds=31)
    assert "limit of 2 MB" in refusal(client, "load", 413, game="pig", text="x" * (1 << 21))
    without_length = client.post("/api/load", content=iter([b" " * (1 << 19)] * 5))
    assert without_length.status_code == 413


def test_looping_rules_hold_nobody_up_and_are_ended(client, address, app, wait_for):
    question = json.dumps({"game": "looping", "moves": ["2"]})
    head = "POST /api/position HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with contextlib.ExitStack() as stack:
        for _ in range(4):
            asker = stack.enter_context(connected(address))
            asker.sendall(f"{head}Content-Length: {len(question)}\r\n\r\n{question}".encode())
        wait_for(lambda: app.state.rules.running == 4)
        assert view(client, "looping", "1")["board"]["text"] == "||||||"
    wait_for(lambda: app.state.rules.running == 0)


@pytest.mark.parametrize(
    "sent", [b"", b"GET / HT", b"POST /api/load HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n"]
)
def test_an_idle_connection_is_closed(address, monkeypatch, sent):
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0.1)
    with connected(address) as idler, contextlib.suppress(ConnectionResetError):
        idler.sendall(sent)
        assert idler.makefile("rb").read()[:12] in (b"", b"HTTP/1.1 408")


def test_leaving_stops_the_search(client, app, monkeypatch, wait_for):
    monkeypatch.setattr(limits, "SEARCH_SECONDS", 10**6)
    with client.stream("POST", "/api/think", json={"game": "connect4", "seconds": 10**6}) as answer:
        lines = answer.iter_lines()
        assert any('"thinking"' in line for line in lines)
        assert app.state.searches.running == 1
    wait_for(lambda: app.state.searches.running == 0)


def test_a_lane_queues_then_refuses_and_ends_what_overruns(app, monkeypatch):
    from outplay.web import positions
    from outplay.web.desk import Job
    from outplay.web.lanes import Lane

    monkeypatch.setattr(limits, "WAITING", 1)

    async def crowd():
        lane = Lane(app.state.menu, 1, 0.3)
        job = Job(positions.view, positions.Place(game="looping", moves=["2"]), None)
        return await asyncio.gather(*(lane.run(job, 9, print) for _ in range(3)), return_exceptions=True)

    too_slow, queued, turned_away = asyncio.run(crowd())
    assert too_slow.refusal == queued.refusal == ("there was no answer within the limit of 0.3 seconds", 503)
    assert "busy" in str(turned_away)


def test_a_port_in_use_and_a_missing_file_are_errors(address):
    cases = {
        "is in use": ["--port", address.rpartition(":")[2]],
        "cannot read": ["missing.py", "--port", "0"],
    }
    for words, arguments in cases.items():
        ended = subprocess.run([*SERVE, *arguments], capture_output=True, text=True, timeout=120)
        assert (ended.returncode, words in ended.stderr) == (2, True)


def test_a_missing_extra_says_how_to_install_it(monkeypatch):
    from outplay import OutplayError
    from outplay.cli.serving import serve

    monkeypatch.setitem(sys.modules, "uvicorn", None)
    with pytest.raises(OutplayError, match=r'pip install "\.\[web\]"'):
        serve()


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_the_command_prints_its_address_and_ends_at_ctrl_c_in_mid_search():
    httpx = pytest.importorskip("httpx")
    own = f"{Path(__file__).with_name('page_games.py')}:Matches:count=3"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*SERVE, own, "--port", "0"], **pipes) as server:
        try:
            [address] = re.findall(r"http://127\.0\.0\.1:\d+", server.stdout.readline())
            with httpx.Client(base_url=address, timeout=200, trust_env=False) as client:
                assert client.get("/api/games").json()[0]["title"] == "Matches (count=3)"
                with client.stream("POST", "/api/think", json={"game": "connect4", "seconds": 30}) as answer:
                    lines = answer.iter_lines()
                    assert any('"thinking"' in line for line in lines)
                    server.send_signal(signal.SIGINT)
                    assert server.wait(20) == 0
            assert "Traceback" not in server.stderr.read()
        finally:
            server.kill()
