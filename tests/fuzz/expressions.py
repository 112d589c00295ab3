"""Expressions by kind, as templates parted by semicolons and line ends.

`$kind` is any expression of that kind, and `@kind` is a variable: the same one throughout a template.
A template that starts with `?` is not expected to compile, so only a few games have one.
"""

LEAVES = {
    "int": "a; b; n; n; a; 0; 1; 2; 3; -1; 7",
    "index": "0; 1; -1; a % 3; n % 3; b % 2",
    "divisor": "2; 3; -2; 7; (b or 1); (abs(a) + 1)",
    "bound": "; ; 0; 1; 2; -1; -2; a; b",
    "step": "1; -1; 2; -2",
    "compare": "<; <=; ==; !=; >; >=",
    "sign": "+; -; *",
    "bitwise": "&; |; ^",
    "extreme": "min; max",
    "places": "0; 1; 2",
    "axis": "0; 1; -1",
    "bool": "a > 0; n % 2 == 0; b < n",
    "bits": "FULL; 1 << 63; 0x0101010101010101",
    "float": "0.5; 0.1; -0.0; 2.5; 1e16; -1.5",
    "number": "a; 1; 1.0; True; 0; -0.0; False",
    "maybe": "None; a",
    "mark": "'X'; 'O'; '.'; 'ab'",
    "text": "''; 'X'; 'a,b'; 'XXO'; '12'",
    "iterable": "@list; @list; @tuple; range(a % 4); TABLE[:4]",
    "iterator": "iter(@list); (n + 1 for n in @list)",
    "function": "abs; successor; adder(a)",
    "scalar": "@vector[$index]; @grid[$index, $index]; @bytes[$index]",
    "real": "@reals[$index]",
    "anything": "None; a; 'X'; (a, b); 1.0; (); True",
}

