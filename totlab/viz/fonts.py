"""Text in any script. matplotlib's own font lacks most of them, so others are borrowed from the system."""

import unicodedata
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

OWN = FT2Font(font_manager.findfont("DejaVu Sans")).get_charmap()
BORROWED: list[str] = []  # font families that every picture falls back on


@cache
def _fonts() -> list[tuple[str, frozenset[int]]]:
    """The path and characters of each upright, regular font. Not from matplotlib's list, which goes stale."""
    fonts = []
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError, ValueError):
            font = FT2Font(path)
            regular = font.style_name in ("Regular", "Book", "Normal", "Roman")
            if regular and font.scalable and not any(word in font.family_name for word in ("Last", "Color")):
                fonts.append((path, frozenset(font.get_charmap())))
    return fonts


@cache
def _can_draw(character: str) -> bool:
    """Whether some font has a character. If matplotlib's own does not, that font is borrowed."""
    if character.isascii() or ord(character) in OWN:
        return True
    for path, characters in _fonts():
        if ord(character) in characters:
            family = FT2Font(path).family_name
            if family not in BORROWED:
                font_manager.fontManager.addfont(path)
                BORROWED.append(family)
            return True
    return False


def legible(text: str) -> str:
    """Text with no empty boxes: a character that no installed font has is written as its code."""
    text = unicodedata.normalize("NFC", text)
    return "".join(c if _can_draw(c) else f"<U+{ord(c):04X}>" for c in text)


def letters(text: str) -> int:
    """The room that text takes in monospaced letters. A borrowed character is given two."""
    return sum(1 if c.isascii() or ord(c) in OWN else 2 for c in text)
