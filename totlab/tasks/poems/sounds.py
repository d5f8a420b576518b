"""Syllables and rhymes, by the CMU Pronouncing Dictionary (see cmudict.LICENSE)."""

import lzma
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

Sounds = list[str]  # such as ["N", "AY1", "T"]. A vowel ends in 1 or 2 if it is stressed, and in 0 if not.
HISSING = {"S", "Z", "SH", "ZH", "CH", "JH"}
VOICELESS = {"P", "T", "K", "F", "TH"}


@cache
def entries() -> dict[str, list[Sounds]]:
    """All of each word's pronunciations. The file writes a word's second one as "live(2)"."""
    text = lzma.decompress(Path(__file__).with_name("cmudict.dict.xz").read_bytes()).decode()
    found = defaultdict(list)
    for line in text.splitlines():
        name, *sounds = line.partition("#")[0].split()
        word = name.partition("(")[0]
        found[word].append(sounds)
    return dict(found)


@cache
def dictionary() -> dict[str, Sounds]:
    """Each word's first pronunciation."""
    return {word: ways[0] for word, ways in entries().items()}


def pronunciations(word: str) -> list[Sounds]:
    """The ways to say a word; none if it is unknown. A known word with 's is known too."""
    if word in entries():
        return entries()[word]
    if word.endswith("'s"):
        stem = word.removesuffix("'s")
        return [with_s(sounds) for sounds in entries().get(stem, [])]
    return []


def with_s(sounds: Sounds) -> Sounds:
    if sounds[-1] in HISSING:
        return [*sounds, "IH0", "Z"]
    if sounds[-1] in VOICELESS:
        return [*sounds, "S"]
    return [*sounds, "Z"]


def words(line: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)*", line.lower().replace("’", "'"))


def first_pronunciation(word: str) -> Sounds:
    ways = pronunciations(word)
    if not ways:
        raise KeyError(word)
    return ways[0]


def syllables(line: str) -> int:
    """By each word's first pronunciation."""
    sounds = [sound for word in words(line) for sound in first_pronunciation(word)]
    return sum(sound[-1].isdigit() for sound in sounds)


def ending(sounds: Sounds) -> str:
    """The sounds from the last stressed vowel on."""
    stressed = [place for place, sound in enumerate(sounds) if sound[-1] in "12"]
    last = max(stressed, default=0)
    text = " ".join(sound.rstrip("012") for sound in sounds[last:])
    return text.replace("IY R", "IH R")  # the dictionary writes the vowel of "here" and "near" in both ways


def rhyme(word: str) -> str:
    """The ending of a word's first pronunciation, such as "AY T" for "night"."""
    return ending(first_pronunciation(word))


@cache
def endings(word: str) -> frozenset[str]:
    return frozenset(ending(sounds) for sounds in pronunciations(word))


def rhymes(one: str, other: str) -> bool:
    """Can these words be said so that they rhyme? "live" rhymes with "give", and also with "five"."""
    return not endings(one).isdisjoint(endings(other))
