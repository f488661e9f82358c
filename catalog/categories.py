"""Tidying categories, in ways that a later import keeps."""

from collections.abc import Sequence

from django.db.models import QuerySet

from catalog import changes
from catalog.models import Category, Named, Product
from catalog.products import named
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core.bulk import chunks
from stylespace.core.errors import Refused
from stylespace.core.models import User
from stylespace.core.names import name_key, tidy


def merge(categories: Sequence[Category], name: str, user: User | None) -> Category:
    """Merges them into the category with this name, which is made if it is new."""
    name = tidy(name)
    with changes.recording(user, f"Merged {', '.join(map(str, categories))} into {name}") as edit:
        taxonomy = GrowingTaxonomy()
        target = taxonomy.need_category(name)
        others = {taxonomy.category(category.pk).pk for category in categories} - {target.pk}
        if not others:
            raise Refused("Choose at least one other category to merge.")
        merge_into(edit, target, others)
    return target


def merge_into(edit: changes.Recorder, target: Category, others: set[int]) -> None:
    taxonomy = GrowingTaxonomy()
    for other in sorted(others):
        theirs = Product.objects.filter(category=other)
        narrower = [pk for pk in taxonomy.all_categories if taxonomy.category(pk).pk == other]
        edit.set(theirs.exclude(filed_as__in=narrower), filed_as=other)
        edit.set(theirs, category=target.pk)
    edit.set(Category.objects.filter(pk__in=others), merged_into=target.pk)


def rename(category: Category, name: str, user: User | None) -> None:
    with changes.recording(user, f"Renamed the category {category} to {tidy(name)}") as edit:
        give_name(edit, category, name, Category.objects.all())


def assign(products: Sequence[int], name: str, user: User | None) -> str:
    description = f"Put {named(products)} in {tidy(name)}"
    with changes.recording(user, description) as edit:
        category = GrowingTaxonomy().need_category(tidy(name))
        for chunk in chunks(products):
            edit.set(
                Product.objects.filter(pk__in=chunk), category=category.pk, category_chosen=True
            )
    return description


def give_name(edit: changes.Recorder, row: Named, name: str, siblings: QuerySet) -> None:
    """Renames a category, attribute or value. Files that use the old name still find it."""
    name = tidy(name)
    key, fresh = name_key(name), siblings.get(pk=row.pk)
    if twin := siblings.filter(key=key).exclude(pk=row.pk).first():
        fate = f", and was merged into {twin.merged_into}" if twin.merged_into else ""
        raise Refused(f"“{twin}” already exists{fate}. Merge the two, or choose another name.")
    former = sorted({*fresh.former_keys, fresh.key} - {key})
    edit.set(row, name=name, key=key, former_keys=former)
