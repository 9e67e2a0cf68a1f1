"""Makes a failing program smaller, by putting the simpler form of each marked part in its place."""

import time
from dataclasses import dataclass, field

from generator.source import CLOSE, ELSE, OPEN


@dataclass
class Part:
    simpler: str = ""
    pieces: list = field(default_factory=list)  # text and parts
    is_replaced: bool = False

    def text(self):
        if self.is_replaced:
            return self.simpler
        return "".join(piece if isinstance(piece, str) else piece.text() for piece in self.pieces)

    def children(self):
        return [piece for piece in self.pieces if isinstance(piece, Part) and not piece.is_replaced]


def parse(marked):
    first, *rest = marked.split(OPEN)
    open_parts = [Part(pieces=[first])]
    for chunk in rest:
        simpler, text = chunk.split(ELSE)
        inside, *after_closes = text.split(CLOSE)
        part = Part(simpler, [inside])
        open_parts[-1].pieces.append(part)
        open_parts.append(part)
        for after in after_closes:
            open_parts.pop()
            open_parts[-1].pieces.append(after)
    return open_parts[0]


def shrink(marked, still_fails, seconds):
    """The smallest text that was found in the time for which still_fails(text) holds."""
    root = parse(marked)
    deadline = time.monotonic() + seconds

    def try_replacing(part):
        part.is_replaced = True
        part.is_replaced = time.monotonic() < deadline and still_fails(root.text())
        return part.is_replaced

    has_shrunk = True
    while has_shrunk:
        has_shrunk = False
        level = root.children()
        while level:
            # Last first, since uses follow declarations.
            has_shrunk |= any([try_replacing(part) for part in reversed(level)])
            level = [child for part in level if not part.is_replaced for child in part.children()]
    return root.text()
