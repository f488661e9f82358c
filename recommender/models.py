"""Members, their boxes and what they did; the snapshot's stages and settings."""

from datetime import date, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.functions import Now
from django.urls import reverse
from django.utils import timezone

from catalog.models import Category, Product, Variant
from recommender.engine.history import Kind
from stylespace.core import limits
from stylespace.core.fields import IdsField
from stylespace.core.models import User
from stylespace.core.names import words

NAME, USER = limits.NAME_CHARACTERS, settings.AUTH_USER_MODEL
OPEN = ("draft", "confirmed", "shipped")  # The states of a box whose pieces are reserved.


def folded(name: str) -> str:
    return " ".join(words(name))


class Member(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        CANCELLED = "cancelled"

    code = models.CharField("member id", max_length=NAME, unique=True)
    name = models.CharField(max_length=NAME, blank=True)
    search = models.TextField(default="")  # Her name, folded. A write in bulk must set it too.
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    interval = models.IntegerField(null=True)  # Days between boxes, if not the shop's.
    budget = models.DecimalField(max_digits=14, decimal_places=2, null=True)  # For a whole box.
    sizes = models.JSONField(default=dict)  # Lists of sizes, by category id.
    excluded_categories = IdsField(default=tuple)
    excluded_values = IdsField(default=tuple)
    last_box_day = models.IntegerField(default=0)  # Days since 1970, so that SQL can add to it.
    claimed_by = models.ForeignKey(USER, models.SET_NULL, null=True, related_name="+")
    claimed_at = models.DateTimeField(null=True)
    claimed_until = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["status", "last_box_day", "id", "interval"], name="due")]

    def __str__(self) -> str:
        return self.name or self.code

    def save(self, **options: Any) -> None:
        self.search = folded(self.name)
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("member", args=[self.pk])

    @property
    def last_box(self) -> date | None:
        return date(1970, 1, 1) + timedelta(self.last_box_day) if self.last_box_day else None

    @property
    def claimant(self) -> User | None:
        return (
            self.claimed_by if self.claimed_until and self.claimed_until > timezone.now() else None
        )


class Box(models.Model):
    class State(models.TextChoices):
        DRAFT = "draft"
        CONFIRMED = "confirmed"
        SHIPPED = "shipped"
        RETURNED = "returned"
        KEPT = "kept", "Kept whole"
        CANCELLED = "cancelled"

    member = models.ForeignKey(Member, models.CASCADE, related_name="boxes")
    state = models.CharField(max_length=10, choices=State, default=State.DRAFT, db_index=True)
    stylist = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")
    note = models.TextField(blank=True)
    passed = IdsField(default=tuple)  # Products that the stylist took out again.
    seconds = models.FloatField(null=True)  # From claiming her to confirming it.
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)
    shipped_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["member"], condition=models.Q(state__in=OPEN), name="one_open_box"
            )
        ]


class BoxItem(models.Model):
    """It keeps what the packing slip said, whatever becomes of the variant."""

    class Reaction(models.TextChoices):
        DISLIKED = "disliked"
        LIKED = "liked"
        LOVED = "loved"

    class Outcome(models.TextChoices):
        RETURNED = "returned", "Back on the shelf"
        BOUGHT = "bought"
        WRITTEN_OFF = "written-off", "Written off"

    box = models.ForeignKey(Box, models.CASCADE, related_name="items")
    product = models.ForeignKey(Product, models.PROTECT, related_name="+")
    variant = models.ForeignKey(Variant, models.SET_NULL, null=True, related_name="+")
    position = models.IntegerField(default=0)
    sku = models.CharField(max_length=NAME)
    size = models.CharField(max_length=NAME, blank=True)
    label = models.TextField(blank=True)
    price = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    accepted = models.JSONField(default=list)  # The objections that it was picked in spite of.
    suggested = models.BooleanField(default=False)
    rank = models.IntegerField(null=True)  # On her list when it was picked, if it was on it.
    strategy = models.CharField(max_length=30, blank=True)
    reaction = models.CharField(max_length=10, choices=Reaction, blank=True)
    outcome = models.CharField(max_length=12, choices=Outcome, blank=True)
    comment = models.TextField(blank=True)

    class Meta:
        ordering = ["position", "pk"]

    @property
    def summary(self) -> str:
        bought = "bought" if self.outcome == self.Outcome.BOUGHT else ""
        return (" and ".join(filter(None, [self.reaction, bought])) or "no reaction").capitalize()


