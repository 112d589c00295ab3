"""Finds the best route when up to k roads may be closed on the way, by an adversary or by chance.

    python examples/route_planning.py
    python examples/route_planning.py roads.csv --start Alder --goal Hazel --closures 2 --risk 0.3

The driver learns that a road is closed on turning into it, and it then stays closed. Two rules keep the game
finite: the last way to the goal is never closed, and the driver goes back to a town only after a new closure.

The CSV file has a row for each two-way road, under the header `from,to,length`. The search is exact and looks
at whole routes, so it suits a few dozen roads and a small k.
"""

import argparse
import csv
import io
import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import outplay

ROADS = Path(__file__).with_name("roads.csv")
DRIVER, ADVERSARY = 0, 1
OPEN, CLOSED = -1, -2
"""The replies to the driver's choice. The driver's own moves are the numbers of roads."""


class Road(NamedTuple):
    one_end: str
    other_end: str
    length: float


class Journey(outplay.Game):
    """A drive between two towns. Chance closes roads if there is a `risk`; otherwise an adversary does."""

    hint_repetition = False

    def __init__(
        self,
        roads: Sequence[Road] = (),
        start: str = "",
        goal: str = "",
        closures: int = 1,
        risk: float | None = None,
    ) -> None:
        if closures < 0 or not 0 <= (risk or 0) <= 1:
            raise outplay.ArgumentError("closures must be 0 or more, and a risk between 0 and 1")
        roads = roads or read_roads(ROADS)
        self.names = list(dict.fromkeys(name for road in roads for name in road[:2]))
        self.ends = [(self.names.index(road.one_end), self.names.index(road.other_end)) for road in roads]
        self.lengths = [float(road.length) for road in roads]
        self.exits = [
            [road for road, ends in enumerate(self.ends) if town in ends] for town in range(len(self.names))
        ]
        self.goal = self.find_town(goal or roads[-1].other_end)
        self.closer = ADVERSARY if risk is None else outplay.CHANCE
        self.risk = float(risk or 0)

        self.town = self.find_town(start or roads[0].one_end)
        self.driven = 0.0
        self.visited = [False] * len(self.names)  # since the last closure
        self.closed = [False] * len(roads)
        self.closures_left = closures
        self.chosen = 0  # the road that the driver is turning into
        self.player = DRIVER
        if not self.leads_to_goal(self.town, self.visited, None):
            raise outplay.ArgumentError(f"no roads join {self.names[self.town]} to {self.names[self.goal]}")

    def find_town(self, name: str) -> int:
        for town, known in enumerate(self.names):
            if known.casefold() == name.casefold():
                return town
        raise outplay.ArgumentError(f"no road goes to {name!r}; the towns are {', '.join(self.names)}")

    def across(self, road: int, town: int) -> int:
        one_end, other_end = self.ends[road]
        return other_end if town == one_end else one_end

    def leads_to_goal(self, start: int, avoided_towns: list[bool], avoided_road: int | None) -> bool:
        seen, pending = avoided_towns.copy(), [start]
        while pending:
            town = pending.pop()
            if town == self.goal:
                return True
            if not seen[town]:
                seen[town] = True
                for road in self.exits[town]:
                    if not self.closed[road] and road != avoided_road:
                        pending.append(self.across(road, town))
        return False

    def moves(self) -> Iterator[int]:
        if self.player != DRIVER:
            yield OPEN
            yield CLOSED
        elif self.town != self.goal:
            behind = self.visited.copy()
            behind[self.town] = True
            for road in self.exits[self.town]:
                if not self.closed[road] and self.leads_to_goal(self.across(road, self.town), behind, None):
                    yield road

    def play(self, move: int) -> None:
        if move == CLOSED:
            self.closed[self.chosen] = True
            self.closures_left -= 1
            self.visited = [False] * len(self.visited)
            self.player = DRIVER
        elif move == OPEN:
            self.drive(self.chosen)
        elif self.closures_left > 0 and self.leads_to_goal(self.town, [False] * len(self.visited), move):
            self.chosen = move
            self.player = self.closer
        else:
            self.drive(move)

    def drive(self, road: int) -> None:
        self.visited[self.town] = True
        self.town = self.across(road, self.town)
        self.driven += self.lengths[road]
        self.player = DRIVER

    def probability(self, move: int) -> float:
        return self.risk if move == CLOSED else 1 - self.risk

    def payoff(self, player: int) -> float:
        return -self.driven if player == DRIVER else self.driven

    def evaluate(self, player: int) -> float:
        return self.payoff(player)

    def format_move(self, move: int) -> str:
        if move in (OPEN, CLOSED):
            return "open" if move == OPEN else "closed"
        towns = "-".join(self.names[town].replace(" ", "_") for town in self.ends[move])
        return towns if self.ends.count(self.ends[move]) == 1 else f"{towns}:{move + 1}"

    def __str__(self) -> str:
        return f"at {self.names[self.town]} after {self.driven:g}; closures left: {self.closures_left}"


