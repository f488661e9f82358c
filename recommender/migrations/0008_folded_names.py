from typing import Any

from django.db import migrations, models

from stylespace.core.names import words


def fold(apps: Any, schema_editor: Any) -> None:
    named = apps.get_model("recommender", "Member").objects.exclude(name="")
    rows = [(" ".join(words(name)), pk) for pk, name in named.values_list("pk", "name")]
    with schema_editor.connection.cursor() as cursor:
        cursor.executemany("UPDATE recommender_member SET search = %s WHERE id = %s", rows)


class Migration(migrations.Migration):
    dependencies = [
        ("recommender", "0007_corrected_events"),
    ]

    operations = [
        migrations.AddField(
            model_name="member",
            name="search",
            field=models.TextField(default=""),
        ),
        migrations.RunPython(fold, migrations.RunPython.noop),
    ]
