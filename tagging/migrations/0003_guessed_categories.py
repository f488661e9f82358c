from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("tagging", "0002_suggestions"),
    ]

    operations = [
        migrations.DeleteModel(
            name="GuessedCategory",
        ),
    ]
