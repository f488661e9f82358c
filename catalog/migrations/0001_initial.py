import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import stylespace.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Keyword",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("key", models.TextField(unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Product",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("sku", models.CharField(max_length=255, unique=True, verbose_name="SKU")),
                ("title", models.CharField(blank=True, max_length=255)),
                ("category_chosen", models.BooleanField(default=False)),
                ("brand", models.CharField(blank=True, max_length=255)),
                (
                    "price",
                    models.DecimalField(blank=True, decimal_places=2, max_digits=14, null=True),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("draft", "Draft"),
                            ("archived", "Archived"),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("listed_at", models.DateTimeField(blank=True, null=True)),
                ("in_stock", models.BooleanField(default=True)),
                ("cover", models.CharField(blank=True, max_length=32)),
                ("search", models.TextField(blank=True)),
                ("composition", models.TextField(blank=True)),
                ("description", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Attribute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("key", models.TextField(editable=False)),
                ("former_keys", models.JSONField(default=list)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("one", "One value"),
                            ("several", "Several values"),
                            ("yes-no", "Yes or no"),
                        ],
                        default="one",
                        max_length=10,
                    ),
                ),
                ("definition", models.TextField(blank=True)),
                ("position", models.IntegerField(default=0)),
                ("categories", stylespace.core.fields.IdsField(default=tuple)),
                ("parent_values", stylespace.core.fields.IdsField(default=tuple)),
                ("retired", models.BooleanField(default=False)),
                ("version", models.IntegerField(default=1)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.attribute",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.attribute",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("key", models.TextField(editable=False)),
                ("former_keys", models.JSONField(default=list)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.category",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("description", models.TextField()),
                ("steps", models.JSONField(default=list)),
                ("attributes", stylespace.core.fields.IdsField(default=tuple)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(null=True)),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Unsettled",
            fields=[
                (
                    "product",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="catalog.product",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="product",
            name="category",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="products",
                to="catalog.category",
            ),
        ),
        migrations.AddField(
            model_name="product",
            name="keywords",
            field=models.ManyToManyField(related_name="products", to="catalog.keyword"),
        ),
        migrations.CreateModel(
            name="Photo",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("source", models.TextField(blank=True)),
                ("digest", models.CharField(blank=True, db_index=True, max_length=32)),
                (
                    "state",
                    models.CharField(
                        choices=[("ready", "Ready"), ("waiting", "Waiting"), ("failed", "Failed")],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("position", models.IntegerField(default=0)),
                ("chosen", models.BooleanField(default=False)),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="photos",
                        to="catalog.product",
                    ),
                ),
            ],
            options={
                "ordering": ["-chosen", "position", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.SmallIntegerField(
                        choices=[(2, "import"), (3, "consensus"), (4, "reviewer")]
                    ),
                ),
                ("values", stylespace.core.fields.IdsField()),
                ("confidence", models.FloatField(default=1)),
                ("disputed", models.BooleanField(default=False)),
                ("doubtful", models.BooleanField(default=False)),
                ("partial", models.BooleanField(default=False)),
                (
                    "attribute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.attribute",
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="answers",
                        to="catalog.product",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Value",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("key", models.TextField(editable=False)),
                ("former_keys", models.JSONField(default=list)),
                ("definition", models.TextField(blank=True)),
                ("synonyms", models.JSONField(default=list)),
                ("examples", models.JSONField(default=list)),
                ("split", models.BooleanField(default=False)),
                ("position", models.IntegerField(default=0)),
                ("retired", models.BooleanField(default=False)),
                (
                    "attribute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="values",
                        to="catalog.attribute",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.value",
                    ),
                ),
                (
                    "split_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.value",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "source",
                    models.SmallIntegerField(
                        choices=[(2, "import"), (3, "consensus"), (4, "reviewer")]
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tags",
                        to="catalog.product",
                    ),
                ),
                (
                    "value",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="tags",
                        to="catalog.value",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="keyword",
            name="value",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="keywords",
                to="catalog.value",
            ),
        ),
        migrations.CreateModel(
            name="Variant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("size", models.CharField(blank=True, max_length=255)),
                ("colour", models.CharField(blank=True, max_length=255)),
                (
                    "options",
                    models.CharField(blank=True, max_length=255, verbose_name="other options"),
                ),
                ("sku", models.CharField(blank=True, max_length=255, verbose_name="variant SKU")),
                ("stock", models.IntegerField(blank=True, null=True)),
                ("out", models.IntegerField(default=0)),
                ("stale_stock", models.IntegerField(null=True)),
                (
                    "price",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=14,
                        null=True,
                        verbose_name="own price",
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="variants",
                        to="catalog.product",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Wording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.IntegerField()),
                ("subject", models.CharField(max_length=255)),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "attribute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wordings",
                        to="catalog.attribute",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="attribute",
            constraint=models.UniqueConstraint(fields=("key",), name="attribute_name"),
        ),
        migrations.AddConstraint(
            model_name="category",
            constraint=models.UniqueConstraint(fields=("key",), name="category_name"),
        ),
        migrations.AddIndex(
            model_name="product",
            index=models.Index(
                fields=["status", "in_stock", "category", "price"], name="product_facets"
            ),
        ),
        migrations.AddIndex(
            model_name="answer",
            index=models.Index(
                condition=models.Q(("disputed", True)),
                fields=["attribute", "product"],
                name="disputes",
            ),
        ),
        migrations.AddConstraint(
            model_name="answer",
            constraint=models.UniqueConstraint(
                fields=("product", "attribute", "source"), name="one_answer"
            ),
        ),
        migrations.AddConstraint(
            model_name="value",
            constraint=models.UniqueConstraint(fields=("attribute", "key"), name="value_name"),
        ),
        migrations.AddIndex(
            model_name="tag",
            index=models.Index(fields=["value", "product"], name="tag_by_value"),
        ),
        migrations.AddConstraint(
            model_name="tag",
            constraint=models.UniqueConstraint(fields=("product", "value"), name="one_tag"),
        ),
    ]
