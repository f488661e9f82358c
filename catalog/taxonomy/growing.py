"""Finding names in the taxonomy, and adding those that it lacks."""

from collections.abc import Iterable
from itertools import count

from catalog import signals
from catalog.models import Attribute, Category, Named, Value
from catalog.taxonomy.index import NO, RESERVED, YES, Taxonomy
from stylespace.core.errors import Refused
from stylespace.core.names import name_key

_YES_NO = dict.fromkeys(["yes", "y", "true", "1"], YES) | dict.fromkeys(
    ["no", "n", "false", "0"], NO
)


class GrowingTaxonomy(Taxonomy):
    """Unless `write` is set, additions get stand-in ids, so that a preview runs the same code."""

    def __init__(self, write: bool = True) -> None:
        super().__init__()
        self.write = write
        self.added: dict[str, list[str]] = {}
        self._stand_ins = count(-1, -1)

    def need_category(self, name: str, as_scope: bool = False) -> Category:
        """Where a scope is concerned, “Necklace” is “Necklaces”, or it would not be asked."""
        if category := self.find_category(name):
            return category
        for other in (f"{name}s", f"{name}es", name.removesuffix("s"), name.removesuffix("es")):
            twin = self.find_category(other)
            if twin and (as_scope or any(twin.pk in self.scope(a) for a in self.attributes)):
                return twin
        category = Category(name=name)
        self._add(category, self.all_categories, self._categories)
        return category

    def need_attribute(
        self, name: str, kind: str = Attribute.Kind.ONE, categories: Iterable[str] = ()
    ) -> Attribute:
        if attribute := self.find_attribute(name):
            return attribute
        scope = tuple(sorted({self.need_category(category).pk for category in sorted(categories)}))
        attribute = Attribute(
            name=name, kind=kind, categories=scope, position=len(self.all_attributes)
        )
        self._add(attribute, self.all_attributes, self._attributes)
        if kind == Attribute.Kind.YES_NO:
            self.need_value(attribute, YES)
            self.need_value(attribute, NO)
        return attribute

    def need_value(self, attribute: Attribute, name: str) -> Value:
        if value := self.find_value(attribute, name):
            return value
        if attribute.merged_into_id:
            return self.need_value(self.attribute(attribute.pk), name)
        if name_key(name) in RESERVED:
            raise Refused(f"“{name}” is reserved, and cannot be a value.")
        if attribute.kind == Attribute.Kind.YES_NO:
            if name_key(name) not in _YES_NO:
                raise Refused(f"{attribute} takes yes or no, not “{name}”.")
            name = _YES_NO[name_key(name)]
            if value := self.find_value(attribute, name):
                return value
        siblings = self.values_by_attribute[attribute.pk]
        value = Value(attribute=attribute, name=name, position=len(siblings))
        self._add(value, self.all_values, self._values.setdefault(attribute.pk, {}))
        siblings.append(value)
        return value

    def need_answer(self, attribute: Attribute, names: list[str]) -> list[int]:
        """The ids of these values, if the attribute can take them all at once."""
        ids = sorted({self.need_value(attribute, name).pk for name in names})
        if len(ids) > 1 and self.attribute(attribute.pk).kind != Attribute.Kind.SEVERAL:
            own = [pk for pk in self.live(ids) if self.value(pk).attribute_id == attribute.pk]
            if len(own) > 1:
                raise Refused(
                    f"{attribute} takes one value, but is given {' and '.join(names)}. "
                    "Give it one, or let it take several on the Taxonomy page."
                )
        return ids

    def announce(self) -> None:
        """Call it before the additions are used."""
        if self.write and self.added:
            signals.taxonomy_changed()

    def _add(self, row: Named, by_id: dict, by_key: dict[str, int]) -> None:
        row.key = name_key(row.name)
        kind = {Category: "categories", Attribute: "attributes", Value: "values"}[type(row)]
        self.added.setdefault(kind, []).append(row.name)
        if self.write:
            row.save()
        else:
            row.pk = next(self._stand_ins)
        by_id[row.pk], by_key[row.key] = row, row.pk
