"""Cuts a failing game down to what makes it fail.

Each try costs a compilation. Hypothesis's shrinker needs thousands, so this one works on the syntax tree.
"""

import ast
import copy
import re

MOST_TRIES = 80


def _methods(module, pattern):
    return [each for each in module.body[-1].body if re.fullmatch(pattern, each.name)]


def tricks_of(rules):
    return {each.name: each for each in _methods(ast.parse(rules), r"trick\d+")}


def without(rules, names):
    """The game with these tricks gone, and the attributes that only they used."""
    module = ast.parse(rules)
    members = module.body[-1].body
    members[:] = [each for each in members if each.name not in names]
    rules = ast.unparse(module)
    for name in names:
        rules = re.sub(rf".*\n.*self\.{name}\(.*\n", "", rules)
    for name in set(re.findall(r"self\.\w+", rules)):
        lines = [line for line in rules.splitlines(True) if re.search(rf"{re.escape(name)}\b", line)]
        if len(lines) == 2 and lines[0].lstrip().startswith(f"{name} = ") and "total * 31" in lines[1]:
            rules = rules.replace(lines[0], "", 1).replace(lines[1], "", 1)
    return rules


def _smaller(node):
    """What could stand in a node's place: lists of statements, or expressions."""
    if isinstance(node, ast.stmt):
        is_fuel = re.match(r"if \(fuel|total, fuel|return total", ast.unparse(node))
        inner = [each for each in getattr(node, "body", ()) if "fuel :=" not in ast.unparse(each)]
        return [] if is_fuel else [[], inner] if inner else [[]]
    if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return []
    parts = [each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr)]
    parts = node.args if isinstance(node, ast.Call) else parts
    return (
        [each for each in parts if not isinstance(each, ast.Constant)] if len(ast.unparse(node)) > 20 else []
    )


class _Replacing(ast.NodeTransformer):
    def __init__(self, old, new):
        self._old, self._new = old, new

    def visit(self, node):
        return self._new if node is self._old else self.generic_visit(node)


def _places(module, kind):
    methods = _methods(module, r"trick\d+|worth" if kind is ast.stmt else r"trick\d+")
    statements = [each for method in methods for each in reversed(method.body)]
    if kind is ast.expr:
        statements = [each for each in statements if not ast.unparse(each).startswith("total")]
    return [node for each in statements for node in ast.walk(each) if isinstance(node, kind)]


def _variants(rules, kind, place):
    module = ast.parse(rules)
    for choice in range(len(_smaller(_places(module, kind)[place]))):
        edited = copy.deepcopy(module)
        node = _places(edited, kind)[place]
        text = ast.unparse(_Replacing(node, _smaller(node)[choice]).visit(edited))
        try:
            ast.parse(text)
        except SyntaxError:
            continue
        yield text


def shrunk(rules, fails):
    """A smaller game of which `fails` is still true."""
    tries = 0

    def first_failing(candidates):
        nonlocal tries
        for candidate in candidates:
            tries += 1
            if tries <= MOST_TRIES and fails(candidate):
                return candidate
        return None

    while len(names := list(tricks_of(rules))) > 1:
        halves = names[: len(names) // 2], names[len(names) // 2 :]
        groups = [*halves, *([name] for name in names if len(names) > 2)]
        if not (smaller := first_failing(without(rules, group) for group in groups)):
            break
        rules = smaller
    for kind in (ast.stmt, ast.expr, ast.stmt):
        place = 0
        while place < len(_places(ast.parse(rules), kind)) and tries < MOST_TRIES:
            smaller = first_failing(_variants(rules, kind, place))
            rules, place = (smaller, place) if smaller else (rules, place + 1)
    return without(rules, ())
