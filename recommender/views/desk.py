"""The stylist's queue, and her one screen for a member."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog.browsing.filters import Filters
from catalog.models import Product
from catalog.products import in_order
from recommender.boxes import boxes, drafting, suggesting
from recommender.candidates import files, showings
from recommender.candidates.desk import Desk
from recommender.candidates.lists import AUTO, COUNT, STRATEGIES
from recommender.members import due, profiles, taste
from recommender.models import OPEN, Box, BoxItem, Member
from recommender.steering.views import chips
from stylespace.core import panels, shop
from stylespace.core.errors import Refused
from stylespace.core.jobs.asking import want
from stylespace.core.models import Job
from stylespace.core.pages import back, first_id, page_of, wants_csv
from stylespace.core.roles import Request, for_stylists
from stylespace.core.tables.writing import csv_response


@for_stylists
def queue(request: Request) -> HttpResponseBase:
    waiting = due.due().select_related("claimed_by")
    if wants_csv(request):
        return csv_response(
            "due", ["member", "name", "last_box"], ((m.code, m.name, m.last_box) for m in waiting)
        )
    context = {
        "page": page_of(request, waiting),
        "boxes": dict(
            Box.objects.filter(state__in=OPEN).values_list("state").annotate(Count("pk"))
        ),
        "drafting": Job.objects.filter(name=drafting.JOB.name).first(),
    }
    return render(request, "recommender/queue.html", context)


@for_stylists
@require_POST
def next_member(request: Request) -> HttpResponse:
    after = Member.objects.filter(pk=first_id(request.POST, "after")).first()
    if member := due.claim_next(request.user, after):
        return redirect(member)
    messages.success(request, "Nobody else is waiting for a box.")
    return redirect("desk")


@for_stylists
@require_POST
def draft_all(request: Request) -> HttpResponse:
    want(drafting.JOB.name)
    return redirect("desk")


def _listed(request: Request, desk: Desk) -> tuple[dict[int, str], dict[str, Any]]:
    """The products to list, with their reasons, and what the address asked for."""
    query, filters = request.GET, Filters(request.GET)
    strategy = query.get("strategy", "") if query.get("strategy") in STRATEGIES else AUTO
    adventure = min(first_id(query, "adventure"), 10)
    like = Product.objects.filter(pk=first_id(query, "like")).first() if "like" in query else None
    asked = {"strategy": strategy, "adventure": adventure, "like": like, "filters": filters}
    allowed = filters.mask()
    if filters.text or like:
        suited = (
            allowed if "all" in query else desk.fit.mask(allowed & (filters.listing.in_stock == 1))
        )
        if like and not filters.text:
            return desk.like(like, suited, COUNT), asked
        order = filters.ids()
        return dict.fromkeys(order[suited[order]][:COUNT].tolist(), ""), asked
    candidates = desk.candidates(strategy, adventure / 10, allowed)
    showings.record_once_sent(desk.member, candidates, "desk")
    if not candidates:
        asked["blocking"] = desk.blocking(allowed)
    return {c.product: c.reason for c in candidates}, asked | {"candidates": candidates}


@for_stylists
def member_desk(request: Request, pk: int) -> HttpResponseBase:
    member = get_object_or_404(Member.objects.select_related("claimed_by"), pk=pk)
    desk = Desk(member)
    history, taxonomy = desk.history, desk.fit.taxonomy
    reasons, asked = _listed(request, desk)
    wished = dict.fromkeys(history.wished[:30], "")
    pieces = desk.pieces(wished | reasons)
    if wants_csv(request):
        skus = {pk: piece.product.sku for pk, piece in pieces.items()}
        return csv_response(
            "candidates",
            files.HEADER,
            files.rows_for(member.code, asked.get("candidates", []), skus),
        )
    context = asked | desk.picking(request.user) | {"listed": [pieces[pk] for pk in reasons]}
    if request.headers.get("HX-Target") == "list":
        return render(request, "recommender/desk_list.html", context)
    seeds, disliked = [pk for pk, _ in history.seeds], sorted(history.disliked)
    pictured = {product.pk: product for product in in_order(seeds[:8] + disliked[:4])}
    settings = shop.current()
    leans, avoids = taste.in_words(desk.space, history, taxonomy)
    total = sum(item.price or 0 for item in desk.items)
    past = BoxItem.objects.filter(box__member=member, box__shipped_at__isnull=False)
    context |= {
        "shop": settings,
        "early": context["can_pick"] and due.is_early(member, settings),
        "box": desk.box,
        "items": desk.boxed(desk.items) if desk.items else [],
        "places": range(settings.box_size - len(desk.items)),
        "total": total,
        "over": member.budget is not None and total > member.budget,
        "wished": [pieces[pk] for pk in wished],
        "leans": leans,
        "avoids": avoids,
        "seeds": [pictured[pk] for pk in seeds[:8]],
        "disliked": [pictured[pk] for pk in disliked[:4]],
        "map": taste.on_the_map(seeds),
        "sizes": profiles.sizes_of(member, taxonomy),
        "exclusions": profiles.exclusions_of(member, taxonomy),
        "asked": desk.fit.asked,
        "chips": chips(desk.fit.asked),
        "comments": member.comments.filter(kind="feedback")
        .select_related("product")
        .order_by("-pk")[:5],
        "notes": member.notes.select_related("user").order_by("-pk")[:10],
        "past": past.select_related("box", "product").order_by("-box_id", "position", "pk")[:12],
        "strategies": STRATEGIES,
        "arm": desk.arm,
        "panels": panels.render_all(request, desk, "member"),
    }
    return render(request, "recommender/member.html", context)


@for_stylists
def history(request: Request, pk: int) -> HttpResponseBase:
    member = get_object_or_404(Member, pk=pk)
    hers = member.events.select_related("product").order_by("-at", "-pk")
    if wants_csv(request):
        return csv_response(
            "events",
            ["sku", "kind", "at"],
            ((e.product.sku, e.get_kind_display(), e.at) for e in hers),
        )
    return render(
        request, "recommender/history.html", {"member": member, "page": page_of(request, hers)}
    )


@for_stylists
@require_POST
def act(request: Request, pk: int) -> HttpResponse:
    """Whatever is done to her draft from the desk."""
    member, typed, stylist = get_object_or_404(Member, pk=pk), request.POST, request.user
    item = BoxItem.objects.filter(
        box__member=member, pk=first_id(typed, "swap") or first_id(typed, "remove")
    ).first()
    if "add" in typed:
        product = get_object_or_404(Product, pk=first_id(typed, "add"))
        boxes.add(member, product, stylist, first_id(typed, "variant") or None)
    elif "suggest" in typed:
        suggesting.suggest(member, stylist)
    elif "claim" in typed:
        due.claim(member, stylist)
    elif "release" in typed:
        due.release(member, stylist)
    elif item is None:
        raise Refused("That piece is no longer in her box.")
    else:
        (suggesting.swap if "swap" in typed else boxes.remove)(item, stylist)
    return back(request)
