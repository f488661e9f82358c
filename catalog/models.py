"""What the shop sells, and how it is described."""

from decimal import Decimal

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from stylespace.core import limits
from stylespace.core.fields import IdsField

NAME = limits.NAME_CHARACTERS


class Named(models.Model):
    """Everything refers to it by id, so a rename changes a label and nothing else."""

    name = models.CharField(max_length=NAME)
    key = models.TextField(editable=False)
    former_keys = models.JSONField(default=list)  # Files may go on using an earlier name.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    merged_into_id: int | None

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Category(Named):
    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="category_name")]


class Attribute(Named):
    class Kind(models.TextChoices):
        ONE = "one", "One value"
        SEVERAL = "several", "Several values"
        YES_NO = "yes-no", "Yes or no"

    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ONE)
    definition = models.TextField(blank=True)
    position = models.IntegerField(default=0)
    categories = IdsField(default=tuple)  # Empty means every category.
    # It is asked only if `parent` has one of `parent_values` or, with none listed, any value.
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    parent_values = IdsField(default=tuple)
    retired = models.BooleanField(default=False)
    version = models.IntegerField(default=1)  # Rises when its definition, or a value's, changes.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="attribute_name")]


class Value(Named):
    attribute = models.ForeignKey(Attribute, models.PROTECT, related_name="values")
    definition = models.TextField(blank=True)
    synonyms = models.JSONField(default=list)
    examples = models.JSONField(default=list)  # The hashes of photos that show it.
    split = models.BooleanField(default=False)  # Not offered, but a tag until it is re-tagged.
    split_from = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    position = models.IntegerField(default=0)
    retired = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attribute", "key"], name="value_name")]


class Wording(models.Model):
    """An edit to a definition, so that agreement can be set side by side before and after it."""

    attribute = models.ForeignKey(Attribute, models.CASCADE, related_name="wordings")
    version = models.IntegerField()
    subject = models.CharField(max_length=NAME)
    text = models.TextField()
    at = models.DateTimeField(default=timezone.now)


class Keyword(models.Model):
    """A shop's free tag. It is searchable, and makes a tag only once it is mapped to a value."""

    name = models.CharField(max_length=NAME)
    key = models.TextField(unique=True)
    value = models.ForeignKey(Value, models.PROTECT, null=True, related_name="keywords")


