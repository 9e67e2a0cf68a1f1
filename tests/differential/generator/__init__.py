"""Random well-typed AngelScript programs, the same for the same seed."""

from .declarations import generate, has_destructors
from .source import assemble, sections

__all__ = ["assemble", "generate", "has_destructors", "sections"]
