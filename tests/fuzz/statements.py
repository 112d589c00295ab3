"""Statements, as templates like those of `expressions.py`.

On a line of its own, `$block` is a few statements, `$body` is those of a loop, and `$change` is one that
assigns no local name. Assignments to variables are made from `variables.py`.
"""

CHANGES = """
    @board[$pair] = $mark; @board.pop($pair, None); @words.append($text[:3]); @words.sort()
    @words[:1] = $words[:2]; @shelves.setdefault($int % 3, []).append($int % 50)
    @shelves[$int % 3] = $list[:3]; @mask[$index] = $bool; $shelves.get($int, []).append($int % 50)
    @letters[$index, $index] = $mark; @letters[$index] = 'O'; @letters[@letters == $mark] = 'X'
    @slots[$index] = $maybe; @slots[$index] = $mark; @shorts[$index] = $float % 9; @shorts[:] = @shorts / 3
    @dial.value = $int; @dial.value += $int; self.count = (@dial.turn, @bag.bump)[$int % 2]($int % 9)
    @mask[:] = $mask; @grid[$bound:$bound, $bound:$bound] = $int % 50; self.count += self.nudge($int)
    @bag.count += @bag.bump($int); @vector[$index] += $scalar % 9
    if @list: @list[-1] += push(@list, $int % 9)
    if @list: @list[-1], @list[@list[-1] % len(@list)] = $int % 50, $int % 50
    if len(@bag): @bag[-1] += $int % 9
    @dict[self.nudge(1) % 7] = self.nudge($int); @dict[$int % 7] = @dict[$int % 7] = $int % 50
    @list.append($int % 50); @list.extend($list[:3]); @list.insert($int, $int % 50); @list.reverse()
    @list.sort(); @list.sort(key=lambda n: n % 3, reverse=$bool); @list[$bound:$bound] = $list[:3]
    del @list[$bound:$bound]
    if @list: @list[$int % len(@list)] = $int % 50
    if @list: @list[-1] += $int % 5
    if @list: @list[0], @list[-1] = @list[-1], $int % 50
    if @list: del @list[$int % len(@list)]
    if a in @list: @list.remove(a)
    $list.append($int % 50); heapq.heappush(@list, $int % 50); heapq.heapify(@list)
    bisect.insort(@list, $int % 50)
    if @list: heapq.heappop(@list)
    @floats.append($float); @floats.sort(); @numbers.append($number); @numbers.sort(); @pairs.append($pair)
    @pairs.sort(); @rows.append($list[:3]); @rows.reverse(); pick(@rows, $int, [0]).append($int % 50)
    rows.append($list); rows[:1] = [$list]
    if @rows: @rows[0], @rows[-1] = @rows[-1], @rows[0]
    @deque.append($int % 50); @deque.appendleft($int % 50); @deque.rotate($int); @deque.extendleft($list[:2])
    if @deque: @deque.popleft()
    @dict[$int % 7] = $int % 50; @dict[a] = 1; @dict.pop($int, None); @dict.update($dict)
    @dict.update($pairs); @dict[a] = @dict.pop(a, 0) + 1; @dict.clear(); $dict[$int % 7] = $int % 50
    if @dict: @dict.popitem()
    @counter[$int % 5] += 1; @counter.update($list); @counter.subtract($list); del @counter[$int]
    @groups[$int % 3].append($int % 50); @groups.pop($int % 3, None)
    @set.add($int % 20); @set.add(a * 8); @set.discard($int); @set.update($list)
    @set.difference_update($list); @bag.bump($int); @bag.count = $int % 50; @bag.total = $int % 50
    $bag.items.append($int % 50); bag.items = $list; setattr(@bag, 'count', $int % 50)
    pick(@pieces, $int, Piece(0)).place = $int % 9; @pieces.append(Piece(a))
    pick($pieces, $int, Piece(0)).alive = $bool; @pieces.reverse(); @vector[$index] = $int % 50
    @vector[:] = $vector % 50; @vector[1:] = @vector[:-1]; @vector[$mask] = $int % 50
    @vector[[$index, $index]] += 1; $vector[$index] = $int % 50; $vector[$index] += 1
    $vector.fill($int % 50); @grid[$index, $index] = $int % 50; @grid[$index] = $vector % 50
    @grid[:, $index] += $vector % 5; $grid[$index, $index] = $int % 50; @grid[:] = $grid % 50
    @grid[@grid > $int] = $int % 50; ?@vector.sort(); $grid.ravel()[$int % 9] = $int % 50
    @grid[0], @grid[1] = @grid[1], @grid[0]; @vector[$index] = $float % 9; @reals[$index] = $number
    $reals[$index] *= $float; @bytes[$index] += $int % 99; $bytes[$index] = $int % 99; @list[$int] = 0
    @set.remove($int); del @dict[$int]; assert $bool or $bool or $bool; self.rows.append(@list)
    self.xs = $list; ?self.u = $vector; self.e = $dict; self.bag.items = $list
    @link.after = $link; $link.value = $int % 50; @link.items = @list; $link.items.append($int % 50)
    $link.game = self; @link.after = None; @links[$int % 3] = $link; @links.pop($int % 3, None)
    $link.value += @link.value % 5; @links.get(a % 3, @link).after = @link
    @undo.append((@list, $int % 9)); self.xs = remembered(@undo, self.xs, self.count)
    if @undo: self.xs, self.count = @undo.pop()
    if @undo: @undo[0][0].append($int % 50)
    self.notes.append($int % 50); self.noted += $int % 50; self.notes = self.notes[:]
    self.ys = self.xs if $bool else self.xs[:]; @list.extend(list($set)[:2])
    if @set: @list.append(@set.pop())
    print(end=str(push(@list, 1))[:0]); @set.intersection_update($list)
    @set.symmetric_difference_update($list)
    self.xs = pickle.loads(pickle.dumps($list)); @list.append(hash($pair) % 50)
    @list.extend(bytearray(abs(n) % 50 for n in $list)[:2]); @list.extend(heapq.nlargest(2, $list))
    @list.extend(sorted($dict.keys() & $set)[:2]); @words.append(str($pair)[:3]); @grid[..., $index] = 1
    @list.extend(deque($list, maxlen=2)); @grid[:] = np.vstack([$grid[1:], $vector]) % 50
    @vector[:] = np.concatenate([$vector[1:], [$int % 50]]) % 50
"""

