"""Made-up comments and request notes, with themes and trends planted in them."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from random import Random

from recommender.members.comments import Said
from recommender.models import BoxItem, Member

# One of each {a|b} is picked.
FAULTS = {
    "small": "{It|This one|The band|The piece} {runs small|runs a bit small|is too tight|is a "
    "little snug}{| on me| for me}.",
    "large": "{It|This one|The band|The piece} {runs large|runs big|is too loose|is way too big}"
    "{| on me| for me}.",
    "tarnish": "{The plating|The finish|The metal} {tarnished|started to tarnish|tarnished and "
    "went dull} {after a week|within days|very quickly|after two wears}.",
    "clasp": "The clasp {is fiddly|is hard to close|keeps coming open|is stiff}{| and annoying|, "
    "sadly| every time}.",
    "skin": "It {irritated my skin|made my skin itch|gave my skin a rash|left my skin red and "
    "itchy}{| by noon| after an hour| straight away}.",
}
PRAISE = {
    "compliments": "I {got|had|received} {so many|lots of|several|endless} compliments{| on it| at "
    "work| from friends}!",
    "sparkle": "It {sparkles|shines|shimmers|glitters} {beautifully|so nicely|like mad} in the "
    "{light|sunlight|evening light}.",
    "value": "{Great|Very good|Excellent|Lovely} quality for {the price|the money|what it costs|"
    "this price}.",
}
ASIDES = (
    "My cat ran off with the ribbon.|We were away when it came.|Hello from Leeds!|😍😍|"
    "Muy bonito, gracias.|My sister has her eye on it.|Still making up my mind."
).split("|")
# Each wording, and its weight a year ago, three months ago and today.
REQUESTS = {
    "pearls": (
        "{I would love|Please send|I'm hoping for|Could I try} {pearls|something with pearls|"
        "some pearls|anything with pearls}{| this time| next month}.",
        (0.4, 0.4, 6),
    ),
    "chokers": (
        "{I would love|Please send|I'm hoping for|Could I try} {a choker|chokers|another choker|"
        "a simple choker}{| this time| next month}.",
        (4, 2, 0),
    ),
    "wedding": (
        "{Something|I need something|Anything} {gold|in gold} for {a|my sister's|a friend's} "
        "wedding{|, no hoops}.",
        (2, 2, 2),
    ),
    "office": (
        "{Simple|Quiet|Understated|Discreet} pieces {for|to wear to|that suit} {the office|my "
        "office job|office meetings}.",
        (2, 2, 2),
    ),
}
RATINGS = {"disliked": (1, 2), "": (3,), "liked": (4,), "loved": (5,)}
TALKATIVE, NOTES = 0.4, 0.25  # For each piece, and for each box.


def worded(pattern: str, random: Random) -> str:
    return re.sub(r"\{(.*?)\}", lambda match: random.choice(match[1].split("|")), pattern)


def fault_of(sku: str, category: str) -> str:
    """What a piece's critics tend to say."""
    worn = {"Rings": ["small", "large"], "Bracelets": ["small", "large", "clasp"]}
    return Random(sku).choice([*worn.get(category, ["clasp", "skin"]), "tarnish"])


def _remark(item: BoxItem, random: Random) -> str:
    fault = FAULTS[fault_of(item.sku, str(item.product.category))]
    pleased = item.reaction in ("liked", "loved")
    parts = [random.choice(list(PRAISE.values())) if pleased else fault]
    if pleased and random.random() < 0.2:
        parts.append(fault)
    if random.random() < 0.1:
        parts.append(random.choice(ASIDES))
    return " ".join(worded(part, random) for part in parts)


def _request(member: Member, at: datetime, today: datetime, random: Random) -> Said:
    ago = (today - at).days
    weights = [
        recent + (now - recent) * (90 - ago) / 90 if ago < 90 else (old + recent) / 2
        for _, (old, recent, now) in REQUESTS.values()
    ]
    [(pattern, _)] = random.choices(list(REQUESTS.values()), weights)
    return Said(0, member.code, None, "request", worded(pattern, random), at)


def make_up(items: Sequence[BoxItem], today: datetime) -> Iterator[Said]:
    """Also writes each remark on its piece of the box."""
    random = Random(len(items))
    for item in items:
        member, at = item.box.member, item.box.closed_at or today
        if not item.comment and random.random() < TALKATIVE:
            item.comment, rating = _remark(item, random), random.choice(RATINGS[item.reaction])
            yield Said(0, member.code, item.product.pk, "feedback", item.comment, at, rating)
        if item.position == 0 and random.random() < NOTES:
            yield _request(member, at + timedelta(days=1), today, random)
