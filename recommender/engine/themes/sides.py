"""Opposite meanings, which a sentence model puts next to each other, told apart by their words."""

import re

NO = "no"
_VERY = r"(?:(?:a|very|way|really|super|quite|pretty|so|bit|little|tad|slightly|extremely|on|the) )"
_OVER = rf"(?:too|a (?:bit|little|tad|touch)|slightly|came up|comes? up) {_VERY}*"
_RUNS = rf"(?:(?:runs?|ran|running|fits?) {_VERY}*|{_OVER})"
_VERDICTS = {
    "runs small": rf"{_RUNS}(?:small|tight|snug)|(?:siz(?:e|ed|ing)|go|went) up(?: a size)?",
    "runs large": rf"{_RUNS}(?:large|big|loose|huge|baggy)|siz(?:e|ed|ing) down",
    "true to size": "true to size|tts",
    "too short": f"{_RUNS}short",
    "too long": f"{_RUNS}long",
    "too heavy": f"{_OVER}heavy",
}
VERDICTS = tuple(_VERDICTS)
_VERDICT = re.compile(rf"\b(?:{'|'.join(f'({words})' for words in _VERDICTS.values())})\b")
_NOT = r"\b(?:no|not|never|nothing|neither|nor|without|\w+n['’]t|dont|didnt|doesnt|isnt)\b"
_DENIED = re.compile(rf"(?:{_NOT}|\b(?:if|afraid|worried)\b)(?: [\w'’]+){{0,4}} $")
# What a price or a delivery does, and what is said of a wait, is no verdict on the piece.
_OTHERWISE = re.compile(r"(?:go|went) up$")
_WAITED = re.compile(r"\b(?:took|takes?|taking|wait\w*)(?: \w+){0,2} $")
_REFUSAL = re.compile(rf"^\W*(?:(?:please|i|i'm|am|do|have|really),? )*(?:{_NOT}|enough|tired)")


def of_feedback(sentence: str) -> str:
    """Its one verdict. A sentence that denies it, or gives two, takes no side."""
    text = sentence.lower().replace("-", " ")
    found = {
        VERDICTS[(match.lastindex or 1) - 1]
        for match in _VERDICT.finditer(text)
        if not _OTHERWISE.match(match[0])
        and not any(before.search(text[: match.start()]) for before in (_DENIED, _WAITED))
    }
    return found.pop() if len(found) == 1 else ""


def of_request(sentence: str) -> str:
    return NO if _REFUSAL.match(sentence.lower()) else ""
