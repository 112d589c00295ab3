"""The ordinary kernels, compiled again with a `Search` that writes down what they do."""

from outplay.algorithms import expectiminimax, maxn, pvs, remarks, textbook
from outplay.algorithms.scores import INFINITE, estimate_score
from outplay.algorithms.state import Search
from outplay.algorithms.tape import MARK_SIZE, NOWHERE, Mark, Tape
from outplay.compiler.library.primitives import inline, view
from outplay.compiler.structs import Wide
from outplay.rules.node import Node

__kernel__ = True


class RecordedSearch(Search):
    @inline
    def _mark(self, node: Node) -> Mark:
        return view(Tape, self.tape).current(node.ply)

    def enter(self, node: Node) -> None:
        Search.enter(self, node)
        tape = view(Tape, self.tape)
        mark = tape.add(node.ply, node.step, node.offset(-1).source if node.ply > 0 else 0)
        mark.player = node.player
        if node.ply > 0:
            tape.current(node.ply - 1).latest = mark.order
        tape.visits += 1

    def extend_line(self, node: Node, move: int) -> None:
        Search.extend_line(self, node, move)
        self.remark_best(node, True)

    def record(self, node: Node, depth: int, score: Wide, alpha: Wide = 0, beta: Wide = 0) -> None:
        mark = self._mark(node)
        mark.depth, mark.score, mark.alpha, mark.beta = depth, score, alpha, beta
        mark.size = view(Tape, self.tape).visits - mark.order

    def record_value(self, node: Node, depth: int, value: float, alpha: float, beta: float) -> None:
        self.record(node, depth, estimate_score(value), estimate_score(alpha), estimate_score(beta))

    def record_vector(self, node: Node, depth: int) -> None:
        values = maxn.vector_of(self, node.ply)
        self.record(node, depth, estimate_score(values[self.viewpoint]))
        maxn.copy(self, view(maxn.Vector, self._mark(node), MARK_SIZE), values)

    def remark(self, node: Node, remark: int) -> None:
        self._mark(node).remark = remark

    def remark_best(self, node: Node, is_best: bool) -> None:
        if is_best:
            self._mark(node).best = self._mark(node).latest
            self._mark(node.offset(1)).improves = True

    def remark_futile(self, node: Node, move: int) -> None:
        view(Tape, self.tape).add(node.ply + 1, move, node.source).remark = remarks.FUTILE

    def remark_trials(self, node: Node) -> None:
        mark = self._mark(node)
        mark.trials, mark.best, mark.remark = view(Tape, self.tape).visits, NOWHERE, remarks.GOES_ON


def run_minimax(search: RecordedSearch, root: Node) -> None:
    textbook.run_minimax(search, root)
    search.record(root, search.depth, search.score)


def run_negamax(search: RecordedSearch, root: Node) -> None:
    textbook.run_negamax(search, root)
    search.record(root, search.depth, search.score)


def run_alphabeta(search: RecordedSearch, root: Node) -> None:
    textbook.run_alphabeta(search, root)
    search.record(root, search.depth, search.score, -INFINITE, INFINITE)


def run_pvs(search: RecordedSearch, root: Node) -> None:
    pvs.run(search, root)
    search.record(root, search.depth, search.score, search.alpha, search.beta)


def run_expectiminimax(search: RecordedSearch, root: Node) -> None:
    expectiminimax.run(search, root)


def run_maxn(search: RecordedSearch, root: Node) -> None:
    maxn.run(search, root)
    search.record_vector(root, search.depth)


RECORDED = {
    textbook.run_minimax: run_minimax,
    textbook.run_negamax: run_negamax,
    textbook.run_alphabeta: run_alphabeta,
    pvs.run: run_pvs,
    expectiminimax.run: run_expectiminimax,
    maxn.run: run_maxn,
}
FOR_THE_MOVER = (run_negamax, run_pvs)
"""The kernels whose scores belong to each node's own player."""
