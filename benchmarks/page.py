"""The measured blocks of docs/performance.md. Each lies between `<!-- NAME -->` and `<!-- end -->`."""

import re

MACHINE = "machine"
"""The block that says what all the others were measured on."""
UNMEASURED = "Not measured on this machine yet."
_BLOCK = re.compile(r"^<!-- (?!end )(\w+) -->\n(.*?)^<!-- end -->", re.MULTILINE | re.DOTALL)
_MACHINE_HEADING = "| Measured with | |\n| --- | --- |\n"


def blocks(page: str) -> dict[str, str]:
    return {name: text.strip() for name, text in _BLOCK.findall(page)}


def sections(page: str) -> list[str]:
    return [name for name in blocks(page) if name != MACHINE]


def tables_in(output: str) -> str:
    """Peers and libraries print other things too."""
    return "\n".join(re.findall(r"(?m)(?:^\|.*\n)+", output)).strip()


def _recorded(page: str) -> dict[str, str]:
    return dict(re.findall(r"(?m)^\| (.+) \| (.+) \|$", blocks(page)[MACHINE].removeprefix(_MACHINE_HEADING)))


def is_from(page: str, machine: dict[str, str]) -> bool:
    """A peer that only one of them has makes no difference, so that it can be installed during a run."""
    recorded = _recorded(page)
    return bool(recorded) and all(recorded.get(name, fact) == fact for name, fact in machine.items())


def with_tables(page: str, section: str, tables: str, machine: dict[str, str]) -> str:
    """Tables from another machine, or from other versions of the peers, are taken out."""
    if is_from(page, machine):
        texts, machine = blocks(page), _recorded(page) | machine
    else:
        texts = dict.fromkeys(blocks(page), UNMEASURED)
    texts[MACHINE] = _MACHINE_HEADING + "\n".join(f"| {name} | {fact} |" for name, fact in machine.items())
    texts[section] = tables
    return _BLOCK.sub(lambda block: f"<!-- {block[1]} -->\n\n{texts[block[1]]}\n\n<!-- end -->", page)