_NUMBERS = {
    "index": "$int % 3; $int % 3 - 3; $int % 2",
    "divisor": "$int or 2; abs($int) + 1",
    "int": """
        $int $sign $int; $int $sign $int; $int $bitwise $int; $int // $divisor; $int % $divisor; -$int; ~$int
        $int << $index % 3; $int >> $int % 5; ($int % 5) ** ($int % 3); abs($int); $extreme($int, $int)
        $int if $bool else $int; $int and $int; $int or $int; $maybe or $int; int($bool); $bool + $int
        divmod($int, $divisor)[$int % 2]; pow($int, $int % 4, 7); $int.bit_length(); $int.bit_count()
        ?round($int * 5, -1); round($float % 9); int($float % 99); math.floor($float % -7)
        math.ceil($number % 5); math.gcd($int, $int); math.lcm($int % 7, 4); math.comb($int % 7, $int % 4)
        math.isqrt(abs($int)); math.factorial($int % 5); math.prod(n % 3 + 1 for n in $list[:4])
        item_again($list, $int % 5); int(($letters == $mark).sum())
        $arrow[$int % 2]; fold($arrow + $arrow); len($counter - $counter); ($counter + $counter)[$int % 3]
        ord(str(@dial)); len(set().union(*$rows)); hash($text) % 7
        gcd($int, $int); $bits.bit_count(); bin($bits).count('1'); $bits % 61; ($bits & -$bits).bit_length()
        int(Fraction($int, $divisor) * 3); ?(Fraction($int, 6) + Fraction(1, 4)).denominator
        TABLE[$int % 8]; WORDS[$mark]; WORDS.get($text, $int); len($text); $text.count($mark)
        $text.find($text); $text.rfind($mark); ord($mark[0]); int(str($int % 100)); len($text.split($mark))
        len($list); sum($iterable); sum($iterable, $int); fold($iterable); fold($iterable); $list.count($int)
        $extreme($iterable, default=$int); $extreme($iterable, key=$function, default=0); pick($list, $int, 0)
        $pair[$int % 2]; pick($tuple, $int, 1); next($iterator, $int); len($rows); pick($deque, $int, 0)
        functools.reduce(lambda n, m: $int % 50, $iterable, $int); bisect.bisect_left(sorted($list), $int)
        bisect.bisect($list, $int); $dict.get($int, $int); len($dict); sum($dict.values()); $counter[$int]
        max($dict, key=lambda n: $int, default=0); len(@groups[$int % 3]); $counter.total()
        len($set); sum($set); $extreme($set, default=0); len($frozen); len(set($numbers)); len(set($pairs))
        $numbers.count($number); $floats.count($float); len(set($floats))
        {$number: 1, $number: 2}.get($number, 0); $function($int); apply($function, $int)
        weigh($int, scale=$int); ?weigh(*$pair, *$tuple); weigh(*$pair, $int, $int)
        weigh(second=$int, first=$int); fibonacci($int % 9); len(divisors($int)); same($int)
        push(@list, $int % 9); @list.pop() if @list else 0; @dict.pop($int, 0)
        @dict.setdefault($int % 5, $int); $colour.value; Rank($int % 3) + $int
        (Right($int % 4) $bitwise Right.LONG).value; len($colour.name); $cell.row; $cell[1]; $card.suit
        $residue.value; $bag.total; @bag.bump($int); len($bag); $bag.bonus; getattr($bag, 'count')
        pick($pieces, $int, Piece(0)).place; pick(@pieces, $int, Piece(0)).origin
        len({$residue, $residue, $residue}); {$card: 1, $card: 2}.get($card, 0)
        [$residue, $residue].count($residue); int($scalar); int($scalar); $scalar.item()
        int(($real > 0) + ($real > 1)); int(round($real % 9)); int(np.count_nonzero($grid)); int($mask.sum())
        int($vector.argmax()); int(np.argmin($grid)); self.rate * $int; self.table[$index]; self.peek($int)
        @list[$int]; @dict[$int % 3]; $int // $int; checked($int); $list.index($int); max($list)
        ?self.bump($int); ?self.bump($int); ?next(iter($set), 0); ?hash($int); ?len(str($float))
        self.nudge($int); self.count + self.nudge($int); @bag.count - @bag.bump($int); settled($int, @list)
        len(@list) * push(@list, $int % 9); fold_any($anything); $wide % $divisor; ($wide >> 64) % 99
        $wide.bit_length(); len($board); $words.count($mark); len($shelves.get($int, [])); (-$residue).value
        sum([$residue, $residue]).value; Span($int, $int).low; Span(high=$int, low=$int).seen[0]
        TABLE[$scalar % 8]; $dict.get($scalar, 0); $dict.get($number, 0)
        [$anything, $anything].count($anything); int($real > 0)
        {$anything: 1, $anything: 2}.get($anything, 0); len({$anything, $anything}); int(sum($mask))
        int($grid[$bound:$bound, $bound:$bound].sum()); int($mask.argmax())
        len($vector[$bound:$bound:$step]); len(range($int % 9, $int % 9, $step)); $tuple.count($number)
        sum($bool for n in $iterable)
    """,
    "bool": """
        $mark in @letters; @slots[$index] is None; bool((@slots == $maybe).any()); $arrow == $pair
        bool(@shorts[$index] $compare $float); bool(@letters[$index, $index] == $mark)
        $int $compare $int; $int $compare $int $compare $int; $float $compare $number; $number $compare $int
        not $bool; $bool and $bool; $bool or $bool; $bool $bitwise $bool; not $list; bool($text)
        bool($number); $maybe is None; $maybe == $int; $bits $compare $bits; $bits $compare $float
        $text $compare $text; $list $compare $list; $tuple $compare $pair; $rows $compare $rows
        $set $compare $set; $dict == $dict; $floats $compare $floats; $numbers == $list; $cell == $pair
        $card $compare $card; $residue == $residue; $int in $iterable; $int not in $set; $number in $dict
        $float in $floats; $number in $numbers; $pair in $pairs; $list in $rows; $mark in $text
        $int in CORNERS; $int in $bag; $number in range($int % 9); any($bool for n in $iterable)
        all($bool for n in $iterable); any($iterable); all($numbers); @list is $list; @bag is $bag
        $colour is $colour; $colour in (Colour.RED, $colour); bool($residue); isinstance($number, int)
        type($number) is float; isinstance($bag, Sack); isinstance($real, float); $text.startswith($text)
        $text.endswith($mark); $text.isdigit(); $set.isdisjoint($iterable); math.isclose($float, $float)
        math.isnan($float); ?Fraction($int, 3) $compare $int; ?$counter == $counter; bool($mask.any())
        bool(np.all($grid $compare $int)); np.array_equal($vector, $vector); $int in $vector
        bool($scalar $compare $number); bool($real $compare $int); Piece($int) in $pieces; $deque == $deque
        $anything == $anything; $anything is None; bool($anything); isinstance($anything, int | str)
        $anything in (None, 1, 'X'); $wide $compare $wide; $wide $compare $float; $pair in $board
        $board == $board; $words $compare $words; $mark in $board.values(); $shelves == $shelves; bool($bag)
        bool($mask[$index]); $scalar in $list; $real in $floats; $mask[$index] is True; $int in Ring($list)
        Span($int) == Span($int)
    """,
    "bits": """
        $bits $bitwise $bits; ($bits << $int % 64) & FULL; $bits >> $int % 70; ~$bits & FULL; 1 << $int % 64
        ($bits * $bits) % 2**64; ($bits $sign $int) & FULL; -$bits & FULL; $bits // (abs($int) + 1)
    """,
    "wide": """
        $wide + $wide; $wide - $bits; $wide $bitwise $wide; -$wide; ~$wide; $wide >> $int % 80
        $wide // $divisor; $bits << $int % 30; $bits * $int; $wide % 2**70; abs($wide); $extreme($wide, $int)
        $wide % ($bits + 1)
    """,
    "float": """
        float(@shorts[$index] $sign $float % 9); float((@shorts * 0.1).max())
        $float $sign $float; $float $sign $int; $int / $divisor; $float / $divisor; $float // $divisor
        -$float; $float % $divisor; abs($float); float($number); float($bits); $bits / $divisor
        $extreme($float, $float); round($float, $places); math.sqrt(abs($float)); math.log(abs($float) + 1)
        math.exp($float % 3); math.sin($int); ?math.hypot($int, $float); math.atan2($float, $float)
        math.copysign(1, $float); ($float % 9) ** 2; 2.0 ** ($int % 7 - 3); sum($floats, 0.0)
        pick($floats, $int, 0.5); same($float); $extreme($floats, default=0.0); $float if $bool else $float
        $float or $float; float($real); $real.item(); NAN if $bool else $float; math.inf if $bool else $float
        float(Fraction($int, $divisor)); $float / $float
    """,
    "number": """
        $int; $float; $bool; $number $sign $number; $number if $bool else $number; $number or $number
        $number and $number; $extreme($number, $number); abs($number); -$number; $number // $divisor
        $number % $divisor; sum($numbers); $extreme($numbers, default=0); pick($numbers, $int, 0); +$number
        round($number % 9, 1); 2 ** ($int % 5 - 2); $extreme(set($numbers), default=0); sum($floats)
    """,
    "anything": """
        $number; $mark; $pair; $maybe; $tuple; $anything or $anything; $anything and $anything
        same($anything); $anything if $bool else $anything; [$anything, $anything][$int % 2]
        $board.get($pair); $cell
    """,
    "maybe": "$int if $bool else None; $dict.get($int); next($iterator, None); $int or None; $maybe and $int",
}