class StandingEvents(models.Manager["Event"]):
    def get_queryset(self) -> models.QuerySet["Event"]:
        return super().get_queryset().filter(superseded=False)

    def count(self) -> int:
        """A database counts a whole table far quicker than the rows that meet a condition."""
        every = super().get_queryset()
        return every.count() - every.filter(superseded=True).count()


class Event(models.Model):
    """Events at the same moment count in the order in which they were stored."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="events")
    product = models.ForeignKey(Product, models.PROTECT, related_name="+", db_index=False)
    kind = models.SmallIntegerField(choices=[(kind.value, kind.label) for kind in Kind])
    at = models.DateTimeField()
    key = models.CharField(max_length=100, null=True)  # The sender's own, for retries.
    item = models.ForeignKey(BoxItem, models.CASCADE, null=True, related_name="+", db_index=False)
    superseded = models.BooleanField(default=False)  # By a correction. It is kept, but not counted.

    objects = StandingEvents()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "at", "product", "kind"], name="one_event"),
            models.UniqueConstraint(
                fields=["member", "key"],
                condition=models.Q(key__isnull=False),
                name="one_event_key",
            ),
        ]
        indexes = [
            models.Index(
                fields=["item"], condition=models.Q(item__isnull=False), name="event_by_item"
            ),
            models.Index(fields=["id"], condition=models.Q(superseded=True), name="corrected"),
        ]


class Comment(models.Model):
    class Kind(models.TextChoices):
        FEEDBACK = "feedback"
        REQUEST = "request"

    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="comments")
    product = models.ForeignKey(Product, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    at = models.DateTimeField(null=True)
    rating = models.FloatField(null=True)
    digest = models.CharField(max_length=64, unique=True)  # Of all of the above.
    stored_at = models.DateTimeField(db_default=Now())


class Note(models.Model):
    """What a stylist wrote about a member."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="notes")
    user = models.ForeignKey(USER, models.PROTECT, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)


class Showing(models.Model):
    """A list of candidates as it was shown, the best first."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="showings")
    surface = models.CharField(max_length=10)
    strategy = models.CharField(max_length=30)
    products = models.JSONField()
    at = models.DateTimeField(default=timezone.now)


class Stage(models.Model):
    """One immutable output of a build. The newest of each name make up the snapshot."""

    name = models.CharField(max_length=30)
    file = models.CharField(max_length=100)
    figures = models.JSONField(default=dict)
    built_at = models.DateTimeField(default=timezone.now)


class Tuning(models.Model):
    """The one row of admins' settings for the style space."""

    components = models.IntegerField(null=True)  # Pinned, or else chosen by the data.
    weights = models.JSONField(default=dict)  # By attribute id, where it is not 1.


class MatchRule(models.Model):
    """For similar products: α if they share `must` and `prefer`, β if only `must`, else dropped."""

    category = models.OneToOneField(Category, models.PROTECT, null=True, related_name="+")
    must = models.JSONField(default=list)
    prefer = models.JSONField(default=list)
    alpha = models.FloatField(default=1)
    beta = models.FloatField(default=0.5)
    never = IdsField(default=tuple)  # Categories, both ways round.
    price_boost = models.FloatField(default=0)
    views_boost = models.FloatField(default=0)
    new_boost = models.FloatField(default=0)