REBINDINGS = """
    @int += $int % 9; @int, m = m, $int % 50; n = m = $int % 50; n, m = $pair; n, *ys = [$int, *$list]
    xs, ys = ys, xs; @list += $list[:2]; xs *= $int % 3; @tuple += ($int % 9,); @text += $mark
    @float *= $float; @number += $number; @bits ^= $bits; @set |= $set; @set -= $set; @set &= $set
    @set ^= $set; @dict |= $dict; @frozen |= {$int % 9}; bag += $int % 50; @vector += $vector % 5
    @grid -= $grid % 5; @reals *= $float; @bytes += $bytes; ?@counter += $counter; (n, m), flag = $pair, $bool
    m = (n + (n := $int % 9) + n) % 50; n += (n := $int % 9); m = fold([n, (n := $int % 9), n]) % 50
    n, (m, *ys) = $int % 50, [1, *$list]; @mask |= $mask; @scalar += $int % 9; @real *= $float; @wide >>= 1
    xs = ys = $list; xs += ys[:2]; ys = [(m := m + 1) + n for n in xs]; @words += $text[:2]; @list += $pair
    if $bool and $bool: return $int
"""

COMPOUNDS = """
if $bool:
    $block

if $bool:
    $block
elif $list:
    $block
else:
    $block

if (m := $int % 50) > $int:
    $block

if (maybe := $maybe) is not None:
    n = maybe % 50

for n in $iterable:
    $body

for n in $iterable:
    $body
else:
    $block

for n, m in $pairs:
    $body

for n, m in enumerate($iterable):
    $body

for n, m in zip(@list, $iterable):
    $body

for xs in $rows:
    $body

for mark in ('X', 'O', '.'):
    $body

while $bool:
    $body

for n in @list:
    $body
    if $bool and n in @list:
        @list.remove(n)

for n in @list:
    $body
    if $bool:
        @list.append($int % 9)

for n in reversed(@list):
    $body
    del @list[$bound:$bound]

for n, m in @dict.items():
    $body
    @dict[n] = $int % 50

for n in @dict:
    $body
    if $bool:
        @dict[$int % 7] = @dict.pop(n, 0)

for n in $set:
    $body

with Trial(@list, $int % 9) as ys:
    $block

for n in @deque:
    $body
    if $bool and $bool:
        @deque.rotate(1)

for u in $grid:
    $body

for piece in $pieces:
    piece.place = $int % 9
    $change

try:
    $change
    n = checked($int) % 50
    $change
except ValueError:
    $block

try:
    m = @list[$int] + @dict[$int]
except (IndexError, KeyError):
    $block
else:
    $change

try:
    n = $int // $int % 50
except ZeroDivisionError:
    $change
finally:
    $change

try:
    @list.remove($int)
    m = next($iterator) % 50
except (ValueError, StopIteration):
    $change

for n in $iterable:
    if (fuel := fuel - 1) < 0: break
    try:
        if $bool: continue
        m = checked($int) % 50
        if $bool: break
    except ValueError:
        $change
    finally:
        $change

while $bool:
    $body
else:
    $block

for pair, mark in $board.items():
    $body

for n, xs in $shelves.items():
    $body

for thing in ($anything, $anything):
    $body

match $anything:
    case None | 'X':
        $change
    case (n, 0 | 1 as m):
        $change
    case float() | str():
        n = 1
    case int(m) if $bool:
        $change

def fallback#(n, items=$list, m=$int):
    items.append(n % 9)
    return len(items) + $int
$block
n = (fallback#($int) + fallback#($int, m=$int)) % 50

def recur#(n):
    $change
    return $int if n <= 0 else recur#(n - 1) + $int
m = recur#($int % 3) % 50

match $int % 4:
    case 0 | 1 if $bool:
        $block
    case 2:
        $change
    case m:
        $change

match $list:
    case []:
        $change
    case [n, 1 | 2]:
        $change
    case [n, *ys, m]:
        $block

match $number:
    case True:
        n = 1
    case int():
        n = 2
    case 1 | 0:
        n = 3

match $cell, $colour:
    case Cell(0, m), _:
        $change
    case Cell(row=n), Colour.RED:
        $change

def local#(n):
    nonlocal m
    m = $int % 50
    $change
    return $int
$block
n = (local#($int) + $int + local#($int)) % 50

def produce#():
    for each in $list[:4]:
        $change
        yield each + $int
    $change
for m in produce#():
    $body

lazy# = $iterator
$block
ys = list(lazy#)[:8]

lazy# = $iterator
m = next(lazy#, 0) % 50
$block
n = fold(lazy#) % 50

lazy# = $iterator if $bool else $iterator
$block
n = sum(lazy#) % 50

lazy# = ($int for n in $list)
n = (sum(lazy#) + sum(lazy#)) % 50

late# = $function
$block
n = (late#($int) + late#($int)) % 50

view# = @dict.values()
$change
n = fold(view#) % 50

twin# = copy.deepcopy(self)
$change
twin#.count += 1
n = twin#.peek($int) % 50

?calls# = [lambda: n for n in $list]
m = sum(call() for call in calls#) % 50
""".strip().split("\n\n")

LOOP_EXITS = "if $bool: break; if $bool: continue"
