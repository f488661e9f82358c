"""What taggers are asked, what they said, and what reviewers decided."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models import Attribute, Product, Value
from stylespace.core import limits
from stylespace.core.fields import IdsField

USER = settings.AUTH_USER_MODEL


class Reason(models.IntegerChoices):
    """Why a vote was asked for."""

    FIRST = 1, "first"
    SAMPLE = 2, "sample"  # Random or fixed overlap.
    DOUBT = 3, "doubt"
    GOLD = 4, "gold"
    RETAG = 5, "retag"
    CHOSEN = 6, "chosen"  # She opened the product herself, perhaps after seeing its tags.
    IMPORTED = 7, "imported"
    SUGGESTED = 8, "suggested"  # A first vote, with a suggestion shown.


# Votes that were blind, and were asked for whatever others had said. Agreement rests on these.
MEASURED = (Reason.FIRST, Reason.SAMPLE, Reason.IMPORTED)


class Ballot(models.Model):
    """One submission. Its key, which the client makes up, is why a retry never counts twice."""

    tagger = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    products = models.IntegerField()
    milliseconds = models.BigIntegerField()
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tagger", "key"], name="one_ballot")]


class Vote(models.Model):
    """One tagger's answer. Only `current` and `measured` ever change, when it is superseded."""

    class State(models.IntegerChoices):
        ANSWERED = 1, "answered"
        NONE = 2, "none"
        UNSURE = 3, "unsure"
        WITHDRAWN = 4, "withdrawn"

    SURE = (State.ANSWERED, State.NONE)

    product = models.ForeignKey(Product, models.PROTECT, related_name="votes")
    attribute = models.ForeignKey(Attribute, models.PROTECT, related_name="+")
    tagger = models.ForeignKey(USER, models.PROTECT, related_name="+")
    about = models.BigIntegerField(default=0)  # If not 0, she was asked about this one value only.
    state = models.SmallIntegerField(choices=State)
    values = IdsField()
    reason = models.SmallIntegerField(choices=Reason)
    milliseconds = models.IntegerField(default=0)
    at = models.DateTimeField(default=timezone.now)
    ballot = models.ForeignKey(Ballot, models.PROTECT, null=True, related_name="+", db_index=False)
    supersedes = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", db_index=False
    )
    version = models.IntegerField()  # Of the attribute's definitions.
    current = models.BooleanField()
    measured = models.BooleanField()  # Her last blind word, even if she has since seen the others'.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["product", "attribute", "tagger", "about"],
                condition=models.Q(current=True),
                name="one_current_vote",
            )
        ]
        indexes = [  # Counts what a change to the taxonomy touches, without reading the rows.
            models.Index(fields=["attribute", "values", "current"], name="votes_by_answer")
        ]


class Fit(models.Model):
    """What an attribute's votes taught about its taggers. It is stale while `wanted` > `built`."""

    attribute = models.OneToOneField(Attribute, models.CASCADE, primary_key=True, related_name="+")
    reliability = models.JSONField(default=dict)
    wanted = models.BigIntegerField(default=0)
    built = models.BigIntegerField(default=0)


class Campaign(models.Model):
    """With no attributes, categories or products listed, it takes in all of them, new ones too."""

    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    attributes = IdsField(default=tuple)
    categories = IdsField(default=tuple)
    products = IdsField(default=tuple)
    overlap = models.SmallIntegerField(
        default=0
    )  # Votes for each answer; 0 asks only where needed.
    check_imported = models.BooleanField(default=False)
    paused = models.BooleanField(default=False)
    # A re-tag: votes up to `after_vote` were cast before the value `cause` existed.
    cause = models.ForeignKey(Value, models.PROTECT, null=True, related_name="+")
    replaces = models.ForeignKey(Value, models.PROTECT, null=True, related_name="+")  # If split.
    after_vote = models.BigIntegerField(default=0)


class Task(models.Model):
    """An index of open questions, which `queue.planning` derives. Its lists read “,3,7,”."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    first = models.BooleanField()  # Nobody has answered yet, as opposed to a second opinion.
    attributes = models.TextField()
    voters = models.TextField()
    sureness = models.SmallIntegerField(default=0)  # Of the machine, in tenths.

    class Meta:
        indexes = [
            models.Index(fields=["-campaign", "first", "sureness", "product"], name="queue_order")
        ]


class Claim(models.Model):
    """A product that a tagger was handed. It outlives its time, for a late answer's reasons."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+", db_index=False)
    tagger = models.ForeignKey(USER, models.CASCADE, related_name="+")
    page = models.CharField(max_length=64)
    reasons = models.JSONField(default=dict)
    exclusive = models.BooleanField()
    until = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["product", "tagger"], name="one_claim_each"),
            models.UniqueConstraint(
                fields=["product"], condition=models.Q(exclusive=True), name="one_holder"
            ),
        ]


class Skip(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="+", db_index=False)
    tagger = models.ForeignKey(USER, models.CASCADE, related_name="+")
    until = models.DateTimeField()


class Peek(models.Model):
    """She has been shown this product's answers, so what she says of it now is not blind."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+", db_index=False)
    tagger = models.ForeignKey(USER, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tagger", "product"], name="one_peek")]


class Gold(models.Model):
    """A product whose reviewer's answers are known to be right, and are put to every tagger."""

    product = models.OneToOneField(Product, models.CASCADE, primary_key=True, related_name="gold")


class Ruling(models.Model):
    """A reviewer's decision."""

    product = models.ForeignKey(Product, models.PROTECT, related_name="+")
    attribute = models.ForeignKey(Attribute, models.PROTECT, related_name="+")
    values = IdsField(default=tuple)
    handed_back = models.BooleanField(default=False)  # To the taggers.
    user = models.ForeignKey(USER, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)


class Flag(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    attribute = models.ForeignKey(Attribute, models.PROTECT, related_name="+")
    user = models.ForeignKey(USER, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    settled_by = models.ForeignKey(Ruling, models.SET_NULL, null=True, related_name="+")


class Proposal(models.Model):
    class Kind(models.TextChoices):
        VALUE = "value", "Missing value"
        ATTRIBUTE = "attribute", "Missing attribute"
        UNCLEAR = "unclear", "Unclear definition"

    kind = models.CharField(max_length=10, choices=Kind)
    attribute = models.ForeignKey(Attribute, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    note = models.TextField(blank=True)
    product = models.ForeignKey(Product, models.PROTECT, null=True, related_name="+")
    tagger = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
    key = models.CharField(max_length=64)
    at = models.DateTimeField(default=timezone.now)
    accepted = models.BooleanField(null=True)  # NULL while it is open.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tagger", "key"], name="one_proposal")]


class Report(models.Model):
    """Figures that a job works out, so that their page opens at once at any size."""

    name = models.CharField(max_length=30, primary_key=True)
    figures = models.JSONField()
    at = models.DateTimeField()


class Guesses(models.Model):
    """The suggestions for one attribute, or with 0 for the category. A job derives them."""

    attribute = models.BigIntegerField(primary_key=True)
    inputs = models.CharField(max_length=32)  # A hash of all that they were learned from.
    figures = models.JSONField()
    doubts = models.JSONField()  # Product, values tagged, values guessed, and confidence.
    arrays = models.BinaryField()
