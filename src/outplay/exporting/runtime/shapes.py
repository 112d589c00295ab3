"""The kinds of `Form`, and what writing and reading them share."""

from outplay.compiler.intrinsics.primitives import inline, view
from outplay.compiler.types.structs import Buffer, RawWord, Struct, struct
from outplay.exporting.runtime.state import PART_SIZE, Form, Part

__kernel__ = True

ABSENT, CONSTANT, TRUTH, INTEGER, REAL, CHOICE, UNION, ROW, FIELDS, LIST, TEXT, MAPPING, LINK, ARRAY = range(
    14
)
IS_SHARED, IS_KEYED, HAS_PAIRS, IS_TABLED = 1, 2, 4, 8
GROWS = -1
"""The `count` of a sequence that has a header, or the `offset` of an array's axis of any extent."""
Words = Buffer[RawWord]


@struct
class Met(Struct):
    """A shared object."""

    address: int
    place: int
    """In writing its `Path`, and in reading its JSON."""
    slot: int
    form: int


MET_SIZE = 32


@inline
def part_of(form: Form, number: int) -> Part:
    return view(Part, form.parts, PART_SIZE * number)


@inline
def inner(form: Form) -> Form:
    return view(Form, form.inner)
