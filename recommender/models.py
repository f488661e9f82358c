"""Members, what they did, and the stored stages of the snapshot."""

from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.models import Product
from recommender.engine.history import Kind
from stylespace.core import limits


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
    built_at = models.DateTimeField(default=timezone.now)
