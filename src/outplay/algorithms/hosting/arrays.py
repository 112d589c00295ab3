"""Arrays that a kernel and NumPy share."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outplay.compiler.types.structs import Struct, point
from outplay.rules.workspace import Region


def attach(record: Struct, field: str, dtype: Any, *shape: int) -> NDArray[Any]:
    """Zeros, which cost nothing until they are touched. The field is good while the array is kept."""
    count = math.prod(shape)
    region = Region(max(count * np.dtype(dtype).itemsize, 1))
    point(record, field, region.address)
    return np.frombuffer(region.memory, dtype, count).reshape(shape)