def plan(journey: Journey) -> tuple[float, list[str]]:
    """The distance to reckon with, and the towns to drive through as long as every road is open."""
    result = outplay.solve(journey)
    distance, towns = abs(result.value), [journey.names[journey.town]]
    while journey.town != journey.goal:
        journey.play(result.move)
        if journey.player != DRIVER:
            journey.play(OPEN)
        towns.append(journey.names[journey.town])
        result = outplay.solve(journey)
    return distance, towns


# Reading the file, as spreadsheets and people save it.

HEADINGS = (
    ("from", "source", "origin", "start"),
    ("to", "target", "destination", "end"),
    ("length", "distance", "km", "miles", "minutes", "time", "cost", "weight"),
)


def read_roads(path: Path) -> list[Road]:
    """Raises `NotationError` with the line at fault."""
    spellings: dict[str, str] = {}
    roads = []
    for line, cells in table_rows(decode(path.read_bytes())):
        if not all(cells):
            raise outplay.NotationError(f"line {line}: give two towns and a length, or delete the row")
        one_end, other_end = (spellings.setdefault(name.casefold(), name) for name in cells[:2])
        roads.append(Road(one_end, other_end, read_length(cells[2], line)))
    if not roads:
        raise outplay.NotationError("there are no roads under the header")
    return roads


def decode(data: bytes) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    if b"\0" in data:
        raise outplay.NotationError("this is not plain text; save it as CSV UTF-8")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def table_rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """The line number and the three cells of each row under the header, whatever separates them."""
    for delimiter in ",;\t|":
        rows = split_rows(text, delimiter)
        for _, header in rows:  # titles may come first
            if columns := find_columns(header):
                for line, cells in rows:
                    if len(cells) > len(header):
                        raise outplay.NotationError(
                            f"line {line} has too many cells; quote any value that holds {delimiter!r}"
                        )
                    if cells != header:
                        cells += [""] * len(header)
                        yield line, [cells[column] for column in columns]
                return
    raise outplay.NotationError("found no header; make line 1 read: from,to,length")


def split_rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [tidy(cell) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith("# "):
                yield reader.line_num, cells
    except csv.Error as error:
        raise outplay.NotationError(f"line {reader.line_num}: {error}; is a quote left open?") from None


def tidy(cell: str) -> str:
    """Drops what would make one town look like two: colour codes, unseen marks and odd spacing."""
    visible = re.sub(r"\x1b\[[\d;]*m|[\x1b\u200b\ufeff]", "", cell)
    return " ".join(unicodedata.normalize("NFKC", visible).split())


def find_columns(header: list[str]) -> list[int]:
    first_words = [re.split(r"[ _(\[]", cell.casefold())[0] for cell in header]
    found = [[first_words.index(word) for word in words if word in first_words] for words in HEADINGS]
    return [columns[0] for columns in found] if all(found) else []


def read_length(text: str, line: int) -> float:
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise outplay.NotationError(
            f"line {line}: {text!r} is ambiguous; write {text.replace(',', '')} or {text.replace(',', '.')}"
        )
    if not re.fullmatch(r"\+?(\d{1,30}([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?", text):
        raise outplay.NotationError(
            f"line {line}: {text!r} is not a length; write a plain number, 0 or more, such as 1250.5"
        )
    return float(text.replace(",", "."))


def main() -> None:
    parser = argparse.ArgumentParser(description="Find the best route when roads may be closed on the way.")
    parser.add_argument("roads", nargs="?", type=Path, default=ROADS, help="a CSV file of from,to,length")
    parser.add_argument("--start", default="", help="by default, the first town in the file")
    parser.add_argument("--goal", default="", help="by default, the last")
    parser.add_argument("--closures", "-k", type=int, default=1, help="the most roads closed (%(default)s)")
    parser.add_argument("--risk", type=float, default=0.2, help="how often chance closes one (%(default)s)")
    options = parser.parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can show every town's name
    cases = [
        ("Every road open", "exactly", 0, None),
        (f"An adversary closes up to {options.closures}", "at worst", options.closures, None),
        (f"Chance closes up to {options.closures}", "on average", options.closures, options.risk),
    ]
    try:
        roads = read_roads(options.roads)
        journeys = [Journey(roads, options.start, options.goal, *case[2:]) for case in cases]
        for (title, measure, _, _), journey in zip(cases, journeys, strict=True):
            distance, towns = plan(journey)
            print(f"{title}: {distance:g} {measure}, setting out by {' > '.join(towns)}")
    except outplay.NotationError as error:
        parser.error(f"{options.roads}: {error}")
    except (outplay.OutplayError, OSError) as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
