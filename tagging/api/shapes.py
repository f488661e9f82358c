"""What the tagging API takes and gives."""

from typing import Any

from rest_framework import serializers as s

from catalog.models import Attribute, Product
from stylespace.core import limits
from tagging.ballots import Entry, Reply
from tagging.models import Proposal, Vote

MOST = 100  # Products in one request.
_STATES = dict(zip(Vote.State.labels, Vote.State.values, strict=True))


def _id(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=2**53, **options)


def _ids(most: int = 1_000) -> s.ListField:
    return s.ListField(child=_id(), max_length=most, default=list)


class Sent(s.Serializer):
    key = s.CharField(max_length=64, help_text="Made up by you. Sending it again does nothing.")
    tagger = _id(required=False, help_text="If given, it is refused under anyone else's sign-in.")


class ReplyShape(s.Serializer):
    attribute = _id()
    state = s.ChoiceField(list(_STATES), default="answered")
    values = _ids()
    about = _id(required=False, help_text="The one value that was asked about, in the grid.")
    milliseconds = s.IntegerField(min_value=0, max_value=3_600_000, default=0)
    version = _id(required=False, help_text="Of the attribute, as it was shown.")
    suggested = s.BooleanField(default=False, help_text="True if you saw a suggestion for it.")

    def validate(self, typed: dict[str, Any]) -> Reply:
        return Reply(**typed | {"state": _STATES[typed["state"]]})


class EntryShape(s.Serializer):
    product = _id()
    answers = s.ListField(child=ReplyShape(), max_length=1_000, default=list)
    category = _id(required=False, allow_null=True)
    skip = s.BooleanField(default=False)
    reopen = s.BooleanField(default=False)

    def validate(self, typed: dict[str, Any]) -> Entry:
        return Entry(**typed)


class BallotShape(Sent):
    entries = s.ListField(child=EntryShape(), min_length=1, max_length=MOST)
    chosen = s.BooleanField(default=False, help_text="True if it did not come from the queue.")


class Counted(s.Serializer):
    counted = s.BooleanField(help_text="False if this key had been counted before.")


class ProposalShape(Sent):
    kind = s.ChoiceField(Proposal.Kind.choices)
    attribute = s.PrimaryKeyRelatedField(
        queryset=Attribute.objects, pk_field=_id(), required=False, allow_null=True
    )
    product = s.PrimaryKeyRelatedField(
        queryset=Product.objects, pk_field=_id(), required=False, allow_null=True
    )
    name = s.CharField(max_length=limits.NAME_CHARACTERS, allow_blank=True, default="")
    note = s.CharField(max_length=2_000, allow_blank=True, default="")


class Leaving(s.Serializer):
    page = s.CharField(max_length=64, allow_blank=True, default="", help_text="Names this client.")
    have = _ids(5_000)


class Asking(Leaving):
    count = s.IntegerField(min_value=0, max_value=MOST, default=1)
    about = _id(required=False, help_text="A value, to get products for its grid.")


class Suggestion(s.Serializer):
    attribute = s.IntegerField(help_text="0 is the category.")
    values = s.ListField(child=s.IntegerField(), help_text="Empty means “none of these”.")
    confidence = s.FloatField(help_text="That the whole answer is right.")
    chance = s.FloatField(help_text="That the least sure of its values is.")
    prefill = s.BooleanField(help_text="False if it is unsure, or the text contradicts itself.")
    conflict = s.BooleanField(help_text="True if the title and the description disagree.")
    chances = s.DictField(child=s.FloatField(), help_text="For each value that is not unlikely.")
    evidence = s.CharField()


class Item(s.Serializer):
    id = s.IntegerField()
    sku = s.CharField()
    title = s.CharField()
    description = s.CharField()
    category = s.IntegerField(allow_null=True)
    photos = s.ListField(child=s.CharField())
    questions = s.ListField(child=s.IntegerField(), help_text="Ask those that apply.")
    suggestions = Suggestion(many=True)


class Questions(s.Serializer):
    version = s.CharField(help_text="Changes when the taxonomy does.")
    categories = s.ListField(child=s.DictField())
    attributes = s.ListField(child=s.DictField())


class Handed(s.Serializer):
    items = Item(many=True)
    lost = s.ListField(child=s.IntegerField(), help_text="Claims that have passed to someone else.")
    taxonomy = s.CharField(help_text="Changes when the taxonomy does.")
    waiting = s.DictField(help_text="Why there is nothing, if there is nothing.")
