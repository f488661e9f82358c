"""Outfits, and what people said of which piece goes better."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models import Product
from stylespace.core import limits
from stylespace.core.fields import IdsField

USER = settings.AUTH_USER_MODEL


class Outfit(models.Model):
    name = models.CharField(max_length=limits.NAME_CHARACTERS, unique=True)
    products = IdsField()
    stylist = models.ForeignKey(USER, models.PROTECT, null=True, related_name="+")  # Or imported.
    removed = models.BooleanField(default=False)  # Kept, so that it can be put back.

    def __str__(self) -> str:
        return f"Outfit {self.name}" if self.name.isdecimal() else self.name


class Comparison(models.Model):
    """`proposed` was thought to go better with `anchor` than `other` does."""

    class Answer(models.TextChoices):
        PROPOSED = "proposed"
        OTHER = "other"
        NEITHER = "neither"

    anchor = models.ForeignKey(Product, models.PROTECT, related_name="+", db_index=False)
    proposed = models.ForeignKey(Product, models.PROTECT, related_name="+", db_index=False)
    other = models.ForeignKey(Product, models.PROTECT, related_name="+", db_index=False)
    answer = models.CharField(max_length=10, choices=Answer)
    user = models.ForeignKey(USER, models.PROTECT, related_name="+", db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["user", "anchor", "proposed", "other"], name="one_comparison"
            )
        ]