class Product(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        DRAFT = "draft"
        ARCHIVED = "archived"

    sku = models.CharField("SKU", max_length=NAME, unique=True)
    title = models.CharField(max_length=NAME, blank=True)
    category = models.ForeignKey(
        Category, models.PROTECT, null=True, blank=True, related_name="products"
    )
    # The narrower category that was merged into `category`. Search and request notes still know it.
    filed_as = models.ForeignKey(
        Category, models.PROTECT, null=True, editable=False, related_name="+", db_index=False
    )
    category_chosen = models.BooleanField(default=False)  # By a person, so imports leave it.
    brand = models.CharField(max_length=NAME, blank=True)
    price = models.DecimalField(max_digits=14, decimal_places=2, null=True, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    listed_at = models.DateTimeField(null=True, blank=True)
    # These three follow from other rows, and are kept here so that lists need no joins.
    in_stock = models.BooleanField(default=True)
    cover = models.CharField(max_length=32, blank=True)
    search = models.TextField(blank=True)
    composition = models.TextField(blank=True)
    description = models.TextField(blank=True)
    keywords = models.ManyToManyField(Keyword, related_name="products")

    class Meta:
        indexes = [
            models.Index(fields=["status", "in_stock", "category", "price"], name="product_facets")
        ]

    def __str__(self) -> str:
        return self.title or self.sku

    def get_absolute_url(self) -> str:
        return reverse("product", args=[self.pk])

    def price_of(self, variant: "Variant") -> Decimal | None:
        return self.price if variant.price is None else variant.price

    @property
    def offerable(self) -> bool:
        return self.status == self.Status.ACTIVE and self.in_stock


class Variant(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="variants")
    size = models.CharField(max_length=NAME, blank=True)
    colour = models.CharField(max_length=NAME, blank=True)
    options = models.CharField("other options", max_length=NAME, blank=True)
    sku = models.CharField("variant SKU", max_length=NAME, blank=True)
    stock = models.IntegerField(null=True, blank=True)  # Units owned; no figure means available.
    out = models.IntegerField(default=0)  # Of those, the units reserved or with members.
    stale_stock = models.IntegerField(null=True)  # The last figure given, if units have left since.
    price = models.DecimalField("own price", max_digits=14, decimal_places=2, null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    @property
    def available(self) -> bool:
        return self.stock is None or self.stock > self.out

    @property
    def free(self) -> int | None:
        return None if self.stock is None else max(self.stock - self.out, 0)

    @property
    def label(self) -> str:
        return " · ".join(
            filter(None, [self.size and f"Size {self.size}", self.colour, self.options])
        )


class Photo(models.Model):
    class State(models.TextChoices):
        READY = "ready"
        WAITING = "waiting"
        FAILED = "failed"

    product = models.ForeignKey(Product, models.CASCADE, related_name="photos")
    source = models.TextField(blank=True)  # The URL or path that a file gave. An upload has none.
    digest = models.CharField(max_length=32, blank=True, db_index=True)
    state = models.CharField(max_length=10, choices=State, db_index=True)
    error = models.TextField(blank=True)
    position = models.IntegerField(default=0)
    chosen = models.BooleanField(default=False)  # As the main photo, by a person.

    class Meta:
        ordering = ["-chosen", "position", "pk"]


class Encoding(models.Model):
    """What a photo model made of a photo: 16-bit floats, which `vision.encoded` lays out."""

    model = models.TextField()
    digest = models.CharField(max_length=32)
    numbers = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["model", "digest"], name="one_encoding")]


class Source(models.IntegerChoices):
    """Where an answer came from. The highest wins whole."""

    EXTRACTION = 1, "extraction"  # Suggestions that an admin accepted in bulk, unseen.
    IMPORT = 2, "import"
    CONSENSUS = 3, "consensus"
    REVIEWER = 4, "reviewer"


class Answer(models.Model):
    """One source's values for a product and attribute. Empty means "none of these"."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="answers", db_index=False)
    attribute = models.ForeignKey(Attribute, models.PROTECT, related_name="+")
    source = models.SmallIntegerField(choices=Source)
    values = IdsField()
    confidence = models.FloatField(default=1)
    disputed = models.BooleanField(default=False)  # It waits for a reviewer.
    doubtful = models.BooleanField(default=False)  # Another vote is worth asking for.
    partial = models.BooleanField(default=False)  # Only some of the values were asked about.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["product", "attribute", "source"], name="one_answer")
        ]
        indexes = [
            models.Index(
                fields=["attribute", "product"], condition=models.Q(disputed=True), name="disputes"
            )
        ]


class Tag(models.Model):
    """An accepted value. `tags.settle` derives these from answers and mapped keywords."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="tags", db_index=False)
    value = models.ForeignKey(Value, models.PROTECT, related_name="tags", db_index=False)
    source = models.SmallIntegerField(choices=Source)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["product", "value"], name="one_tag")]
        indexes = [models.Index(fields=["value", "product"], name="tag_by_value")]


class Unsettled(models.Model):
    """A product whose tags must be derived again, after a change that touched very many."""

    product = models.OneToOneField(Product, models.CASCADE, primary_key=True, related_name="+")


class Change(models.Model):
    """An admin's edit, with what it takes to undo it."""

    description = models.TextField()
    steps = models.JSONField(default=list)
    attributes = IdsField(default=tuple)  # Whose tags may differ because of it.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
    undone_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+"
    )
    undone_at = models.DateTimeField(null=True)


class GuessedCategory(models.Model):
    """A category that was accepted in bulk, unseen, and so is not to be learned from."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="+")
    category = models.ForeignKey(Category, models.PROTECT, related_name="+", db_index=False)
