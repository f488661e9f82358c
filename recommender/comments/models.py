"""What is stored of comments: their sentences, those sentences' vectors, and the themes."""

from django.db import models
from django.urls import reverse

from catalog.models import Product
from recommender.engine.themes.sides import NO, VERDICTS
from recommender.models import NAME, Comment


class Theme(models.Model):
    kind = models.CharField(max_length=10, choices=Comment.Kind)
    side = models.CharField(max_length=20, blank=True)  # See `engine.themes.sides`.
    centre = models.BinaryField()
    model = models.TextField()  # That the centre is of. Empty once no sentence may join.
    name = models.CharField(max_length=NAME, blank=True)  # If a person has given it one.
    hidden = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="parts")
    # The rest is counted by a job, over this theme and those merged into it.
    comments = models.IntegerField(default=0)
    sentences = models.IntegerField(default=0)
    rating = models.FloatField(null=True)
    keywords = models.JSONField(default=list)
    examples = models.JSONField(default=list)  # Ids, so that a quote goes with its member.
    products = models.JSONField(default=list)  # Each an id, its comments here, and all of them.
    months = models.JSONField(default=list)
    trend = models.JSONField(null=True)
    asks = models.JSONField(default=list)  # For each thing asked for, what it may mean.

    def __str__(self) -> str:
        if self.name or self.side in VERDICTS:
            return self.name or self.side.capitalize()
        words = ", ".join(self.keywords[:3]) or f"theme {self.pk}"
        return f"Not wanted: {words.removeprefix('no ')}" if self.side == NO else words.capitalize()

    def get_absolute_url(self) -> str:
        return reverse("theme", args=[self.pk])


class Reading(models.Model):
    """Says that a comment has been read, even if it held no sentence."""

    comment = models.OneToOneField(Comment, models.CASCADE, primary_key=True, related_name="+")
    model = models.TextField()


class Sentence(models.Model):
    comment = models.ForeignKey(Comment, models.CASCADE, related_name="+")
    product = models.ForeignKey(  # Its comment's, so that one index answers a product's page.
        Product, models.PROTECT, null=True, related_name="+", db_index=False
    )
    text = models.TextField()
    digest = models.BigIntegerField(db_index=True)
    side = models.CharField(max_length=20, blank=True)
    theme = models.ForeignKey(Theme, models.SET_NULL, null=True, related_name="+")
    closeness = models.IntegerField(default=0)  # The cosine to its theme's centre, in thousandths.

    class Meta:
        indexes = [models.Index(fields=["product", "theme", "comment"], name="said_of")]


class Embedding(models.Model):
    """One for each wording, however often it is used."""

    digest = models.BigIntegerField(primary_key=True)
    model = models.TextField()
    numbers = models.BinaryField()
