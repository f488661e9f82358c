"""Search words lose strokes, ligatures and vowel marks too."""

from typing import Any

from django.db import migrations

from stylespace.core.names import words


def spell_again(apps: Any, schema_editor: Any) -> None:
    products = apps.get_model("catalog", "Product").objects
    for pk in [pk for pk, search in products.values_list("pk", "search") if not search.isascii()]:
        product = products.get(pk=pk)
        texts = [product.sku, product.title, product.brand, product.composition]
        texts += [product.description, *product.keywords.values_list("name", flat=True)]
        texts += map(" ".join, product.variants.values_list("sku", "colour"))
        products.filter(pk=pk).update(search=" " + " ".join(sorted(set(words(" ".join(texts))))))


class Migration(migrations.Migration):
    dependencies = [("catalog", "0006_photo_comparison")]
    operations = [migrations.RunPython(spell_again, migrations.RunPython.noop)]
