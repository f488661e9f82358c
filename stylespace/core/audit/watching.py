"""Watches one request or command, and makes its entry."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db import Error, connection
from django.db.models import Model
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.text import Truncator

from stylespace.core import limits
from stylespace.core.audit.actions import Action, by_request
from stylespace.core.models import Entry
from stylespace.core.tables.report import worded_change

_LOOKUPS = {"pk": "pk", "member": "code", "sku": "sku"}
_BOOKKEEPING = frozenset(
    "key former_keys search cover version last_login touched_at seconds report reported_at "
    "claimed_by claimed_at claimed_until undone_at undone_by".split()
)
_current = ContextVar["Watch | None"]("watch", default=None)
log = logging.getLogger(__name__)


class Watch:
    def __init__(self, action: Action, arguments: Mapping[str, Any]) -> None:
        self.action, self.arguments, self.model = action, arguments, action.model
        self.wrote = self.refused = False
        self.row = self._addressed()
        # Both are read now, since the row may be about to go.
        self.name, self.before = self._name(), self._state(self.row)

    def __call__(self, execute: Callable[..., Any], sql: str, *more: Any) -> Any:
        self.wrote |= sql.startswith(("INSERT", "UPDATE", "DELETE"))
        return execute(sql, *more)

    @contextmanager
    def on(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            with connection.execute_wrapper(self):
                yield
        finally:
            _current.reset(token)

    def record(self, via: Entry.Via, user: int | None = None) -> None:
        action, row = self.action, self.row
        with _never_failing():
            Entry.objects.create(
                user_id=user,
                via=via,
                kind=action.kind,
                action=action.action,
                about=row._meta.label if row else "",
                row=row.pk if row else None,
                name=Truncator(self.name or self._name()).chars(limits.NAME_CHARACTERS),
                changes="; ".join(self._changes()),
            )

    def _addressed(self) -> Model | None:
        if self.model is None or self.action.creates:
            return None
        where = {_LOOKUPS[key]: said for key, said in self.arguments.items() if key in _LOOKUPS}
        found = self.model._default_manager.filter(**where).first()
        return found or (None if where else self.model(pk=1))  # Settings that were never saved.

    def _name(self) -> str:
        if self.model and not self.row:
            return ""
        return self.action.name.format(self.row, **self.arguments).encode(errors="replace").decode()

    def _state(self, row: Model | None) -> dict[str, Any]:
        if row is None:
            return {}
        own = {f.name: getattr(row, f.attname) for f in row._meta.fields}
        parts = {p: list(getattr(row, p).order_by("pk").values_list()) for p in self.action.parts}
        return {name: value for name, value in (own | parts).items() if name not in _BOOKKEEPING}

    def _changes(self) -> Iterator[str]:
        """Of members and their boxes, it names a field without what it held, unless a choice."""
        if not (self.model and self.row and self.before):
            return
        if not (after := self._state(self.model._default_manager.filter(pk=self.row.pk).first())):
            yield "deleted"
        private = self.action.kind in ("members", "boxes")
        for name in (name for name in after if after[name] != self.before[name]):
            field: Any = self.model._meta.get_field(name)
            label = str(getattr(field, "verbose_name", name))
            old, new = self.before[name], after[name]
            of_ids = field.is_relation or isinstance(new, dict | tuple)
            if of_ids or name == "password" or (private and not field.choices):
                yield label
            elif isinstance(new, bool):
                yield f"{label}: {'no → yes' if new else 'yes → no'}"
            else:
                yield worded_change(label, old, new)


@receiver(post_save)
def _note_new_row(sender: type[Model], instance: Model, **_: Any) -> None:
    if (watch := _current.get()) and watch.row is None and sender is watch.model:
        watch.row = instance


def note_refusal() -> None:
    """A page answers a refusal with a form or a redirect, which its status does not show."""
    if watch := _current.get():
        watch.refused = True


@contextmanager
def _never_failing() -> Iterator[None]:
    """What was done is done. An error now would tell the person that it was not."""
    try:
        yield
    except Error as error:
        log.error("An audit entry could not be saved: %s", error)


@contextmanager
def command(name: str, options: Mapping[str, Any]) -> Iterator[None]:
    if (action := by_request().get(f"RUN {name}")) is None:
        yield
        return
    watch, finished = Watch(action, options), False
    try:
        with watch.on():
            yield
        finished = not action.creates
    finally:  # An import that stops part-way has changed the shop too.
        # `backup` also runs on a shop from before there were entries.
        if (
            finished or watch.row
        ) and Entry._meta.db_table in connection.introspection.table_names():
            watch.record(Entry.Via.COMMAND)
