"""What a tagger's page asks for and sends: products, votes and proposals."""

from typing import Any

from rest_framework.exceptions import PermissionDenied

from catalog.signals import TAXONOMY
from catalog.taxonomy import index
from stylespace.core import stamps
from stylespace.core.api.routing import TAGGERS, Call, endpoint
from stylespace.core.errors import Refused
from tagging import ballots, floor, proposals
from tagging.api import shapes
from tagging.queue import claims


def _her_own(call: Call) -> dict[str, Any]:
    if call.typed.pop("tagger", call.user.pk) != call.user.pk:
        raise PermissionDenied("These answers are someone else's.")
    return call.typed


@endpoint(TAGGERS, gives=shapes.Questions)
def taxonomy(call: Call) -> Any:
    """The attributes in the order they are asked, with their values, scopes and conditions."""
    return floor.taxonomy()


@endpoint(TAGGERS, takes=shapes.Asking, gives=shapes.Handed)
def take(call: Call) -> Any:
    """Claims products for you, and renews the claims that you `have`."""
    tagger, typed, about = call.user, call.typed, None
    if "about" in typed and (about := index.current().all_values.get(typed["about"])) is None:
        raise Refused(f"No value has the id {typed['about']}.")
    lost = claims.renew(tagger, typed["have"]) if typed["have"] else []
    taken = claims.take(tagger, typed["page"], typed["count"], typed["have"], about)
    return {
        "items": floor.items(taken),
        "lost": lost,
        "taxonomy": stamps.current(TAXONOMY),
        "waiting": {} if taken or not typed["count"] else floor.why_nothing(tagger),
    }


@endpoint(TAGGERS, takes=shapes.Leaving)
def leave(call: Call) -> None:
    """Gives back this page's claims, except those that you still `have`."""
    claims.leave(call.user, call.typed["page"], call.typed["have"])


@endpoint(TAGGERS, takes=shapes.BallotShape, gives=shapes.Counted)
def vote(call: Call) -> Any:
    """Casts your votes. Safe to retry."""
    return {"counted": ballots.submit(call.user, **_her_own(call))}


@endpoint(TAGGERS, takes=shapes.ProposalShape)
def propose(call: Call) -> None:
    """Proposes a value or an attribute, or flags an unclear definition. Safe to retry."""
    proposals.propose(call.user, **_her_own(call))
