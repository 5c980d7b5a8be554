"""Each design's first token and first sentence, turn by turn, as SVG."""

import math
from collections.abc import Iterator

from centralita.bench.calls import Figures
from centralita.bench.model_parts import LABELS

# Colour and dashes both, so that neither is the only signal.
_STROKES = {
    "ollama-window": ("#c2410c", "none"),
    "window": ("#b7791f", "7 3"),
    "appended": ("#6b7280", "2 3"),
    "ours-no-partials": ("#4f5fd6", "9 3 2 3"),
    "ours": ("#0b6e64", "none"),
}
_WIDTH, _HEIGHT, _TOP, _DECADES, _TURNS = 380, 250, 40, 4.3, 30


def draw(designs: Figures) -> str:
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 920 390" font-size="12" '
        'font-family="system-ui, sans-serif" fill="#1c211f">',
        '<rect width="920" height="390" fill="#fff"/>',
        *_panel(designs, "first_token_ms", "First token", left=60),
        *_panel(designs, "first_sentence_ms", "First sentence", left=520),
    ]
    for number, name in enumerate(designs):
        x, y = 60 + number % 3 * 290, 345 + number // 3 * 22
        parts.append(_line(name, f"{x},{y} {x + 30},{y}"))
        parts.append(f'<text x="{x + 38}" y="{y + 4}">{LABELS[name]}</text>')
    return "\n".join([*parts, "</svg>\n"])


def _panel(designs: Figures, key: str, title: str, left: int) -> Iterator[str]:
    def x(turn: int) -> float:
        return round(left + _WIDTH * (turn - 1) / (_TURNS - 1), 1)

    def y(ms: float) -> float:
        return round(_TOP + _HEIGHT * (1 - min(math.log10(max(ms, 1)) / _DECADES, 1)), 1)

    yield f'<text x="{left}" y="24" font-size="14" font-weight="600">{title}, by turn</text>'
    for ms, label in ((1, "1 ms"), (10, "10 ms"), (100, "100 ms"), (1000, "1 s"), (10_000, "10 s")):
        yield f'<path d="M{left} {y(ms)}h{_WIDTH}" stroke="#e4e4df"/>'
        yield f'<text x="{left - 8}" y="{y(ms) + 4}" text-anchor="end">{label}</text>'
    for turn in (1, 5, 10, 15, 20, 25, 30):
        yield f'<text x="{x(turn)}" y="{_TOP + _HEIGHT + 18}" text-anchor="middle">{turn}</text>'
    for name, design in designs.items():
        yield _line(name, " ".join(f"{x(t['turn'])},{y(t[key])}" for t in design["turns"]))


def _line(design: str, points: str) -> str:
    colour, dashes = _STROKES[design]
    return (
        f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-dasharray="{dashes}" '
        f'stroke-width="{3 if design == "ours" else 1.6}" stroke-linejoin="round"/>'
    )
