"""Rewords a request note as people write it into the plain “no hoops” that `phrases` reads."""

import re
from collections.abc import Callable

_START = r"(?:^|(?<=[.,;:!?\n(])|(?<=\bbut )|(?<=\bso )|(?<=\bas )|(?<=\bbecause ))"
_WORDS = r"(?:(?!\b(?:but|so|as|because|that|which|i)\b)[^.,;:!?\n()]){1,60}?"
_REST = r"(?:(?!\b(?:but|so|and (?:i|would)|would|could|can)\b)[^.,;:!?\n()]){0,80}"
_NOT = r"(?:n'?t| not| never)"
_REALLY = r"(?:(?:really|just|quite|much|very) )*"
_TURNED_DOWN = (
    rf"(?: is| are|'s)?(?: just| really)?{_NOT} {_REALLY}"
    r"(?:for me|me|my (?:thing|style|taste|colou?r))\b"
    rf"| (?:just )?do(?:es)?{_NOT} {_REALLY}(?:suit|fit|work for|agree with)"
    r"| never (?:suit|fit|work)s?\b"
    r"| (?:makes?|turns?) (?:me|my \w+) (?:itch|sore|green|red)\w*| irritates?| gives? me a rash"
    r"| (?:is|are) (?:a no\b|out(?! of)\b)"
    r"|\s?[?:,–—-]\s?no(?:,? thank(?:s| you))?(?=\s*(?:[.,;!\n]|$))"
)
_UNPIERCED = (
    rf"ears?(?: are| is)?{_NOT} pierced|(?:no|do{_NOT} have) (?:pierced ears|(?:ear )?piercings)"
    r"|(?:un|non)-?pierced ears"
)
_PRAISED = r"(?:is|are|would be) (?:fine|great|good|ok|okay|better|lovely)\b"
_PIECE = r"(?:(?:an?|the|any|more|big|small|long|rose|white) )*\w+(?: \w{3,}s\b)?"
_LESSER = rf"{_PIECE}(?: or {_PIECE})*"
_FAULT = "heavy|big|small|long|short|much|flashy|tight|loose|chunky|dressy|loud"


def _each_refused(listed: re.Match[str]) -> str:
    return "; no " + listed[1].replace(",", ", no ")


_RULES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"\bearings?\b", "earrings"),
    (r"\bneck(?:less|lass|lase)(?:es)?\b", "necklaces"),
    (r"\bbrac(?:let|elett|lett)e?s?\b", "bracelets"),
    (r"\byellow gold\b", "gold"),
    (r"\bw/o\b", "without"),
    (rf"\b(?:{_UNPIERCED})\b(?!.*\bclip)", "; no earrings;"),
    # What sounds like a no, and is none.
    (r"\b(?:no (?:preference|problem|issue|allerg|idea)\w*|nothing (?:beats|against))\b", ","),
    (rf"\b(?:not (?:allergic|enough|picky|fussy)|do{_NOT} (?:forget|care|know))\b", ","),
    (rf"\b(?:would{_NOT}|wo{_NOT}|never) say no to|\bnot sure\b", ","),
    (rf"\b(?:do{_NOT} (?:have|own)|(?:have{_NOT}|never) (?:tried|had|owned))\b", ","),
    (rf"\b(?:(?:ca|do|wo){_NOT}|cannot|never) stop\b|\bcould{_NOT} be\b", ","),
    # A no that comes after its subject.
    (r"\byes\b", "yes,"),
    (r"(?<=yes,),? ([\w ]{1,30}) no(?=\s*(?:[.,;!\n]|$))", r" no \1,"),
    (rf"\b(?:love|like|wear)s? ({_WORDS}),? but i do{_NOT}(?=\s*(?:[.,;!\n]|$))", r", no \1,"),
    (rf"{_START}\s*(\w{_WORDS}) ?[❌🚫👎]", r" no \1,"),
    (r"[❌🚫] ?", "; no "),
    (rf"{_START}({_WORDS})(?:{_TURNED_DOWN})", r" no \1,"),
    (r"\b(\w+) allergy\b(?! to)", r"no \1,"),
    # Other ways to say no.
    (
        rf"\b(?:do{_NOT} (?:like|want|send)|dislikes?|hates?|avoid|no) ?:([^.;:!?\n]*)",
        _each_refused,
    ),
    (r"\b((?:any|every)thing\b[\w' ]{0,20}) (?:apart from|besides|bar)\b", r"\1 except"),
    (
        r"\b(?:(?:w|sh|c)ouldn'?t(?! mind)|hated|disliked|stop|i'?m (?:so )?over)\b",
        "no",
    ),
    (r"\b(?:allergy to|sensitive to|too much(?! trouble))\b", "no"),
    (r"\b(?:less(?! than)|(?:leave|cut) out|drop the|steer clear of|done with|pass on)\b", "no"),
    (r"\b(?:already (?:have|own|got)|(?:have|own|got) (?:plenty|loads|tons) of)\b", "no"),
    # Padding, which would put the subject out of a no's reach, or pass for a title's word.
    (r"\b(?:(?:a |the )?(?:big |huge |biggest )?fan of|(?:send|give) me|any ?more)\b", ""),
    (r"\b(?:of those|anything(?! but)|too \w+(?= or\b))\b", ""),
    (r"\b(?:my|the|this|that|next|last|whole) box\b(?! chain)", ""),
    # A complaint about one piece neither asks for its like nor rules it out.
    (rf"{_START}\s*(?:the|my|those|that) {_WORDS} (?:was|were|is|are) (?:\w+ ){{0,2}}too \w+", ","),
    (rf"{_START}({_WORDS}) (?:is|are) (?:\w+ )?too (?:{_FAULT})\b", r" no \1,"),
    # What she likes less, or liked once, is neither asked for nor ruled out.
    (rf"\b(prefer\w* [\w ]{{1,30}}?) (?:to|over) (?!wear|have|get|try){_LESSER}", r"\1,"),
    (rf"\b((?:take|pick|choose) [\w ]{{1,30}}?) over {_LESSER}", r"\1,"),
    (rf"\b((?:rather|sooner) (?!than)[\w ]{{1,40}}?) than (?:have |get |wear )?{_LESSER}", r"\1,"),
    (rf"(?<=\w)(?<!\bno)(?<!\bnot)(?<!thing) (?:more|better) than {_LESSER}", ","),
    (r"(?<=\w) over (?:rose )?(?:gold|silver)\b", ","),
    (rf"\bused to (?:love|like|wear)\b{_REST}", ","),
    # A dash or an emoji ends a clause, and so does a new subject.
    (r"\s-+\s|[–—\u2600-\u27bf\U0001f300-\U0001faff]", ";"),
    (r"\b(nothing (?:too \w+|big))\b(?! or\b| and\b)", r"\1;"),
    (r"(?<!think )\b(?=i(?:'d| would| really| do)* (?:love|like|want|need|adore)\b)", "; "),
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
