"""What members say, and the `comments` file."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from catalog.files import skus
from recommender.comments.jobs import READING
from recommender.members import events
from recommender.members.files import MEMBER_HEADINGS, read_code
from recommender.models import Comment
from stylespace.core import bulk
from stylespace.core.jobs.asking import want
from stylespace.core.plurals import count_of
from stylespace.core.tables.kinds import ExportKind, ImportKind, Wanted
from stylespace.core.tables.report import Outcome
from stylespace.core.tables.table import BadCell, Layout, Row, Table

CHARACTERS = 10_000
HEADER = ("member", "sku", "kind", "text", "at", "rating")


class Said(NamedTuple):
    row: int
    member: str
    product: int | None
    kind: str
    text: str
    at: datetime | None = None
    rating: float | None = None


def _digest(said: Said, member: int | None) -> str:
    at = said.at and said.at.timestamp()
    return hashlib.sha256(
        repr((member, said.product, said.kind, said.text, at, said.rating)).encode()
    ).hexdigest()


def store(comments: Sequence[Said], write: bool = True) -> Counter[Outcome]:
    """For up to a chunk. The same comment again is passed over, and unknown members are created."""
    members = events.member_ids({said.member: None for said in comments if said.member}, write)
    rows = {
        _digest(said, members.get(said.member, -said.row if said.member else None)): said
        for said in comments
    }
    known = set(Comment.objects.filter(digest__in=rows).values_list("digest", flat=True))
    if write:
        new = (
            (key, members.get(said.member), *said[2:])
            for key, said in rows.items()
            if key not in known
        )
        bulk.insert(Comment, ["digest", *Said._fields[1:]], new)
        if len(rows) > len(known):
            want(READING)
    return Counter({Outcome.NEW: len(rows) - len(known), Outcome.UNCHANGED: len(known)})


def _read(table: Table) -> list[Said]:
    products, kinds = skus.Skus(), {kind: kind for kind in Comment.Kind.values}

    def read(row: Row) -> Said:
        if (kind := row.choice("kind", kinds)) is None:
            raise BadCell("kind", "It is empty.")
        member = read_code(row) if row.raw("member") else ""
        product, rating = products.read(row) if row.raw("sku") else None, row.decimal("rating")
        if rating is not None and not 0 <= rating <= 100:
            raise BadCell("rating", "It is not from 0 to 100.")
        score = None if rating is None else float(rating)
        return Said(
            row.number, member, product, kind, row.text("text", CHARACTERS), row.moment("at"), score
        )

    said = list(table.parse(read))
    if blank := sum(not comment.text for comment in said):
        table.note(f"Passed over {count_of(blank, 'row')} with no text.")
    return list({comment[1:]: comment for comment in reversed(said) if comment.text}.values())


def _rows(wanted: Wanted) -> Iterator[tuple[Any, ...]]:
    rows = Comment.objects.order_by("pk").values_list("member__code", "product__sku", *HEADER[2:])
    return (row for row in rows.iterator(5_000) if wanted.keeps(row[0] or ""))


_COLUMNS = {name: name for name in HEADER} | {
    "member": MEMBER_HEADINGS,
    "sku": skus.HEADINGS,
    "at": "at|date",
}
IMPORT: ImportKind[Said] = ImportKind(
    "comments",
    "members' feedback and request notes",
    [Layout("Comments", _COLUMNS, ["kind", "text"], _read)],
    lambda records, table, write: store(records, write),
)
EXPORT = ExportKind("comments", "every comment", HEADER, _rows, listed="member")
