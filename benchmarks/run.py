"""Measures the sections of docs/performance.md in the page's order, and writes each as soon as it ends.

A section is a marked block of the page, and the script of the same name here prints its tables.
A run goes on from where it stopped, until every section has been measured once.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import machine
import page
from common import SMOKE_VARIABLE

HERE = Path(__file__).resolve().parent
PAGE = HERE.parent / "docs" / "performance.md"
BUILD = HERE.parent / "build"


def replace(path: Path, text: str) -> None:
    """In one step, so that a run can be killed at any moment."""
    (draft := path.with_suffix(".draft")).write_text(text, "utf-8")
    draft.replace(path)


def measured(section: str, is_smoke: bool) -> str | None:
    """Its tables, unless it fails."""
    environment = os.environ | {SMOKE_VARIABLE: "1" if is_smoke else "", "PYTHONUTF8": "1"}
    # Not a pipe, which a peer that outlived a failed script would hold open.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        done = subprocess.run([sys.executable, HERE / f"{section}.py"], stdout=file, env=environment)
        file.seek(0)
        print(output := file.read(), flush=True)
    return None if done.returncode else page.tables_in(output) or None


def run(path: Path, progress: Path, named: list[str], is_smoke: bool) -> list[str]:
    """Gives the sections that failed. `progress` lists those that this run has measured."""
    here, text = machine.describe(), path.read_text("utf-8")
    is_resumed = progress.exists() and page.is_from(text, here)
    done, failed = progress.read_text().split() if is_resumed else [], []
    sections = page.sections(text)
    for section in named or [section for section in sections if section not in done]:
        print(f"{section}: measuring", flush=True)
        began = time.monotonic()
        if tables := measured(section, is_smoke):
            replace(path, page.with_tables(path.read_text("utf-8"), section, tables, here))
            done.append(section)
            replace(progress, "\n".join(done))
        else:
            failed.append(section)
        print(f"{section}: {'written' if tables else 'FAILED'} after {time.monotonic() - began:.0f} s\n")
    if left := [section for section in sections if section not in done]:
        print("Left in this run:", *left)
    else:
        progress.unlink()
    return failed


def main() -> None:
    sections = page.sections(PAGE.read_text("utf-8"))
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Sections: {' '.join(sections)}")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help="measure these, even if they are done")
    parser.add_argument("--fresh", action="store_true", help="give up an unfinished run and start another")
    parser.add_argument("--smoke", action="store_true", help="try the scripts at tiny sizes, on a copy")
    options = parser.parse_args()
    if unknown := [name for name in options.sections if name not in sections]:
        parser.error(f"there is no section {unknown[0]!r}; choose from {', '.join(sections)}")
    folder = BUILD / ("bench-smoke" if options.smoke else "bench")
    folder.mkdir(parents=True, exist_ok=True)
    path, progress = folder / PAGE.name if options.smoke else PAGE, folder / "done.txt"
    if options.fresh:
        progress.unlink(missing_ok=True)
    if options.smoke and not progress.exists():
        shutil.copy(PAGE, path)
    print(f"Writing to {path}")
    if failed := run(path, progress, options.sections, options.smoke):
        sys.exit(f"Failed: {' '.join(failed)}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit("Stopped. Run it again to go on.")
