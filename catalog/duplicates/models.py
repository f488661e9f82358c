"""The pairs that were found, and the photos that were compared to find them."""

from django.db import models

from catalog.models import Product


class Duplicate(models.Model):
    """`first` is the older product. A dismissed pair is kept for good, so that it never returns."""

    class Evidence(models.TextChoices):
        FILE = "file", "The very same photo file"
        COPY = "copy", "The same photo, resized, cropped or saved again"
        TEXT = "text", "The same title, and the same or nearly the same description"
        TITLE = "title", "The same uncommon title, and nothing to tell them apart"

    first = models.ForeignKey(Product, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Product, models.CASCADE, related_name="+")
    photo = models.CharField(max_length=5, choices=Evidence, blank=True)
    text = models.CharField(max_length=5, choices=Evidence, blank=True)
    dismissed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_duplicate")]

    @property
    def products(self) -> tuple[Product, Product]:
        return self.first, self.second

    @property
    def evidence(self) -> list[str]:
        return [self.Evidence(found).label for found in (self.photo, self.text) if found]


class PhotoComparison(models.Model):
    """Whether one photo is a copy of another, by their hashes, so that each pair is opened once."""

    digests = models.CharField(max_length=64, primary_key=True)
    same = models.BooleanField()
