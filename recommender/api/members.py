"""Members' profiles, notes and data."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from catalog.products import in_order
from catalog.taxonomy import index
from catalog.taxonomy.index import Taxonomy
from recommender.api.shapes import SENDERS, Stored, refuse_rows, rows_of
from recommender.members import due, events, profiles, searching, taste
from recommender.members.comments import CHARACTERS
from recommender.models import Member, Note
from recommender.space import snapshot
from stylespace.core.api.routing import ADMINS, STYLISTS, Call, endpoint
from stylespace.core.api.shapes import name, names, seen, shape
from stylespace.core.errors import Refused, Stale
from stylespace.core.turns import take_turn


def _pairs(example: str) -> s.ListField:
    pair = names(min_length=2, max_length=2)
    return s.ListField(child=pair, max_length=500, required=False, help_text=example)


Profile = shape(
    "Profile",
    member=name(source="code"),
    name=name(allow_blank=True, required=False),
    status=s.ChoiceField(Member.Status.choices, required=False),
    interval=s.IntegerField(min_value=1, max_value=3_650, allow_null=True, required=False),
    budget=s.DecimalField(14, 2, min_value=0, allow_null=True, required=False),
    sizes=_pairs('[["Rings", "7"]]'),
    exclusions=_pairs('[["Category", "Earrings"], ["Metal", "Brass"]]'),
)
Edit = shape("ProfileEdit", Profile, seen=seen())
Details = shape(
    "MemberDetails",
    Edit,
    claimed_by=s.CharField(allow_null=True),
    **{field: names() for field in ("wishes", "leans_to", "avoids")},
)
Which = shape("MemberFilter", q=name(default=""), status=name(default=""), due=name(default=""))
Everything = shape(
    "MemberData",
    member=s.DictField(),
    **{
        part: s.ListField()
        for part in """sizes exclusions events comments notes boxes pieces recommended board
        experiments""".split()
    },
)
NoteShape = shape(
    "NoteShape",
    text=s.CharField(max_length=CHARACTERS),
    at=s.DateTimeField(read_only=True),
    by=s.CharField(source="user.username", read_only=True),
)


def spelled(members: list[Member]) -> list[dict[str, Any]]:
    taxonomy = index.current()
    return [
        vars(member)
        | {"sizes": profiles.sizes_of(member, taxonomy)}
        | {"exclusions": profiles.exclusions_of(member, taxonomy)}
        for member in members
    ]


@endpoint(STYLISTS, takes=Which, lists=Profile, load=spelled)
def every(call: Call) -> Any:
    found = due.due() if call.typed["due"] in ("1", "true") else Member.objects.order_by("pk")
    found = searching.matching(found, call.typed["q"])
    return found.filter(status=status) if (status := call.typed["status"]) else found


def _resolve(fields: dict[str, Any], taxonomy: Taxonomy) -> dict[str, str]:
    """Turns the names in `fields` into what is stored, and gives the faults by field."""
    faults = {}
    for field in fields.keys() & {"sizes", "exclusions"}:
        try:
            if field == "sizes":
                fields[field] = profiles.read_sizes(fields[field], taxonomy)
            else:
                fields |= profiles.read_exclusions(fields.pop(field), taxonomy)
        except Refused as refusal:
            faults[field] = str(refusal)
    return faults


@endpoint(SENDERS, takes=rows_of(Profile), gives=Stored)
@transaction.atomic
def save(call: Call) -> Any:
    """Adds or updates one member or many. A field that is left out is left alone."""
    sent, taxonomy = call.typed["rows"], index.current()
    refuse_rows({at: _resolve(fields, taxonomy) for at, fields in enumerate(sent)})
    for fields in sent:
        profiles.save(Member.objects.filter(code=fields["code"]).first() or Member(), **fields)
    return {"received": len(sent)}


@endpoint(STYLISTS, gives=Details)
def one(call: Call, member: str) -> Any:
    """Her profile, taste and wish list, and who has claimed her."""
    return _details(get_object_or_404(Member, code=member))


@endpoint(STYLISTS, takes=Edit, gives=Details)
def edit(call: Call, member: str) -> Any:
    """Changes her profile. `member` gives her another id."""
    fields = call.typed
    # A mistyped “exclusions” must not pass for none.
    unknown = dict.fromkeys(set(call.request.data) - set(Details().fields), "No such field.")
    if faults := unknown | _resolve(fields, index.current()):
        raise s.ValidationError({field: [why] for field, why in faults.items()})
    with transaction.atomic():
        take_turn()
        hers = get_object_or_404(Member, code=member)
        if fields.pop("seen", None) not in (None, profiles.seen(hers)):
            raise Stale
        profiles.save(hers, **fields)
        hers.refresh_from_db()
    return _details(hers)


def _details(hers: Member) -> dict[str, Any]:
    history = events.history(hers)
    leans, avoids = taste.in_words(snapshot.current(), history, index.current())
    return spelled([hers])[0] | {
        "seen": profiles.seen(hers),
        "claimed_by": hers.claimant and hers.claimant.username,
        "wishes": [product.sku for product in in_order(history.wished)],
        "leans_to": leans,
        "avoids": avoids,
    }


@endpoint(ADMINS, gives=Everything)
def her_data(call: Call, member: str) -> Any:
    """Everything that is stored about her."""
    return profiles.everything_about(get_object_or_404(Member, code=member), index.current())


@endpoint(ADMINS)
def erase(call: Call, member: str) -> None:
    """Erases it all."""
    profiles.erase(get_object_or_404(Member, code=member))


@endpoint(STYLISTS, lists=NoteShape)
def notes(call: Call, member: str) -> Any:
    return Note.objects.filter(member__code=member).select_related("user").order_by("-pk")


@endpoint(STYLISTS, takes=NoteShape, gives=NoteShape)
def add_note(call: Call, member: str) -> Note:
    return get_object_or_404(Member, code=member).notes.create(user=call.user, **call.typed)
