"""Members, what they did, and the stored stages of the snapshot."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.models import Category, Product
from recommender.engine.history import Kind
from stylespace.core import limits
from stylespace.core.fields import IdsField


class Member(models.Model):
    code = models.CharField("member id", max_length=limits.NAME_CHARACTERS, unique=True)
    name = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)

    def __str__(self) -> str:
        return self.name or self.code

    def get_absolute_url(self) -> str:
        return reverse("member", args=[self.pk])


class Event(models.Model):
    """Events at the same moment count in the order in which they were stored."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="events", db_index=False)
    product = models.ForeignKey(Product, models.PROTECT, related_name="+", db_index=False)
    kind = models.SmallIntegerField(choices=[(kind.value, kind.label) for kind in Kind])
    at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "at", "product", "kind"], name="one_event")
        ]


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
