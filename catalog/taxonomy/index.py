"""The whole taxonomy in memory: by id and by name, with merges followed."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, cached_property
from typing import TypeVar

from catalog.models import Attribute, Category, Named, Value
from catalog.signals import TAXONOMY
from stylespace.core.fields import Ids
from stylespace.core.names import name_key
from stylespace.core.stamps import kept

N = TypeVar("N", bound=Named)
YES, NO = "Yes", "No"
NONE, UNSURE = RESERVED = ("(none)", "(unsure)")


def _follow(rows: Mapping[int, N], pk: int) -> N:
    row = rows[pk]
    while row.merged_into_id:
        row = rows[row.merged_into_id]
    return row


def _by_key(rows: Iterable[N]) -> dict[str, int]:
    rows = list(rows)
    former = {key: row.pk for row in rows for key in row.former_keys}
    return former | {row.key: row.pk for row in rows}


class Taxonomy:
    def __init__(self) -> None:
        self.all_categories = {row.pk: row for row in Category.objects.order_by("key")}
        self.all_attributes = {row.pk: row for row in Attribute.objects.order_by("position", "pk")}
        self.all_values = {row.pk: row for row in Value.objects.order_by("position", "pk")}
        self.values_by_attribute: dict[int, list[Value]] = defaultdict(list)
        for value in self.all_values.values():
            value.attribute = self.all_attributes[value.attribute_id]
            self.values_by_attribute[value.attribute_id].append(value)
        self.triggers = cache(self._triggers)
        self._categories = _by_key(self.all_categories.values())
        self._attributes = _by_key(self.all_attributes.values())
        self._values = {pk: _by_key(rows) for pk, rows in self.values_by_attribute.items()}

    def category(self, pk: int) -> Category:
        return _follow(self.all_categories, pk)

    def attribute(self, pk: int) -> Attribute:
        return _follow(self.all_attributes, pk)

    def value(self, pk: int) -> Value:
        return _follow(self.all_values, pk)

    def same(self, row: Attribute | Value) -> Attribute | Value:
        """That row as this taxonomy holds it."""
        return self.all_values[row.pk] if isinstance(row, Value) else self.all_attributes[row.pk]

    def find_category(self, name: str) -> Category | None:
        pk = self._categories.get(name_key(name))
        return self.category(pk) if pk else None

    def find_merged_category(self, name: str) -> int | None:
        """The id of the category of this name, if it has been merged into another."""
        found = self.all_categories.get(self._categories.get(name_key(name), 0))
        return found.pk if found and found.merged_into_id else None

    def find_attribute(self, name: str) -> Attribute | None:
        """Not followed if merged: its old values lead on to the right ones."""
        return self.all_attributes.get(self._attributes.get(name_key(name), 0))

    def find_value(self, attribute: Attribute, name: str) -> Value | None:
        """Not followed if merged, so that what is stored from it is right again after an undo."""
        return self.all_values.get(self._values.get(attribute.pk, {}).get(name_key(name), 0))

    @property
    def categories(self) -> list[Category]:
        return [row for row in self.all_categories.values() if not row.merged_into_id]

    @property
    def attributes(self) -> list[Attribute]:
        return [a for a in self.all_attributes.values() if not a.merged_into_id and not a.retired]

    def values(self, attribute: Attribute) -> list[Value]:
        rows = self.values_by_attribute.get(attribute.pk, [])
        return [v for v in rows if not (v.merged_into_id or v.retired or v.split)]

    def resolved(self, ids: Iterable[int]) -> Ids:
        return tuple(sorted({self.value(pk).pk for pk in ids}))

    def is_void(self, ids: Collection[int]) -> bool:
        """Whether an answer names nothing but retired values."""
        return bool(ids) and not self.live(ids)

    def merged_with(self, attribute: int) -> list[int]:
        target = self.attribute(attribute)
        return [pk for pk in self.all_attributes if self.attribute(pk) == target]

    def awaits_retag(self, ids: Iterable[int]) -> bool:
        return any(self.value(pk).split for pk in ids)

    def is_outdated(self, ids: Collection[int]) -> bool:
        """Whether a split or a retirement has left an answer saying nothing sure."""
        return self.awaits_retag(ids) or self.is_void(ids)

    def spelled(self, ids: Iterable[int]) -> str:
        """An answer in words."""
        return ", ".join(self.all_values[pk].name for pk in self.resolved(ids)) or "None of these"

    def origins(self, attributes: Collection[int]) -> set[int]:
        """These attributes, those merged with them, and those whose values have moved to them."""
        targets = {self.attribute(pk).pk for pk in attributes}
        merged = {pk for pk in self.all_attributes if self.attribute(pk).pk in targets}
        gone = (v for v in self.all_values.values() if v.merged_into_id)
        return merged | {v.attribute_id for v in gone if self.value(v.pk).attribute_id in targets}

    @cached_property
    def asking_order(self) -> list[Attribute]:
        """As the admin ordered them, except that none comes before the one it depends on."""
        ordered: dict[int, Attribute] = {}

        def place(attribute: Attribute, trail: tuple[int, ...]) -> None:
            parent = self.attribute(attribute.parent_id) if attribute.parent_id else None
            if parent and not parent.retired and parent.pk not in trail:
                place(parent, (*trail, parent.pk))
            ordered.setdefault(attribute.pk, attribute)

        for attribute in self.attributes:
            place(attribute, (attribute.pk,))
        return [a for a in ordered.values() if self.values(a) and self.triggers(a) != ()]

    def live(self, ids: Iterable[int]) -> Ids:
        """What these values are now: merges followed, and retired ones left out."""
        values = map(self.value, ids)
        return tuple(sorted({v.pk for v in values if not v.retired and not v.attribute.retired}))

    def label(self, pk: int) -> str:
        """A value as it reads alone: “Lobster”, but “Adjustable” for a yes."""
        value = self.value(pk)
        if value.attribute.kind != Attribute.Kind.YES_NO:
            return f"{value.attribute}: {value}" if value.key in ("yes", "no") else value.name
        return f"Not {value.attribute.name.lower()}" if self.is_no(pk) else value.attribute.name

    def is_no(self, pk: int) -> bool:
        value = self.value(pk)
        return value.attribute.kind == Attribute.Kind.YES_NO and value.key == name_key(NO)

    def is_narrower(self, attribute: int) -> bool:
        """As “Stone colour” is beside “Colour”, which a plain “gold” in a text speaks of."""
        key = self.all_attributes[attribute].key if attribute else ""
        return any(key.endswith(f" {other.key}") for other in self.attributes)

    def scope(self, attribute: Attribute) -> set[int]:
        return {self.category(pk).pk for pk in attribute.categories}

    def in_scope(self, attribute: Attribute, category: int | None) -> bool:
        return not attribute.categories or category in self.scope(attribute)

    def _triggers(self, attribute: Attribute) -> Ids | None:
        """The values of which one must be given before this is asked. None: always asked."""
        if attribute.parent_id is None:
            return None
        parent = self.attribute(attribute.parent_id)
        if parent.retired or parent == attribute:
            return None
        if attribute.parent_values:
            return self.live(attribute.parent_values)
        own = (v for v in self.values_by_attribute.get(parent.pk, ()) if not v.merged_into_id)
        return self.live(value.pk for value in own if not self.is_no(value.pk))

    def applies(self, attribute: Attribute, category: int | None, given: Collection[int]) -> bool:
        triggers = self.triggers(attribute)
        met = triggers is None or any(pk in given for pk in triggers)
        return met and self.in_scope(attribute, category)


current = kept(TAXONOMY, Taxonomy)
