import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0002_photo_encoding"),
    ]

    operations = [
        migrations.CreateModel(
            name="Comparison",
            fields=[
                ("digests", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("same", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="Duplicate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "photo",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("file", "The very same photo file"),
                            ("copy", "The same photo, resized, cropped or saved again"),
                            ("text", "The same title, and the same or nearly the same description"),
                            ("title", "The same uncommon title, and nothing to tell them apart"),
                        ],
                        max_length=5,
                    ),
                ),
                (
                    "text",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("file", "The very same photo file"),
                            ("copy", "The same photo, resized, cropped or saved again"),
                            ("text", "The same title, and the same or nearly the same description"),
                            ("title", "The same uncommon title, and nothing to tell them apart"),
                        ],
                        max_length=5,
                    ),
                ),
                ("dismissed", models.BooleanField(default=False)),
                (
                    "first",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.product",
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.product",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("first", "second"), name="one_duplicate")
                ],
            },
        ),
    ]
