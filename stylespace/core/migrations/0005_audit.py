import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0004_import_crashes"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "via",
                    models.CharField(
                        choices=[("page", "Page"), ("api", "Api"), ("command", "Command")],
                        max_length=10,
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("action", models.TextField()),
                ("about", models.CharField(blank=True, max_length=50)),
                ("row", models.BigIntegerField(null=True)),
                ("name", models.TextField(blank=True)),
                ("changes", models.TextField(blank=True)),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["user", "id"], name="entry_by_user"),
                    models.Index(fields=["kind", "id"], name="entry_by_kind"),
                    models.Index(fields=["user", "kind", "id"], name="entry_by_user_and_kind"),
                ],
            },
        ),
    ]
