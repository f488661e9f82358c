"""Cuts comments into sentences."""

import html
import re

LONGEST = 300  # Characters. A run-on sentence is cut at a space.
MOST = 40  # Sentences read of one comment.
_BREAK = re.compile(r"(?<=[.!?…])\s+|(?<=[a-z]{2}[.!?])(?=[A-Za-z]{2})|(?<=[。！？])|[\r\n]+")
_PIECE = re.compile(rf"\S.{{0,{LONGEST - 1}}}(?!\S)|\S{{{LONGEST}}}")
_NO_CHARACTER = re.compile(r"&#[0-9]{9,};?")  # `html.unescape` raises on thousands of digits.
_WORD = re.compile(r"[^\W\d_]{2}")
_ASKING = re.compile(
    r"""\b(?:please|thanks|thank\ you|if\ possible|maybe|really|hi|hello
    |(?:i\ would|i['’]d|would)\ (?:really\ )?(?:love|like)|i\ (?:want|need)
    |(?:i['’]m\ |i\ am\ )?(?:hoping|looking)\ (?:for|to)|(?:can|could|may)\ (?:i|you)
    |(?:to\ )?(?:send|try|get|see|receive|include)(?:\ me)?
    |(?:some|any)thing(?:\ with|\ in)?|some|another|more
    |(?:(?:in|for)\ )?(?:my\ |the\ )?(?:this|next)\ (?:time|month|box))\b""",
    re.IGNORECASE | re.VERBOSE,
)


def split(text: str) -> list[str]:
    """What holds no word, such as a row of emoji, is no sentence."""
    text = html.unescape(_NO_CHARACTER.sub(" ", text))
    parts = (" ".join(part.split()) for part in _BREAK.split(text))
    pieces = (piece for part in parts for piece in _PIECE.findall(part))
    return [piece for piece in pieces if _WORD.search(piece)][:MOST]


def gist(request: str) -> str:
    """Less its ways of asking, by which the model would group it as much as by what it asks for."""
    rest = " ".join(_ASKING.sub(" ", request).split()).strip(" .,!?")
    return rest if _WORD.search(rest) else request
