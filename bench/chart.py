"""The chart of the benchmarks' times, as SVG."""

from math import log10

from suite import Table

# Each runner differs in both colour and shape.
SERIES = {
    "native": ("Cherub native", "#0072b2", '<circle r="5"/>'),
    "vm": ("Cherub VM", "#009e73", '<rect x="-4.5" y="-4.5" width="9" height="9"/>'),
    "luajit": ("LuaJIT", "#e69f00", '<path d="M0-6 6 0 0 6-6 0z"/>'),
    "lua": ("Lua 5.4", "#cc79a7", '<path d="M0-6 6 5-6 5z"/>'),
    "asvm": ("Stock AngelScript", "#666666", '<path d="M0 6 6-5-6-5z"/>'),
}
TICKS = [0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500]
WIDTH, LEFT, RIGHT, TOP, ROW = 760, 130, 730, 80, 22


def place(ratio: float) -> float:
    clamped = min(max(ratio, TICKS[0]), TICKS[-1])
    return round(LEFT + (RIGHT - LEFT) * log10(clamped / TICKS[0]) / log10(TICKS[-1] / TICKS[0]), 1)


def marker(runner: str, x: float, y: float) -> str:
    _, colour, shape = SERIES[runner]
    return f'<g transform="translate({x} {y})" fill="{colour}">{shape}</g>'


def draw(speed: Table) -> str:
    """A row for each program, with a mark for each runner at its time as a multiple of C's."""
    rows = {name: row for name, row in speed.items() if "c" in row}
    runners = [runner for runner in SERIES if any(runner in row for row in rows.values())]
    bottom = TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 20}" font-family="sans-serif" '
        'font-size="13" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{LEFT}" y="24" font-size="15">Time as a multiple of hand-written C (further left is faster)</text>',
    ]
    for index, runner in enumerate(runners):
        x = LEFT + 6 + index * 120
        parts += [marker(runner, x, 46), f'<text x="{x + 11}" y="50">{SERIES[runner][0]}</text>']
    for tick in TICKS:
        colour = "#222" if tick == 1 else "#ddd"
        parts.append(f'<path d="M{place(tick)} {TOP - 12}V{bottom - 8}" stroke="{colour}"/>')
        parts.append(f'<text x="{place(tick)}" y="{bottom + 8}" text-anchor="middle">{tick:g}×</text>')
    for index, (name, row) in enumerate(rows.items()):
        y = TOP + ROW * index
        weight = "bold" if name == "geometric mean" else "normal"
        parts.append(f'<path d="M{LEFT} {y}H{RIGHT}" stroke="#eee"/>')
        parts.append(f'<text x="{LEFT - 10}" y="{y + 4}" text-anchor="end" font-weight="{weight}">{name}</text>')
        parts += [marker(runner, place(row[runner] / row["c"]), y) for runner in runners if runner in row]
    return "\n".join([*parts, "</svg>\n"])
