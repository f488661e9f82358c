"""Adding attributes and values, and changing what they say."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import F

from catalog import changes
from catalog.categories import give_name
from catalog.models import Answer, Attribute, Value, Wording
from catalog.taxonomy.growing import GrowingTaxonomy
from catalog.taxonomy.index import RESERVED, Taxonomy
from stylespace.core.errors import Refused, Stale, fingerprint
from stylespace.core.models import User
from stylespace.core.names import name_key, tidy
from stylespace.core.plurals import HAS, count_of

Kind = Attribute.Kind


def add_attribute(
    name: str, kind: str, user: User | None, values: Sequence[str] = (), **fields: Any
) -> Attribute:
    with changes.recording(user, f"Added the attribute {tidy(name)}") as edit:
        taxonomy = GrowingTaxonomy()
        _refuse_twin(taxonomy.find_attribute(name), name)
        attribute = taxonomy.need_attribute(tidy(name), kind)
        for value in values:
            taxonomy.need_value(attribute, value)
        _introduce(edit, taxonomy, attribute, fields)
    return attribute


def add_value(attribute: Attribute, name: str, user: User | None, **fields: Any) -> Value:
    with changes.recording(user, f"Added {tidy(name)} to {attribute}") as edit:
        if attribute.kind == Kind.YES_NO:
            raise Refused(f"{attribute} takes yes or no, and no other value.")
        taxonomy = GrowingTaxonomy()
        twin = taxonomy.find_value(attribute, name)
        if twin and (twin.merged_into_id or not twin.retired):  # A retired one comes back.
            _refuse_twin(twin, name)
        for other in taxonomy.values(attribute):
            if name_key(name) in map(name_key, other.synonyms):
                raise Refused(f"“{name}” is a synonym of {other}. If it differs, remove it there.")
        value = taxonomy.need_value(taxonomy.all_attributes[attribute.pk], tidy(name))
        _introduce(edit, taxonomy, value, fields)
    return value


def edit_row(
    row: Attribute | Value, user: User | None, seen: str, name: str, **fields: Any
) -> None:
    """`seen` is the row's fingerprint when the admin opened it."""
    renamed = f" and renamed it to {tidy(name)}" if tidy(name) != row.name else ""
    with changes.recording(user, f"Edited {full_name(row)}{renamed}") as edit:
        taxonomy = GrowingTaxonomy()
        fresh = taxonomy.same(row)
        if fingerprint(fresh) != seen:
            raise Stale
        if renamed and isinstance(fresh, Value):
            if name_key(name) in RESERVED or fresh.attribute.kind == Kind.YES_NO:
                raise Refused(f"{fresh} cannot be renamed to “{name}”.")
            give_name(edit, fresh, name, Value.objects.filter(attribute=fresh.attribute_id))
        elif renamed:
            give_name(edit, fresh, name, Attribute.objects.all())
        revise(edit, taxonomy, fresh, fields)


def full_name(row: Attribute | Value) -> str:
    return f"{row.attribute}: {row}" if isinstance(row, Value) else row.name


def revise(
    edit: changes.Recorder | None,
    taxonomy: Taxonomy,
    row: Attribute | Value,
    fields: Mapping[str, Any],
) -> bool:
    """Checks and sets the fields that differ, in memory and, with `edit`, in the shop."""
    differing = {name: new for name, new in fields.items() if not _same(taxonomy, row, name, new)}
    if not differing or row.merged_into_id:
        return False
    if isinstance(row, Attribute):
        _check(taxonomy, row, differing)
    for name, new in differing.items():
        setattr(row, name, new)
    if edit:
        attribute = row.attribute_id if isinstance(row, Value) else row.pk
        edit.set(row, **differing)
        if differing.keys() & {"kind", "retired", "parent_id", "parent_values"}:
            edit.retag(attribute)
        if "definition" in differing:
            Attribute.objects.filter(pk=attribute).update(version=F("version") + 1)
            version = Attribute.objects.get(pk=attribute).version
            Wording.objects.create(
                attribute_id=attribute, version=version, subject=row.name, text=row.definition
            )
    return True


def _same(taxonomy: Taxonomy, row: Attribute | Value, name: str, new: Any) -> bool:
    if name == "categories" and isinstance(row, Attribute):
        return taxonomy.scope(row) == set(new)
    if name == "parent_values" and isinstance(row, Attribute):
        return taxonomy.live(row.parent_values) == taxonomy.live(new)
    return bool(getattr(row, name) == new)


def _check(taxonomy: Taxonomy, attribute: Attribute, fields: Mapping[str, Any]) -> None:
    if (kind := fields.get("kind")) and kind != Kind.SEVERAL:
        answers = Answer.objects.filter(attribute=attribute.pk, values__regex=",")
        if count := answers.values("product").distinct().count():
            raise Refused(f"{count_of(count, 'product', HAS)} several values of {attribute}.")
    if kind == Kind.YES_NO and {v.key for v in taxonomy.values(attribute)} != {"yes", "no"}:
        raise Refused(f"{attribute} can be yes or no only if its values are Yes and No.")
    ancestor = fields.get("parent_id")
    while ancestor:
        if ancestor == attribute.pk:
            raise Refused(f"{attribute} cannot depend on itself, even by way of others.")
        ancestor = taxonomy.all_attributes[ancestor].parent_id


def _refuse_twin(twin: Attribute | Value | None, name: str) -> None:
    if twin is None:
        return
    if twin.merged_into or twin.key != name_key(name):
        raise Refused(f"“{name}” is an earlier name of {twin.merged_into or twin}.")
    raise Refused(f"“{twin}” already exists{', but is retired' if twin.retired else ''}.")


def _introduce(
    edit: changes.Recorder, taxonomy: Taxonomy, row: Attribute | Value, fields: Mapping[str, Any]
) -> None:
    """Logs the addition as leaving retirement, so that undoing it loses no vote cast since."""
    revise(None, taxonomy, row, fields)
    row.retired = True
    row.save()
    edit.set(row, retired=False)
    row.retired = False
    edit.retag(row.attribute_id if isinstance(row, Value) else row.pk)