_TEXT = {
    "mark": "'XO.'[$index]; $mark if $bool else $mark; $mark or $mark; ('X', 'ab', '.')[$index]",
    "words": """
        [$text[:3], $mark]; $text.split($mark); list($text); sorted($words); $words + [$mark]
        list($board.values()); [$mark for n in $list[:3]]; [mark.lower() for mark in $words]
        sorted($words, key=len); sorted(set($words))
    """,
    "text": """
        $mark; $text + $text; $mark * ($int % 3); $text[$bound:$bound]; $text[::$step]; $text.upper()
        $text.lower(); $text.replace($mark, $text); str($int % 50); f'{a % 9}{n % 4}'; f'{mark}-{b % 3}'
        $mark.join(str(n % 10) for n in $list[:3]); ''.join(reversed($text)); ''.join(sorted($text))
        pick($text.split($mark), $int, ''); chr(97 + $int % 26); $extreme($text, $text); $colour.name
        $text if $bool else $text; $text or $mark; ?$text.strip('X'); ?$text.title()
        ''.join($words); pick($words, $int, ''); pick($text, $int, 'X'); $text[:3] * 2
        max($words, default='')
    """,
}

_CONTAINERS = {
    "iterable": """
        $list; $list; $tuple; $iterator; $iterator; $dict; $dict.values(); $dict.keys(); $deque; $pair
        $counter; range($int % 5); range($int % 4, $int % 7 - 3, $step); STEPS.get($int, ()); CORNERS
        divisors($int); {$int, $int, $int}; {$int for n in $list}; ?$set; ?$frozen
        Ring($list); ?$bag; $shelves; map(int, $vector)
    """,
    "iterator": """
        ($int for n in $iterable); ($int for n in $iterable if $bool); ($int for n, m in $pairs)
        iter($iterable); ($int for n in $list[:3] for m in $list[:3]); map($function, $iterable)
        filter($function, $iterable); filter(None, $iterable); reversed($list); reversed($dict)
        flatten($rows); running($iterable); draining(@list); countdown($int % 7)
        ($int for n, m in enumerate($iterable, $int)); ($int for n, m in zip($iterable, $iterable))
        map(operator.sub, $iterable, $iterable); itertools.chain($iterable, $iterable)
        itertools.islice($iterable, $int % 3, 4); itertools.accumulate($iterable)
        itertools.takewhile($function, $iterable); itertools.dropwhile($function, $iterable)
        itertools.compress($iterable, $iterable); itertools.islice(itertools.cycle($list), 5)
        itertools.repeat($int, $int % 3); itertools.starmap(weigh, $pairs)
        itertools.chain.from_iterable($rows)
        (n + len(list(each)) for n, each in itertools.groupby($iterable, $function))
        guarded($iterable, [0]); flatten($shelves.values())
    """,
    "function": """
        lambda n: $int; lambda n: $int; lambda n, m=$int: $int; adder($int); ticker($int); operator.neg
        functools.partial(weigh, $int); functools.partial(weigh, scale=$int); @bag.bump; @list.count
        self.peek
        self.nudge; $residue; ?$function if $bool else $function
    """,
    "list": """
        [$int, $int]; [$int for n in $iterable]; [$int for n in $iterable if $bool]; list($iterable)
        [*$iterable, $int]; $list + $list; $list[:3] * ($int % 3); $list[$bound:$bound]
        $list[$bound:$bound:$step]; sorted($iterable); sorted($iterable, key=$function, reverse=$bool)
        sorted($set); $list.copy(); copy.copy($list); $list if $bool else $list; $list or $list
        $extreme($list, $list); same($list); pick($rows, $int, [0]); $bag.items; @groups[$int % 3]
        $vector.tolist(); $grid.ravel().tolist(); $bytes.tolist(); np.flatnonzero($mask).tolist()
        np.unique($vector).tolist(); $vector[$mask].tolist(); np.diff($vector).tolist()
        $grid.diagonal($index).tolist(); ?list($counter.elements())[:6]
        [each.suit for each in sorted([$card, $card, $card])]; [each.place for each in $pieces if each.alive]
        [each.value for each in dict.fromkeys([$residue, $residue, $residue])]
        ?sorted(each.suit for each in {$card, $card} $bitwise {$card})
        $shelves.get($int, []); @shelves.setdefault($int % 3, []); Span($int, 2, $list).seen
    """,
    "tuple": "tuple($iterable); $tuple + $pair; $tuple[$bound:$bound]; (*$tuple, $int); $pair * 2; ($int,)",
    "pair": """
        ($int, $int); ($int, $int); divmod($int, $divisor); $pair[::-1]; $extreme($pair, $pair)
        pick($pairs, $int, (0, 0)); max($pairs, key=operator.itemgetter(1), default=(0, 0))
    """,
    "pairs": """
        list(zip($iterable, $iterable)); list(enumerate($iterable)); list($dict.items()); sorted($pairs)
        sorted($pairs, key=lambda pair: $int); [$pair for n in $iterable]; $counter.most_common($int % 3)
        list(itertools.product($list[:2], $list[:3])); list(itertools.combinations($list[:4], 2))
        list(itertools.permutations($list[:3], 2)); list(itertools.pairwise($iterable)); sorted(set($pairs))
        list(itertools.zip_longest($iterable, $iterable, fillvalue=0)); list({$pair, $pair, $pair})
        [(int(n), int(m)) for n, m in np.argwhere($grid > $int)]
    """,
    "floats": """
        [$float, $float]; [$float for n in $iterable]; [$float for x in $floats]; sorted($floats)
        $floats[::-1]; $floats + $floats; $reals.tolist(); [$float] * 2; sorted(set($floats))
    """,
    "numbers": """
        [$number, $number, $number]; [$number for v in $numbers]; sorted($numbers); sorted(set($numbers))
        list(dict.fromkeys($numbers)); $numbers + [$number]; sorted(set($numbers) $bitwise set($numbers))
        sorted($numbers, reverse=True)
    """,
    "rows": """
        [$list, $list]; [$list for n in $list[:3]]; [$list] * 2; $rows[::-1]; $rows + [$list]; sorted($rows)
        copy.deepcopy($rows); list($rows); [list(each) for each in zip(*$grid.tolist())]; $grid.tolist()
        sorted($rows, key=len); list(@groups.values())
    """,
    "deque": "deque($iterable); $deque.copy(); ?deque($iterable, maxlen=3)",
    "dict": """
        {$int: $int, $int: $int}; {$int: $int for n in $iterable}; dict($pairs); $dict | $dict; $dict.copy()
        {**$dict, $int: $int}; dict.fromkeys($iterable, $int); {m: n for n, m in $dict.items()}
        dict($counter); $dict if $bool else $dict; dict(sorted($dict.items()))
    """,
    "board": """
        {$pair: $mark, $pair: $mark}; {pair: $mark for pair in $pairs}; $board | $board
        dict.fromkeys($pairs, $mark); {(m, n): mark for (n, m), mark in $board.items() if $bool}
        dict(sorted($board.items()))
    """,
    "shelves": """
        {$int: $list, $int: $list}; dict.fromkeys($list[:3], $list); dict($shelves); copy.deepcopy($shelves)
        dict(enumerate($rows)); {n: $list for n in $shelves}
    """,
    "counter": """
        Counter($iterable); $counter.copy(); ?$counter + $counter; ?$counter - $counter; ?$counter | $counter
    """,
    "set": """
        {$int, $int}; set($iterable); {$int for n in $iterable}; $set $bitwise $set; $set - $set; $set.copy()
        $set.union($iterable); $set.intersection($iterable); set($frozen); $set if $bool else $set
    """,
    "frozen": "frozenset($iterable); $frozen $bitwise $frozen; $frozen - $set; $frozen | {$int}",
}

