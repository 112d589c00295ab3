# ruff: noqa: SIM905
LETTERS = "abcdefgh"
SCORES = {"xx": 2, "xo": 1, "": 0, "x": 5}


def marks(xs):
    return "".join("x.o"[x % 3] for x in xs)


EXPRESSIONS = [
    lambda a, b, xs: (LETTERS[a], LETTERS[a].upper(), LETTERS.index(LETTERS[b]), ord(LETTERS[a]) - ord("a")),
    lambda a, b, xs: (LETTERS[a] in "abc", LETTERS[a] < LETTERS[b], LETTERS[a] + LETTERS[b], "xo"[a > b] * 3),
    lambda a, b, xs: (f"{LETTERS[a]}{b % 8 + 1}", chr(97 + a % 8), str(a % 4), int("123"[b]), "a b".split()),
    lambda a, b, xs: (f"{LETTERS[a]}{b}", chr(97 + a), str(a), "%d" % b),  # noqa: UP031
    lambda a, b, xs: ("".join(["x.o"[x % 3] for x in (a, b, a + b)]) == "xxx", list("xo"[a % 2] * 2)),
    lambda a, b, xs: "xx" in "".join("x.o"[x % 3] for x in xs),
    lambda a, b, xs: ([c for c in LETTERS if c > "c"], LETTERS[a:b], ("up", "down")[a].startswith("u")),
    lambda a, b, xs: (
        marks(xs),
        marks(xs)[a:b],
        marks(xs)[::-1],
        marks(xs) * a,
        len(marks(xs)),
        marks(xs)[a],
    ),
    lambda a, b, xs: (marks(xs) == "xo", marks(xs) != marks(xs[::-1]), marks(xs) < "o.", marks(xs) == a),
    lambda a, b, xs: (
        SCORES.get(marks(xs)),
        marks(xs) in ("x", "o", "xx"),
        marks(xs) in "xxo.x",
        not marks(xs),
    ),
    lambda a, b, xs: (
        marks(xs).count("xx"),
        marks(xs).find("o."),
        marks(xs).rfind("x"),
        marks(xs).index("."),
    ),
    lambda a, b, xs: (marks(xs).startswith("x"), marks(xs).endswith(("o", "..")), marks(xs).upper().lower()),
    lambda a, b, xs: (
        marks(xs).split("."),
        marks(xs).replace("x", "ab"),
        "-".join(marks(xs)),
        list(marks(xs)),
    ),
    lambda a, b, xs: (
        marks(xs) if a > 0 else "none" if b > 0 else None,
        max(marks(xs), "o"),
        f"<{marks(xs)}>",
    ),
    lambda a, b, xs: [int(word) for word in ",".join(str(x) for x in [*xs, a * b]).split(",")],
    lambda a, b, xs: (str(marks(xs)), marks(xs).isdigit(), "x" * a, ord(marks(xs)[:1])),
]


def string_grows_in_a_loop(a, b, xs):
    word = ""
    for x in xs:
        word += "x" if x > a else "o"
    return word, word[:b] + "!" + word[b + 1 :]
