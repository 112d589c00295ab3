"""What self-play leaves for training, packed small, and the file that keeps a round of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.algorithms.practice.field import NO_COLUMN
from outplay.models import storage
from outplay.rules.features import UNIT

FORMAT, VERSION = "outplay-samples", 1

Table = dict[str, NDArray[Any]]
"""Arrays with a row for each sample. All have `bits`, `amounts` and `movers`."""


@dataclass(frozen=True)
class Samples:
    graded: NDArray[np.int32]
    """The features that have `amounts`. Each of the others is there or not, and has one of the `bits`."""
    values: Table
    """Also `targets`, the mover's first, and `bounds`."""
    moves: Table
    """Also each legal move's place among the `columns`, and its one of the `shares`."""

    def __len__(self) -> int:
        return len(self.values["movers"])

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for table in (self.values, self.moves) for array in table.values())

    def save(self, path: Path, description: dict[str, Any]) -> None:
        tables = {"values": self.values, "moves": self.moves}
        arrays = {f"{part}/{name}": array for part, table in tables.items() for name, array in table.items()}
        storage.write(path, FORMAT, description, {"graded": self.graded, **arrays}, VERSION)

    @staticmethod
    def load(path: Path) -> tuple[dict[str, Any], Samples]:
        description, arrays = storage.read(path, FORMAT, VERSION)
        tables = (
            {name.partition("/")[2]: array for name, array in arrays.items() if name.startswith(f"{part}/")}
            for part in ("values", "moves")
        )
        with storage.making_sense_of(path):
            return description, Samples(arrays["graded"], *tables)


def packed(features: NDArray[np.int16]) -> tuple[NDArray[np.int32], Table]:
    graded = np.flatnonzero(np.bitwise_or.reduce(features, axis=0) & ~UNIT).astype(np.int32)
    is_there = features != 0
    is_there[:, graded] = False
    return graded, {"bits": np.packbits(is_there, axis=1), "amounts": features[:, graded]}


def regraded(table: Table, old: NDArray[np.int32], new: NDArray[np.int32]) -> Table:
    """With amounts for more of its features."""
    if len(old) == len(new):
        return table
    bits = np.unpackbits(table["bits"], axis=1)
    amounts = bits[:, new].astype(np.int16) * UNIT
    amounts[:, np.searchsorted(new, old)], bits[:, new] = table["amounts"], 0
    return table | {"bits": np.packbits(bits, axis=1), "amounts": amounts}


def rows_of(table: Table, rows: Any) -> Table:
    return {name: array[rows] for name, array in table.items()}


def stacked(tables: Sequence[Table]) -> Table:
    """A run that was resumed from another position may have room for more moves."""
    if "columns" in tables[0]:
        widest = max(table["columns"].shape[1] for table in tables)
        tables = [_widened(table, widest) for table in tables]
    return {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}


def _widened(table: Table, widest: int) -> Table:
    if not (more := widest - table["columns"].shape[1]):
        return table
    columns = np.pad(table["columns"], ((0, 0), (0, more)), constant_values=NO_COLUMN)
    return table | {"columns": columns, "shares": np.pad(table["shares"], ((0, 0), (0, more)))}


def joined(parts: Sequence[Samples]) -> Samples:
    graded = np.unique(np.concatenate([part.graded for part in parts]))
    values = stacked([regraded(part.values, part.graded, graded) for part in parts])
    return Samples(graded, values, stacked([regraded(part.moves, part.graded, graded) for part in parts]))