_OBJECTS = {
    "colour": "Colour($int % 3); $colour.following; list(Colour)[$index]; $colour if $bool else Colour.BLUE",
    "cell": "Cell($int, $int); Cell($int); $cell.shifted($int); $cell._replace(row=$int); Cell(*$pair)",
    "card": "Card($int % 3, $int); $extreme($card, $card); dataclasses.replace($card, suit=$int)",
    "residue": """
        Residue($int); Residue($int); $residue + $residue; $extreme($residue, $residue); $residue or $residue
    """,
    "bag": """
        Bag($int, $list); Sack($int, $list); Sack.holding($int); copy.copy($bag); copy.deepcopy($bag)
        $bag if $bool else $bag; same($bag)
    """,
    "link": """
        Link($int % 50, $link); along($link, $int); copy.copy($link); copy.deepcopy($link); ring($int % 3 + 1)
        $link if $link is $link else $link; $links.get($int % 3, $link); Link(a, $link, self)
    """,
    "links": "{a: $link, 1: $link}; dict.fromkeys((0, 1), $link); $links.copy(); copy.deepcopy($links)",
    "pieces": """
        [Piece($int, $bool) for n in $list[:3]]; $pieces[::-1]
        [each for each in $pieces if each.place != $int]; sorted($pieces, key=operator.attrgetter('place'))
        $pieces + [Piece($int)]; copy.deepcopy($pieces)
    """,
}

