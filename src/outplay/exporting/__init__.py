"""`export`: a game and its searches, as an engine that needs no Python."""

from __future__ import annotations

import contextlib
import json
import os
import re
from dataclasses import dataclass
from importlib import resources
from pathlib import Path

from outplay import loading
from outplay.algorithms import with_model
from outplay.algorithms.hosting import beginnings
from outplay.algorithms.pvs import own_model
from outplay.core import outputs, safe_files
from outplay.core.interrupts import interruptible
from outplay.core.safe_files import FilePath
from outplay.core.stacks import roomy
from outplay.errors import ArgumentError, GameError, ModelError
from outplay.exporting import exploring, furnishing, glue, targets
from outplay.exporting.runtime import choosing, serving
from outplay.exporting.targets import Target
from outplay.exporting.traits import Traits
from outplay.exporting.translating import Translated
from outplay.game import Game
from outplay.models.model import UNUSED, Model
from outplay.rules import contract
from outplay.rules.deals import Dealer

DEALS = 100
_TEXTS = {
    "web": ("engine.mjs", "engine.d.ts", "engine.d.mts", "index.html", "page.js", "worker.js"),
    "c": ("outplay.h",),
}


@dataclass(frozen=True)
class Export:
    files: tuple[str, ...]
    algorithms: tuple[str, ...]
    cold_paths: tuple[str, ...]
    """The lines that do not compile. No trial game came to them, and one that does gets an error."""


@interruptible
@roomy
def export(
    game: Game,
    to: str,
    out: FilePath,
    *,
    model: FilePath | None = None,
    target: str | None = None,
    force: bool = False,
) -> Export:
    """Write an engine for `"web"` or `"c"` into a folder. It starts from this position, or deals anew."""
    contract.check_game(game)
    if to not in _TEXTS:
        raise ArgumentError(f"to must be web or c, not {to!r}")
    if to == "web" and target is not None:
        raise ArgumentError("a target is for --to c; WebAssembly runs anywhere")
    machine, folder = targets.WEB if to == "web" else targets.named(target), Path(out)
    targets.require_linker()
    trained = own_model.of(game) if model is None else _usable(loading.open_model(model), game)
    names = [
        machine.file,
        *_TEXTS[to],
        *{"web": ["package.json"], "windows": ["outplay.lib"]}.get(machine.system, []),
    ]
    for name in names if folder.exists() else ():  # before the long part
        with outputs.opened(folder / name, "export", force, [model]):
            pass
    rules, dealer, traits = _translated(game, trained)
    files = _files(to, machine, rules, dealer, traits)
    with safe_files.writing(os.fspath(folder)):
        folder.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        drafts = [
            stack.enter_context(outputs.opened(folder / name, "export", force, [model])) for name in names
        ]
        for name, draft in zip(names, drafts, strict=True):
            draft.write_bytes(files[name])
        for draft in drafts:
            draft.finish()
    return Export(
        tuple(os.fspath(folder / name) for name in names), tuple(traits.names), tuple(rules.cold_paths())
    )


def _usable(model: Model, game: Game) -> Model:
    model.check(game)
    if model.guide is not None:
        raise ModelError("a model of the first format cannot be exported; train on from it for a round")
    if model.choice(game) == UNUSED:
        raise ModelError("training found that model no gain; train it for longer, or export without it")
    return model


def _translated(game: Game, model: Model | None) -> tuple[Translated, Translated | None, Traits]:
    exploring.require_compiled(game)
    dealer, survey = Dealer(game), exploring.survey(game)
    if dealer.is_dealt_unrepeatably:
        raise GameError(
            f"{type(game).__name__} is dealt from the clock or the system; deal with random instead"
        )
    traits = Traits(game, survey.shape, survey.stakes, model, dealer.is_dealt)
    widened = exploring.widenings(game, survey.positions) | survey.widened
    deals = [dealer.deal(seed) for seed in range(DEALS * dealer.is_dealt)]
    searched = game if model is None else with_model.evaluated(model.encoding, game, survey.shape.is_duel)
    if traits.is_sampled and dealer.is_dealt:
        searched, deals = beginnings.of(game).game, []
    for deal in deals:
        deal.__class__ = type(searched)
    entries = [serving.serve, choosing.report]
    rules = Translated("rules", searched, entries, traits, widened, deals)
    if not dealer.is_dealt:
        return rules, None, traits
    return rules, Translated("dealer", beginnings.of(game).game, [serving.deal], traits, widened), traits


def _files(
    to: str, target: Target, rules: Translated, dealer: Translated | None, traits: Traits
) -> dict[str, bytes]:
    furnished = furnishing.furnish(rules, dealer, traits)
    own = glue.module(target, furnished, 3 if traits.is_sampled else 2, dealer is not None)
    linked, name = (
        targets.link([own, rules.assembly, *([dealer.assembly] if dealer else [])], target),
        type(traits.game).__name__,
    )
    facts = {
        "GAME": name,
        "PLAYERS": traits.players,
        "HAS_SECRETS": json.dumps(traits.is_hidden),
        "ALGORITHMS": '" | "'.join(["auto", *traits.names]),
        "TEXT_BYTES": furnishing.TEXT_SIZE,
        "STACK_KB": -(-linked.stack // 1024),
    }
    static = resources.files(__name__) / "static"
    texts = {file: (static / file).read_text("utf-8") for file in _TEXTS[to]}
    filled = {
        file: re.sub(r"__([A-Z_]+)__", lambda found: str(facts[found[1]]), text)
        for file, text in texts.items()
    }
    package = {
        "name": f"{re.sub(r'[^a-z0-9]+', '-', name.lower()).strip('-') or 'game'}-engine",
        "version": "1.0.0",
        "private": True,
        "type": "module",
        "types": "engine.d.ts",
        "exports": {
            ".": {"types": "./engine.d.ts", "default": "./engine.mjs"},
            "./engine.wasm": "./engine.wasm",
        },
    }
    filled["package.json"] = json.dumps(package, indent=2) + "\n"
    return linked.files | {file: text.encode() for file, text in filled.items()}
