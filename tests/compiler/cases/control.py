# ruff: noqa: B023, E731
import functools


def upto(limit, log):
    for number in range(limit):
        log.append(number)
        yield number
    log.append(-1)


def either(flag, xs):
    if flag:
        return (x + 1 for x in xs)
    return (x for x in xs if x)


def paths(depth, path):
    if depth <= 0:
        yield path
        return
    for step in (0, 1):
        yield from paths(depth - 1 - step, (*path, step))


def backtrack(depth, trail):
    if depth <= 0:
        yield tuple(trail)
    for step in range(min(depth, 2)):
        trail.append(step)
        yield from backtrack(depth - 1 - step, trail)
        trail.pop()


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def is_even(n):
    return True if n <= 0 else is_odd(n - 1)


def is_odd(n):
    return False if n <= 0 else is_even(n - 1)


@functools.cache
def triangle(n):
    return 0 if n <= 0 else n + triangle(n - 1)


def options(first, second=2, *rest, scale=1, **named):
    return (first + second + sum(rest)) * scale


def adder(amount):
    return lambda x: x + amount


def passed_through(function):
    @functools.wraps(function)
    def wrapper(*arguments, **keywords):
        return function(*arguments, **keywords)

    return wrapper


@passed_through
def doubled(x):
    return 2 * x


ADD_THREE = adder(3)
HANDLERS = {0: abs, 1: ADD_THREE, 2: fibonacci}
SCALED = functools.partial(options, scale=3)

EXPRESSIONS = [
    lambda a, b, xs: (fibonacci(a), is_even(b), triangle(a), doubled(x=a)),
    lambda a, b, xs: (options(a), options(a, b, 1, 2, scale=b), options(second=a, first=b, other=1)),
    lambda a, b, xs: (adder(a)(b), ADD_THREE(a), SCALED(a), HANDLERS[a % 3](b), (min if a else max)(a, b)),
    lambda a, b, xs: list(paths(a, ())),
    lambda a, b, xs: list(backtrack(a, [])),
    lambda a, b, xs: sum(either(a > 0, xs)),
    lambda a, b, xs: list(map(functools.partial(options, a), xs)),
]


def generator_stops_early(a, b, xs):
    log = []
    found = any(number > b for number in upto(a, log))
    for number in upto(a, log):
        if number == b:
            break
    return found, next(upto(b, log), None), log


def generator_sees_later_changes(a, b, xs):
    scale = a
    scaled = (x * scale for x in xs)
    scale = b
    xs.append(1)
    return list(scaled)


def kept_generator_is_used_up(a, b, xs):
    items = either(a > 0, xs)
    return next(items, None), next(items, None), bool(items), list(items), list(items)


def generator_used_in_either_branch(a, b, xs):
    squares = (x * x for x in xs)
    if a > b:
        return sum(squares)
    return max(squares, default=0)


def loop_else(a, b, xs):
    for x in xs:
        if x == a:
            break
        if x < 0:
            continue
        b += x
    else:
        x = None
    while a > 0:
        a -= 2
        if a == b:
            break
    else:
        a = 100
    return a, b, x


def variable_may_be_unset(a, b, xs):
    for x in xs:
        if x > a:
            last = x
    return last


def variable_changes_type(a, b, xs):
    best = None
    total = 0
    for x in xs:
        if best is None or x > best:
            best = x
        total = total + x / 2 if x > a else total + 1
    return best, total


def closures_share_variables(a, b, xs):
    total = 0

    def add(amount):
        nonlocal total
        total += amount
        return total

    for x in xs:
        add(x)
    doubles = [add(x) for x in xs]
    scale = lambda x: x * a
    a += 1
    return total, doubles, scale(b)


def closure_made_in_a_loop(a, b, xs):
    total = 0
    for x in xs:

        def shifted(y, by=x):
            return y + by + x

        total += shifted(a)
    return total


def recursive_closure(a, b, xs):
    seen = [False] * 8

    def visit(cell):
        if not 0 <= cell < 8 or seen[cell] or cell in xs:
            return 0
        seen[cell] = True
        return 1 + visit(cell + 1) + visit(cell - b)

    return visit(a), seen


def recursive_closure_with_nonlocal(a, b, xs):
    count = 0

    def visit(depth):
        nonlocal count
        count += 1
        for _ in range(depth % 4):
            visit(depth % 4 - 1)

    visit(a)
    return count


def assertion_and_raise(a, b, xs):
    assert a != b, "equal"
    if a > 5:
        raise ValueError(f"{a} is too large")
    return a


def handled_errors(a, b, xs):
    try:
        value = xs[a]
    except IndexError:
        value = None
    try:
        place = xs.index(b)
    except ValueError:
        place = -1
    else:
        place += 10
    return value, place


def cleanup_runs(a, b, xs):
    xs.append(a)
    try:
        if a > b:
            return sum(xs)
        b = len(xs)
    finally:
        xs.pop()
    return b + len(xs)


def matching(a, b, xs):
    move = None if a < -4 else "pass" if a < -2 else (a, b) if a < 3 else ("drop", b, a)
    match move:
        case None:
            return 0
        case "pass" | "resign":
            return 1
        case (0, y) | (y, 0):
            return y
        case (x, y) if x > y:
            return x - y
        case ("drop", *rest):
            return sum(rest)
        case _:
            return -1


def matching_lists(a, b, xs):
    match xs:
        case []:
            return 0
        case [int(only)]:
            return only
        case [first, *_, last] if first < last:
            return last
        case [_, second, *others]:
            return second + len(others)


def walrus_in_while(a, b, xs):
    total = 0
    while xs and (top := xs.pop()) > a:
        total += top
    return total


def variable_read_by_a_kept_generator(a, b, xs):
    limit = a
    pairs = enumerate(x for x in xs if x > limit)
    both = [0]
    both.append(b)
    return list(pairs), both


def local_import(a, b, xs):
    from math import gcd

    return gcd(a, b)