_ARRAYS = {
    "scalar": """
        $vector[$index]; $grid[$index, $index]; $grid[$index][$index]; $grid.sum(); $vector.$extreme()
        $vector @ $vector; np.trace($grid); $scalar $sign $scalar; $scalar $sign ($int % 9)
        $scalar // $divisor; $scalar % $divisor; $scalar $bitwise $scalar; -$scalar; abs($scalar); ~$scalar
        $bytes[$index]; $bytes.sum(); np.int8($int % 100); np.uint8($int % 200); np.sign($scalar)
        np.prod($vector % 5); sum($vector); $grid.flat[$int % 9]; $grid.ravel()[$int % 9]
        $scalar >> $int % 3; $scalar + ($scalar > 0)
    """,
    "real": """
        $reals[$index]; $reals.sum(); $reals.$extreme(); $vector.mean(); $real $sign $float; $int $sign $real
        $scalar / $divisor; $scalar * $float; round($real, $places); abs($real); $real // $divisor
        $real / $real; np.sqrt(abs($real)); $real % $divisor; sum($reals); np.float64($float)
        $extreme($real, $real)
    """,
    "mask": """
        $vector $compare $int; $vector $compare $vector; $reals $compare $number; ~$mask; $mask $bitwise $mask
        $mask + $mask; ($grid > $int).any(axis=$axis); np.isin($vector, $list); $bytes $compare $int * 50
    """,
    "vector": """
        np.array([$int, $int, $int]); np.full(3, $int); $vector $sign $vector; $vector $sign $int; -$vector
        $vector // $divisor; $vector % $divisor; $vector $bitwise $int; $vector[::-1]; $vector[:]
        $vector.copy(); $grid[$index]; $grid[:, $index]; $grid.sum(axis=$axis); $grid.$extreme(axis=$axis)
        $grid @ $vector; $grid.ravel()[:3]; $grid.flatten()[3:6]; $grid.reshape(-1)[::3]
        $grid.diagonal().copy(); $vector.ravel(); $vector[[$index, $index, $index]]
        np.where($mask, $vector, $int); np.roll($vector, $int); np.flip($vector); np.sort($vector)
        np.cumsum($vector); np.clip($vector, $int, $int); np.maximum($vector, $vector); np.abs($vector)
        $mask.astype(int); $bytes.astype(int); $bytes + $vector; np.asarray($vector); np.array($vector)
        np.concatenate(($vector[1:], $vector[:1])); $vector if $bool else $vector; copy.copy($vector)
        $vector.astype(int)
    """,
    "reals": """
        np.array([$float, $float, $float]); $vector / $divisor; $reals $sign $reals; $reals $sign $number
        $vector * $float; $reals[::-1]; np.where($mask, $reals, $int); np.minimum($reals, $float)
        np.abs($reals); $vector.astype(float); np.sort($reals); np.cumsum($reals); np.sign($reals)
        np.clip($reals, -1, $float)
    """,
    "grid": """
        $grid.T; $grid.T; $grid[::-1]; $grid[:, ::-1]; np.rot90($grid, $int); np.fliplr($grid); $grid.copy()
        np.flip($grid, $axis); np.roll($grid, $int, axis=$axis); $grid $sign $grid; $grid $sign $vector
        $grid % $divisor; ($grid @ $grid) % 7; np.where($grid > $int, $grid, $int); $grid.reshape(3, 3)
        $grid.ravel().reshape(3, 3); np.array([$vector, $vector, $vector]); np.zeros_like($grid)
        np.array($grid); $grid[[$index, $index, $index]]; copy.deepcopy($grid); $grid.astype(int)
    """,
    "bytes": """
        $bytes $sign $bytes; $bytes $sign ($int % 99); $vector.astype(np.int8); -$bytes; $bytes[::-1]
        abs($bytes)
    """,
}

EXPRESSIONS = _NUMBERS | _TEXT | _CONTAINERS | _OBJECTS | _ARRAYS
