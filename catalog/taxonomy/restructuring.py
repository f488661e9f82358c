"""Merging, splitting, moving, retiring and ordering. None of it rewrites a vote or an answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from catalog import changes
from catalog.models import Attribute, Value
from catalog.taxonomy.editing import full_name
from catalog.taxonomy.growing import GrowingTaxonomy
from stylespace.core.errors import Refused, Stale, fingerprint
from stylespace.core.models import User

Kind = Attribute.Kind


@contextmanager
def _change(
    user: User | None, description: str, *rows: Attribute | Value
) -> Iterator[tuple[changes.Recorder, GrowingTaxonomy]]:
    """Refuses if any of the rows is no longer as the caller holds it."""
    with changes.recording(user, description) as edit:
        taxonomy = GrowingTaxonomy()
        if fingerprint(*map(taxonomy.same, rows)) != fingerprint(*rows):
            raise Stale
        edit.retag(*(row.attribute_id if isinstance(row, Value) else row.pk for row in rows))
        yield edit, taxonomy


def _refuse_yes_no(*attributes: Attribute) -> None:
    for attribute in attributes:
        if attribute.kind == Kind.YES_NO:
            raise Refused(f"{attribute} is a yes-or-no attribute, so its values are fixed.")


def merge_values(values: Sequence[Value], target: Value, user: User | None) -> None:
    others = [value for value in values if value != target]
    if not others:
        raise Refused("Choose at least one other value to merge.")
    _refuse_yes_no(target.attribute, *(value.attribute for value in others))
    description = f"Merged {', '.join(map(str, others))} into {full_name(target)}"
    with _change(user, description, target, *others) as (edit, _):
        for value in others:
            edit.set(value, merged_into=target.pk)
        # Taggers who type the old name find the new one.
        names = [name for value in others for name in (value.name, *value.synonyms)]
        edit.set(target, synonyms=list(dict.fromkeys([*target.synonyms, *names])))


def move_values(values: Sequence[Value], attribute: Attribute, user: User | None) -> None:
    if any(value.attribute == attribute for value in values):
        raise Refused(f"That is already a value of {attribute}.")
    _refuse_yes_no(attribute, *(value.attribute for value in values))
    description = f"Moved {', '.join(map(full_name, values))} to {attribute}"
    with _change(user, description, attribute, *values) as (edit, taxonomy):
        for value in values:
            _move(edit, taxonomy, value, attribute)


def _move(edit: changes.Recorder, taxonomy: GrowingTaxonomy, value: Value, to: Attribute) -> None:
    """A move is a merge into the value of that name over there, which is made if need be."""
    twin = taxonomy.find_value(to, value.name)
    if twin is None or taxonomy.value(twin.pk) == value:  # The latter is moving back.
        said = {name: getattr(value, name) for name in ("definition", "synonyms", "examples")}
        twin = _branch(edit, twin or taxonomy.need_value(to, value.name), value, **said)
    if not twin.merged_into_id:
        edit.set(twin, retired=value.retired)
    edit.set(value, merged_into=twin.pk)


def _branch(edit: changes.Recorder, new: Value, origin: Value, **fields: object) -> Value:
    """Logs a new value as parting from `origin`, so that after an undo its votes count for that."""
    Value.objects.filter(pk=new.pk).update(merged_into=new.merged_into_id or origin.pk, **fields)
    edit.set(new, merged_into=None)
    new.merged_into = None
    return new


def merge_attribute(attribute: Attribute, target: Attribute, user: User | None) -> None:
    if attribute == target:
        raise Refused("Choose another attribute to merge it into.")
    if attribute.kind != target.kind and (target.kind, attribute.kind) != (Kind.SEVERAL, Kind.ONE):
        raise Refused(
            f"{attribute} takes {attribute.get_kind_display().lower()} and {target} takes "
            f"{target.get_kind_display().lower()}. Edit {target} to take several, or open "
            f"{attribute} and move over just the values that belong there."
        )
    with _change(user, f"Merged {attribute} into {target}", attribute, target) as (edit, taxonomy):
        for value in list(taxonomy.values_by_attribute[attribute.pk]):
            if not value.merged_into_id:
                _move(edit, taxonomy, value, target)
        edit.set(attribute, merged_into=target.pk)


def split_value(
    value: Value,
    names: Sequence[str],
    user: User | None,
    also: Callable[[changes.Recorder], None] = lambda edit: None,
) -> list[Value]:
    """Returns the new values. The old one stays on offer only if its name is among `names`.

    What `also` records is undone with it.
    """
    _refuse_yes_no(value.attribute)
    if len(names) < 2:
        raise Refused("Name at least two values to split it into.")
    description = f"Split {full_name(value)} into {', '.join(names)}"
    with _change(user, description, value) as (edit, taxonomy):
        added = []
        for name in names:
            twin = taxonomy.find_value(value.attribute, name)
            if twin and taxonomy.value(twin.pk) != value:
                raise Refused(
                    f"“{twin}” already exists. Split into a new name, then merge the two."
                )
            if twin != value:
                new = twin or taxonomy.need_value(value.attribute, name)
                added.append(_branch(edit, new, value, split_from=value))
        edit.set(value, split=len(added) == len(names))
        for attribute in taxonomy.all_attributes.values():
            if value.pk in taxonomy.resolved(attribute.parent_values):
                triggers = {*attribute.parent_values, *(new.pk for new in added)}
                edit.set(attribute, parent_values=sorted(triggers))
        also(edit)
    return added


def set_retired(rows: Sequence[Attribute | Value], retired: bool, user: User | None) -> None:
    _refuse_yes_no(*(row.attribute for row in rows if isinstance(row, Value)))
    description = f"{'Retired' if retired else 'Restored'} {', '.join(map(full_name, rows))}"
    with _change(user, description, *rows) as (edit, _):
        for row in rows:
            edit.set(row, retired=retired)


def shift(row: Attribute | Value, steps: int, user: User | None) -> None:
    with changes.recording(user, f"Moved {full_name(row)} {'up' if steps < 0 else 'down'}") as edit:
        taxonomy = GrowingTaxonomy()
        rows: list[Attribute | Value] = [
            *(taxonomy.values(row.attribute) if isinstance(row, Value) else taxonomy.attributes)
        ]
        if row not in rows:
            raise Stale
        at = rows.index(row)
        rows.insert(max(at + steps, 0), rows.pop(at))
        for position, sibling in enumerate(rows):
            if sibling.position != position:
                edit.set(sibling, position=position)
