"""The tree lab's one route: a tree's text in, its recorded search out."""

from __future__ import annotations

from typing import Any, Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from outplay.engine import Engine
from outplay.explaining import explain_with, page, written
from outplay.games.tree import Tree
from outplay.web import lanes
from outplay.web.problems import Refusal

MOST_CHARACTERS = 8_000
MOST_NODES = 400
BUDGET = 1_500
"""Room for the nodes that `pvs` searches twice."""
SIMULATIONS = 200
TABLE_MB = 1

router = APIRouter()


class Question(BaseModel):
    tree: str
    algorithm: Literal[
        "auto", "minimax", "negamax", "alphabeta", "pvs", "expectiminimax", "maxn", "paranoid", "mcts"
    ] = "auto"
    depth: int | None = Field(None, ge=1, le=MOST_NODES)
    minimiser_first: bool = False


@router.post("/api/lab/trace")
async def trace(question: Question, request: Request) -> dict[str, Any]:
    return await lanes.searches(request).run_for(request, lambda: answer(question))


def answer(question: Question) -> dict[str, Any]:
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
    account = explain_with(Engine(TABLE_MB), tree, algorithm, BUDGET, **options)._account
    return page.view(account) | {"leaves": written.leaf_spans(tree, account.root)}
