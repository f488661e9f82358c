"""The review page, where one key settles a dispute, and where any tag can be overruled."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog import tags
from catalog.models import Attribute, Product, Source
from catalog.taxonomy import index
from stylespace.core.errors import Refused
from stylespace.core.fields import Ids, pack
from stylespace.core.models import User
from stylespace.core.pages import back, first_id, ids_in
from stylespace.core.roles import Request, for_admins, for_staff
from tagging import review
from tagging.ballots import note_peek
from tagging.models import Flag, Ruling, Vote
from tagging.views.taxonomy import attribute_or_404


@for_admins
def queue(request: Request) -> HttpResponse:
    waiting = review.waiting()
    place = min(first_id(request.GET, "at"), max(len(waiting) - 1, 0))
    mine = Ruling.objects.filter(user=request.user, pk__in=ids_in(request.GET.getlist("made")))
    context = {"waiting": len(waiting), "place": place, "made": mine.first()}
    if waiting:
        product, attribute = waiting[place]
        context |= question_context(
            request.user, Product.objects.get(pk=product), index.current().attribute(attribute)
        )
    return render(request, "tagging/review.html", context)


@for_admins
def question(request: Request, product_id: int, pk: int) -> HttpResponse:
    product, attribute = get_object_or_404(Product, pk=product_id), attribute_or_404(pk)
    if request.method != "POST":
        return render(
            request, "tagging/review.html", question_context(request.user, product, attribute)
        )
    answer = request.POST.get("answer", "")
    values = ids_in(request.POST.getlist("value") if answer == "ticked" else answer.split(","))
    if answer == "ticked" and not values:
        raise Refused("Tick an answer first.")
    seen = first_id(request.POST, "seen")
    ruling = review.rule(
        product.pk, attribute, None if answer == "taggers" else values, request.user, seen
    )
    if place := ids_in(request.POST.getlist("at")):
        return redirect(f"{reverse('review')}?at={place[0]}&made={ruling.pk}")
    return redirect(product)


def question_context(user: User, product: Product, attribute: Attribute) -> dict[str, Any]:
    note_peek(user, [product.pk])
    taxonomy, origins = index.current(), index.current().origins([attribute.pk])
    answers = product.answers.values_list("attribute", "source", "values")
    source, standing = tags.winning(taxonomy, answers).get(attribute.pk, (0, ()))
    backers: dict[Ids, list[str]] = defaultdict(list)
    if source:
        backers[taxonomy.resolved(standing)] = []
    remarks = []
    votes = product.votes.filter(attribute__in=origins, current=True).select_related("tagger")
    for vote in votes.order_by("pk"):
        if vote.state == Vote.State.UNSURE:
            remarks.append(f"{vote.tagger} could not tell.")
        elif vote.about:
            has = "has" if vote.values else "does not have"
            remarks.append(f"{vote.tagger} said that it {has} {taxonomy.value(vote.about)}.")
            toggled = {*taxonomy.resolved(standing)} ^ {taxonomy.value(vote.about).pk}
            if attribute.kind == Attribute.Kind.SEVERAL:
                backers.setdefault(tuple(sorted(toggled)), [])
        elif taxonomy.attribute(vote.attribute_id) == attribute:
            backers[taxonomy.resolved(vote.values)].append(vote.tagger.username)
    flags = Flag.objects.filter(product=product, attribute__in=origins, settled_by=None)
    remarks += [f"{flag.user} flagged it. {flag.note}" for flag in flags.select_related("user")]
    choices = [
        {
            "answer": pack(ids),
            "label": taxonomy.spelled(ids),
            "backers": names,
            "values": list(map(taxonomy.value, ids)),
        }
        for ids, names in backers.items()
    ]
    return {
        "product": product,
        "photos": list(product.photos.all()),
        "attribute": attribute,
        "source": Source(source).label if source else "",
        "choices": choices,
        "remarks": remarks,
        "values": taxonomy.values(attribute),
        "standing": taxonomy.resolved(standing),
        "seen": getattr(review.last_ruling((product.pk, attribute.pk)), "pk", 0),
    }


@for_admins
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    ruling = get_object_or_404(Ruling, pk=pk)
    review.undo(ruling)
    question, waiting = (ruling.product_id, ruling.attribute_id), review.waiting()
    return redirect(
        f"{reverse('review')}?at={waiting.index(question) if question in waiting else 0}"
    )


@for_staff
@require_POST
def flag(request: Request, pk: int) -> HttpResponse:
    attribute = attribute_or_404(first_id(request.POST, "attribute"))
    note = request.POST.get("note", "")[:2_000]
    review.flag(get_object_or_404(Product, pk=pk), attribute, request.user, note)
    messages.success(request, f"Flagged {attribute} for an admin to review.")
    return back(request)


@for_admins
@require_POST
def gold(request: Request, pk: int) -> HttpResponse:
    review.set_gold(
        get_object_or_404(Product, pk=pk), request.POST.get("gold") == "yes", request.user
    )
    return back(request)
