"""The tags on a product's page."""

from collections import defaultdict
from typing import Any

from catalog import tags
from catalog.models import Product, Source
from catalog.taxonomy import index
from stylespace.core.models import User
from stylespace.core.panels import Panel
from stylespace.core.roles import Request
from tagging.ballots import note_peek
from tagging.models import Gold


def rows(user: User, product: Product) -> list[dict[str, Any]]:
    taxonomy = index.current()
    answers = list(product.answers.values_list("attribute", "source", "values", "disputed"))
    winners = tags.winning(taxonomy, (answer[:3] for answer in answers))
    disputed = {answer[:2] for answer in answers if answer[3]}
    accepted, sources = defaultdict(list), {pk: source for pk, (source, _) in winners.items()}
    for pk, source in product.tags.order_by("value").values_list("value", "source"):
        accepted[taxonomy.all_values[pk].attribute_id].append(taxonomy.all_values[pk])
        sources.setdefault(taxonomy.all_values[pk].attribute_id, source)
    given = {value.pk for values in accepted.values() for value in values}
    shown = [
        a
        for a in taxonomy.attributes
        if a.pk in sources or taxonomy.applies(a, product.category_id, given)
    ]
    if not user.can_style:  # A tagger sees an answer only once she has given her own.
        hers = product.votes.filter(tagger=user, current=True, about=0)
        answered = set(hers.values_list("attribute", flat=True))
        shown = [attribute for attribute in shown if attribute.pk in answered]
    found = [
        {
            "attribute": attribute,
            "values": accepted[attribute.pk],
            "source": Source(sources[attribute.pk]).label if attribute.pk in sources else "",
            "disputed": (attribute.pk, sources.get(attribute.pk)) in disputed,
        }
        for attribute in shown
        if attribute.pk in sources or user.is_admin
    ]
    if any(row["source"] in ("consensus", "reviewer") for row in found):
        note_peek(user, [product.pk])
    return found


def _context(request: Request, product: Product) -> dict[str, Any]:
    gold = request.user.is_admin and Gold.objects.filter(product=product).exists()
    return {"product": product, "rows": rows(request.user, product), "gold": gold}


PANEL = Panel("tagging/panel.html", _context, position=10, place="beside")
