"""The tree lab: a tree's text in, its recorded search out."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field

from outplay.games.tree import Tree
from outplay.games.tree.generating import random_tree
from outplay.web.desk import Desk
from outplay.web.problems import Refusal

if TYPE_CHECKING:
    from outplay.explaining.account import Account

MOST_CHARACTERS = 8_000
MOST_NODES = 400
BUDGET = 1_500
"""Room for the nodes that `pvs` searches twice."""
SIMULATIONS = 200
TABLE_MB = 1


class Question(BaseModel):
    tree: str
    algorithm: Literal[
        "auto", "minimax", "negamax", "alphabeta", "pvs", "expectiminimax", "maxn", "paranoid", "mcts"
    ] = "auto"
    depth: int | None = Field(None, ge=1, le=MOST_NODES)
    minimiser_first: bool = False


class Download(Question):
    form: Literal["svg", "html"]


class Size(BaseModel):
    branches: int = Field(le=MOST_NODES)
    levels: int


def generate(desk: Desk, size: Size) -> dict[str, str]:
    return {"tree": random_tree(size.branches, size.levels, random.Random(), MOST_NODES)}


def trace(desk: Desk, question: Question) -> dict[str, Any]:
    from outplay.explaining import page, written

    tree, account = _searched(desk, question)
    return page.view(account) | {"leaves": written.leaf_spans(tree, account.root)}


def save(desk: Desk, question: Download) -> dict[str, str]:
    from outplay.explaining import page, svg

    draw = svg.picture if question.form == "svg" else page.page
    return {"text": draw(_searched(desk, question)[1]), "name": f"search.{question.form}"}


def _searched(desk: Desk, question: Question) -> tuple[Tree, Account]:
    from outplay.engine import Engine
    from outplay.explaining import explain_with

    desk.report({"stage": "starting"})
    if not question.tree.strip():
        raise Refusal("type a tree, such as [[3,12,8],[2,4,6],[14,5,2]]")
    if len(question.tree) > MOST_CHARACTERS:
        raise Refusal(f"the lab takes up to {MOST_CHARACTERS:,} characters; use `outplay explain` for more")
    tree = Tree(question.minimiser_first)
    tree.parse_position(question.tree)
    if (size := len(tree.shape.parents)) > MOST_NODES:
        raise Refusal(
            f"this tree has {size:,} nodes, and the lab takes up to {MOST_NODES}; use `outplay explain`"
        )
    algorithm = None if question.algorithm == "auto" else question.algorithm
    options = {"depth": question.depth, "nodes": SIMULATIONS if algorithm == "mcts" else None, "seed": 0}
    return tree, explain_with(Engine(TABLE_MB), tree, algorithm, BUDGET, False, **options)._account
