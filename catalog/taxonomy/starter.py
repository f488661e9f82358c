"""The starter jewelry taxonomy that a new shop is offered."""

from importlib.resources import files

from django.db import transaction

from stylespace.core.errors import Refused
from stylespace.core.tables import importing
from stylespace.core.tables.table import Spelling
from stylespace.core.turns import take_turn


@transaction.atomic
def load() -> None:
    take_turn()
    data = files(__package__).joinpath("starter.csv").read_bytes()
    checked = importing.check("taxonomy", data, Spelling())
    if problems := checked.table.report.problems:
        raise Refused(f"The starter taxonomy clashes with yours: {problems[0].cause}")
    checked.kind.apply(checked.records, checked.table, True)
