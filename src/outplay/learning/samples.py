"""What self-play leaves for training, packed small, and the file that keeps a round of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.models import storage
from outplay.models.encodings import Encoding
from outplay.rules.features import UNIT

FORMAT, VERSION = "outplay-samples", 1

Table = dict[str, NDArray[Any]]
"""Arrays with a row for each sample. All have `bits`, `amounts` and `movers`."""


@dataclass(frozen=True)
class Samples:
    graded: NDArray[np.int32]
    """The features that have `amounts`. Each of the others is there or not, and has one of the `bits`."""
    values: Table
    """Also `targets`, the mover's first; `bounds`; and the `bases` to which a network adds."""
    moves: Table
    """Also each legal move's place among the `columns`, and its one of the `shares`."""

    def __len__(self) -> int:
        return len(self.values["movers"])

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for table in (self.values, self.moves) for array in table.values())

    def fit(self, encoding: Encoding) -> bool:
        """A kernel trusts their shapes and indexes."""
        graded, words, moves = self.graded, 8 * words_for(encoding.size), self.moves
        seen = {"bits": (np.uint8, (words,)), "amounts": (np.int16, (len(graded),)), "movers": (np.uint8, ())}
        own = {
            "targets": (np.float32, (encoding.values,)),
            "bounds": (np.int8, ()),
            "bases": (np.float32, ()),
        }
        widest = moves["columns"].shape[1:] if "columns" in moves else ()
        lessons = {"columns": (np.int16, widest), "shares": (np.uint8, widest)}
        return bool(
            _has_shapes(self.values, seen | own)
            and _has_shapes(moves, seen | lessons)
            and graded.dtype == np.int32
            and ((graded >= 0) & (graded < encoding.size)).all()
            and (moves["columns"] < len(encoding.move_codes)).all()
        )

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


def _has_shapes(table: Table, rows: dict[str, Any]) -> bool:
    found = {name: (array.dtype, array.shape[1:]) for name, array in table.items()}
    return found == rows and len({len(array) for array in table.values()}) == 1


def words_for(features: int) -> int:
    return (features + 63) // 64


def packed(features: NDArray[np.int16]) -> tuple[NDArray[np.int32], Table]:
    graded = np.flatnonzero(np.bitwise_or.reduce(features, axis=0) & ~UNIT).astype(np.int32)
    is_there = features != 0
    is_there[:, graded] = False
    bits = np.zeros((len(features), 8 * words_for(size := features.shape[1])), np.uint8)
    bits[:, : (size + 7) // 8] = np.packbits(is_there, axis=1, bitorder="little")
    return graded, {"bits": bits, "amounts": np.ascontiguousarray(features[:, graded])}


def _regraded(table: Table, old: NDArray[np.int32], new: NDArray[np.int32]) -> Table:
    """With amounts for more of its features."""
    if len(old) == len(new):
        return table
    bits = np.unpackbits(table["bits"], axis=1, bitorder="little")
    amounts = bits[:, new].astype(np.int16) * UNIT
    amounts[:, np.searchsorted(new, old)], bits[:, new] = table["amounts"], 0
    return table | {"bits": np.packbits(bits, axis=1, bitorder="little"), "amounts": amounts}


def rows_of(table: Table, rows: Any) -> Table:
    return {name: array[rows] for name, array in table.items()}


def _stacked(tables: Sequence[Table]) -> Table:
    return {
        name: np.ascontiguousarray(np.concatenate([table[name] for table in tables])) for name in tables[0]
    }


def joined(parts: Sequence[Samples]) -> Samples:
    graded = np.unique(np.concatenate([part.graded for part in parts]))
    values = _stacked([_regraded(part.values, part.graded, graded) for part in parts])
    return Samples(graded, values, _stacked([_regraded(part.moves, part.graded, graded) for part in parts]))
