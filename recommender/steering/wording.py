"""Rewords a request note as people write it into the plain “no hoops” that `phrases` reads."""

import re

_START = r"(?:^|(?<=[.,;:!?\n(])|(?<=\bbut )|(?<=\bso )|(?<=\bas )|(?<=\bbecause ))"
_WORDS = r"(?:(?!\b(?:but|so|as|because|that|which|i)\b)[^.,;:!?\n()]){1,60}?"
_REST = r"(?:(?!\b(?:but|so|and (?:i|would)|would|could|can)\b)[^.,;:!?\n()]){0,80}"
_NOT = r"(?:n'?t| not| never)"
_REALLY = r"(?:(?:really|just|quite|much|very) )*"
_TURNED_DOWN = (
    rf"(?: is| are|'s)?(?: just| really)?{_NOT} {_REALLY}(?:for me|me|my (?:thing|style|taste))\b"
    rf"| (?:just )?do(?:es)?{_NOT} {_REALLY}(?:suit|work for|agree with)"
    r"| (?:makes?|turns?) (?:me|my \w+) (?:itch|sore|green|red)\w*| irritates?| gives? me a rash"
    r"| (?:is|are) a no\b"
    r"|\s?[?:,–—-]\s?no(?:,? thank(?:s| you))?(?=\s*(?:[.,;!\n]|$))"
)
_PRAISED = r"(?:is|are|would be) (?:fine|great|good|ok|okay|better|lovely)\b"
_RULES = [
    # What sounds like a no, and is none.
    (rf"\b(?:would{_NOT}|wo{_NOT}|never) say no to|\bnot sure\b|\bunless\b", ","),
    (rf"\b(?:do{_NOT} (?:have|own)|(?:have{_NOT}|never) (?:tried|had|owned))\b", ","),
    (rf"\b(?:(?:ca|do|wo){_NOT}|cannot|never) stop\b|\bcould{_NOT} be\b", ","),
    # A no that comes after its subject.
    (rf"{_START}({_WORDS})(?:{_TURNED_DOWN})", r" no \1,"),
    (r"\b(\w+) allergy\b(?! to)", r"no \1,"),
    # Other ways to say no.
    (r"\b(?:(?:w|sh|c)ouldn'?t(?! mind)|hated|disliked|stop|allergy to|i'?m (?:so )?over)\b", "no"),
    (r"\b(?:less(?! than)|(?:leave|cut) out|drop the|steer clear of|done with)\b", "no"),
    (r"\b(?:already (?:have|own|got)|(?:have|own|got) (?:plenty|loads|tons) of)\b", "no"),
    # Padding, which would put the subject out of a no's reach, or pass for a title's word.
    (r"\b(?:(?:a |the )?(?:big |huge |biggest )?fan of|(?:send|give) me|any ?more)\b", ""),
    (r"\b(?:of those|anything(?! but)|too \w+(?= or\b))\b", ""),
    (r"\b(?:my|the|this|that|next|last|whole) box\b(?! chain)", ""),
    # A complaint about one piece neither asks for its like nor rules it out.
    (rf"{_START}\s*(?:the|my|those|that) {_WORDS} (?:was|were|is|are) (?:\w+ ){{0,2}}too \w+", ","),
    # A dash or an emoji ends a clause, and so does a new subject.
    (r"\s-+\s|[–—\u2600-\u27bf\U0001f300-\U0001faff]", ";"),
    (rf",(?=[^.,;:!?\n]{{1,40}} {_PRAISED})", ";"),
]
_COMPILED = [(re.compile(pattern, re.IGNORECASE), plain) for pattern, plain in _RULES]
_HERS = re.compile(
    r"\b(?:(?<!n't )(?<!not )(?<!'d )(?<!would )(?:love|adore|with|match) my"
    rf"|(?:loved|liked|adored) (?:my|the|those|that))\b{_REST}",
    re.IGNORECASE,
)
_THE_SAME_AGAIN = re.compile(r"\b(?:more (?:like|of)|similar|another|the same)\b", re.IGNORECASE)


def plain(note: str) -> str:
    """What she says of a piece that she has is dropped, unless she asks for more like it."""
    note = note.replace("’", "'")
    if not _THE_SAME_AGAIN.search(note):
        note = _HERS.sub(",", note)
    for pattern, wording in _COMPILED:
        note = pattern.sub(wording, note)
    return note
