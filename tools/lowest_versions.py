"""Prints pip constraints that hold every declared dependency to its lowest version, for `make lowest`."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
requirements = project["dependencies"] + [
    each for extra in project["optional-dependencies"].values() for each in extra
]
bounds = (re.match(r"([\w-]+)>=([\d.]+)", requirement) for requirement in requirements)
print("\n".join(sorted({f"{bound[1]}=={bound[2]}" for bound in bounds if bound})))
