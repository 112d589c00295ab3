"""Compare random games with plain Python, and save a small program for each that differs."""

import argparse
import contextlib
import itertools
import os
import secrets
import sys
import tempfile
from pathlib import Path

from fuzz.campaign import Campaign, drawn
from fuzz.findings import WAYS
from fuzz.worker import Worker


def main():
    parser = argparse.ArgumentParser(prog="python -m fuzz", description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--games", type=int, help="stop after so many")
    parser.add_argument("--tricks", type=int, default=8, help="the methods of random code in each game")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--way", choices=WAYS, help="judge only this one")
    parser.add_argument("--out", type=Path, default=Path("build/fuzz"))
    options = parser.parse_args()
    print(f"Seed {options.seed}", flush=True)
    os.environ["PYTHONHASHSEED"] = "0"  # for the worker, whose sets of strings must keep their order
    with (
        tempfile.TemporaryDirectory(prefix="outplay-fuzz-") as cache,
        contextlib.closing(Worker(cache)) as worker,
        contextlib.suppress(KeyboardInterrupt),
    ):
        campaign = Campaign(worker, options.out, [options.way] if options.way else WAYS)
        for rules in itertools.islice(drawn(options.seed, options.tricks), options.games):
            campaign.run(rules)
            if campaign.minutes() >= options.minutes:
                break
    print(campaign.report())
    return bool(campaign.findings)


if __name__ == "__main__":
    sys.exit(main())
