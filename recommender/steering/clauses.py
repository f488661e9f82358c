"""What each “no” in a request note is about. Members often leave out the punctuation."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from catalog import phrases
from catalog.phrases import Meaning, Phrases
from recommender.steering import wording

MOST_WORDS = 100
# Words of a note that a title may have too, without being what she asks for.
_CHATTER = frozenset(
    """about after again all also always and any anything are back been before best big bit both box
    but can coming could day did does everyday everything favorite favourite feel few for from get
    give going good got great had happy has have hello her here his hope how into its just keep kind
    last less let like liked little look looking lot love loved lovely make many match maybe might
    mine month more most much need new next nice now off one ones other our out over own perfect
    please pretty really same see send sent she should some soon still style sure thank that the
    their them then there these they think this those time too try two under unless very want was
    way wear wearing week well were what when which while who why will wish with work would year yes
    you your sometimes perhaps seem suit use""".split()
)
_VAGUE = frozenset(
    """piece thing stuff item jewelry jewellery accessory stone gem metal tone colour color shade
    detail design shape finish""".split()
)
_BARE = ("", ",", ", ")
_SOME = r"(?:(?:any|a|an|the|more|even|really|very|super|too|\w+y|\w+ed|big|small|long|large) )*"
_JOIN = re.compile(rf",? ?(or|nor|and|&|/)(?: no)? ?{_SOME}")
_LINK = re.compile(rf"(?:with|in|(?:made )?(?:of|from)|(?:that|which) (?:is|are|ha\w+)) {_SOME}")
_EXCEPT = re.compile(r",? ?(?:except|unless|other than|apart from)(?: \S+){0,3} ")
_QUALITY = re.compile(
    r"\b(?:big|large|huge|heavy|long|short|small|tiny|thick|thin|wide|chunky|bulky|dangly|sparkly"
    r"|flashy|cheap|plain|tight) $"
)
_ASKED = re.compile(r" ?(?:only|instead|(?:is|are|would be) (?!not|no\b|too)|if possible)")
_POLITE = re.compile(r" ?(?:please|pls|plz)\b")


@dataclass(frozen=True)
class Thing:
    """A value, a category or, with no meanings, another word."""

    words: str
    meanings: tuple[Meaning, ...] = ()
    before: str = ""  # The words since the thing before it.
    after: str = ""
    is_noun: bool = False  # It closes its phrase, as “hoops” does and “gold” does not.
    denied: bool = False  # A “no” stands near, though it may be about something else.

    def is_like(self, other: "Thing") -> bool:
        ours, theirs = ({m.attribute for m in thing.meanings} for thing in (self, other))
        return bool(ours & theirs)


@dataclass
class Ask:
    """One thing that she wants, or a phrase that she does not: “gold hoops” is not all gold."""

    things: list[Thing]
    denied: bool
    exceptions: list[Thing] = field(default_factory=list)

    @property
    def name(self) -> str:
        def spelled(things: list[Thing]) -> str:
            return things[0].words + "".join(f" {t.before}{t.words}" for t in things[1:])

        excepted = f" except {spelled(self.exceptions)}" if self.exceptions else ""
        return spelled(self.things) + excepted


def read(
    note: str, known: Phrases, in_titles: Callable[[str], bool] = lambda _: False
) -> list[Ask]:
    things, asks = list(_things(wording.plain(note), known, in_titles)), list[Ask]()
    for at, thing in enumerate(things):
        last = asks[-1] if asks and asks[-1].denied else None
        if last and _EXCEPT.fullmatch(thing.before):
            last.exceptions.append(thing)
        elif last and _goes_on(things[at - 1], thing, bool(last.exceptions)):
            (last.exceptions or last.things).append(thing)
        else:
            listed = last and not last.exceptions and _is_listed(last, things[at:])
            own = thing.denied and (phrases.ends_in_no(thing.before) or thing.after[:4] == "free")
            asks.append(Ask([thing], bool(listed or own)))
    wanted = {ask.things[0].meanings for ask in asks if not ask.denied}
    asks = [part for ask in asks for part in _parts(ask, wanted)]
    refused = {ask.name for ask in asks if ask.denied}
    return [ask for ask in asks if ask.denied or ask.name not in refused]


def alternatives(things: list[Thing]) -> list[list[Thing]]:
    """A piece is what a phrase names if it is one thing of each group."""
    groups: list[list[Thing]] = []
    for thing in things:
        if not (groups and _JOIN.fullmatch(thing.before)):
            groups.append([])
        groups[-1].append(thing)
    return groups


def _things(note: str, known: Phrases, in_titles: Callable[[str], bool]) -> Iterator[Thing]:
    found = []
    for mention in known.find(note, every_word=True)[:MOST_WORDS]:
        word = mention.words.lower()
        stem = phrases.stem(word)
        is_noun = (
            bool(re.search(r"[^su']s$|^nickel$", word))
            or stem in _VAGUE
            or any(not meaning.attribute for meaning in mention.meanings)
            or bool(re.search(r"\b(?:nothing|too) $", note[: mention.start], re.IGNORECASE))
        )
        telling = len(word) > 2 and stem.isalpha() and _CHATTER.isdisjoint([word, stem])
        if mention.meanings or (telling and (is_noun or in_titles(word))):
            found.append((mention, is_noun))
    edges = [0, *(at for m, _ in found for at in (m.start, m.start + len(m.words))), len(note)]
    gaps = [
        re.sub(r"[ \t-]+", " ", note[start:end].lower()).lstrip(" ")
        for start, end in zip(edges[::2], edges[1::2], strict=True)
    ]
    for at, (mention, is_noun) in enumerate(found):
        words = mention.words.lower()
        yield Thing(words, mention.meanings, gaps[at], gaps[at + 1], is_noun, mention.denied)


def _goes_on(last: Thing, thing: Thing, excepting: bool) -> bool:
    """As in “gold hoops”, “hoops in gold” and “gold or silver hoops”."""
    if not thing.before:
        return not (last.is_noun or last.is_like(thing))
    if _LINK.fullmatch(thing.before):
        return True
    alternative = last.is_like(thing) and _JOIN.fullmatch(thing.before)
    narrowed = _LINK.fullmatch(last.before) or not (last.is_noun or thing.is_noun)
    return bool(alternative and (excepting or narrowed) and not _ASKED.match(thing.after))


def _is_listed(refused: Ask, rest: list[Thing]) -> bool:
    """Whether the first of `rest` carries on a list of refusals, or begins what she does want."""
    run, last = [], refused.things[-1]
    for thing in rest:
        if not (thing.before in _BARE or _JOIN.fullmatch(thing.before)):
            break
        run.append(thing)
    if not run or _ASKED.match(run[-1].after) or "more" in run[0].before.replace("no more", ""):
        return False
    joins = [join[1] if (join := _JOIN.fullmatch(thing.before)) else "" for thing in run]
    alike = any(map(last.is_like, run)) or (last.is_noun and run[-1].is_noun and any(joins))
    polite = _POLITE.match(run[-1].after)
    if joins[0]:
        return joins[0] != "and" or alike or not polite
    if any(joins):
        return alike or not polite
    several = len(run) > 1 or refused.things[0].before in _BARE
    return several and all(map(last.is_like, run)) and not polite


def _parts(ask: Ask, wanted: set[tuple[Meaning, ...]]) -> list[Ask]:
    """What becomes a chip each."""
    first, *rest = ask.things
    # Only a few of a whole category are “big”, and so of a thing that she also asks for.
    broad = first.meanings in wanted or any(not m.attribute for m in first.meanings)
    if ask.denied and first.meanings and broad and (quality := _QUALITY.search(first.before)):
        first, rest = Thing(quality[0].strip()), [Thing(first.words, first.meanings), *rest]
    things = [t for t in (first, *rest) if t.meanings or phrases.stem(t.words) not in _VAGUE]
    parts = [things] if len(alternatives(things)) > 1 else [[thing] for thing in things]
    return [Ask(own, ask.denied, ask.exceptions) for own in parts]
