from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0005_audit"),
    ]

    operations = [
        migrations.CreateModel(
            name="Renewal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=50)),
                ("value", models.CharField(max_length=16, unique=True)),
                ("touched", models.TextField()),
            ],
        ),
    ]
