"""The member list, and a member's page."""

from django.db.models import Count, Max, Q
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from catalog.models import Product
from catalog.products import for_tiles
from recommender.candidates import files
from recommender.candidates.lists import AUTO, STRATEGIES, candidates_for
from recommender.members import events as member_events
from recommender.models import Event, Member
from stylespace.core.pages import ids_in, page_of, wants_csv
from stylespace.core.roles import Request, for_stylists
from stylespace.core.tables.writing import csv_response


@for_stylists
def index(request: Request) -> HttpResponseBase:
    members = Member.objects.order_by("pk")
    for word in request.GET.get("q", "").split()[:5]:
        members = members.filter(Q(name__icontains=word) | Q(code__icontains=word))
    if wants_csv(request):
        return csv_response("members", ["member", "name"], members.values_list("code", "name"))
    page = page_of(request, members)
    events = Event.objects.filter(member__in=[member.pk for member in page]).values("member")
    activity = {row["member"]: row for row in events.annotate(events=Count("pk"), last=Max("at"))}
    rows = [(member, activity.get(member.pk)) for member in page]
    return render(request, "recommender/members.html", {"page": page, "rows": rows})


@for_stylists
def member(request: Request, pk: int) -> HttpResponse | HttpResponseBase:
    member = get_object_or_404(Member, pk=pk)
    history, strategy = member_events.history(member), request.GET.get("strategy", "")
    strategy = strategy if strategy in STRATEGIES else AUTO
    adventure = min(max(ids_in(request.GET.getlist("adventure")), default=0), 10)
    [candidates] = candidates_for([pk], strategy=strategy, adventure=adventure / 10)
    shown = [candidate.product for candidate in candidates] + history.wished
    products = for_tiles(Product.objects.all()).in_bulk(shown)
    if wants_csv(request):
        skus = {pk: product.sku for pk, product in products.items()}
        return csv_response(
            "candidates", files.HEADER, files.rows_for(member.code, candidates, skus)
        )
    events = member.events.select_related("product").order_by("-at", "-pk")
    context = {
        "member": member,
        "candidates": [(products[candidate.product], candidate) for candidate in candidates],
        "wished": [products[product] for product in history.wished],
        "strategies": STRATEGIES,
        "strategy": strategy,
        "adventure": adventure,
        "seeds": len(history.seeds),
        "page": page_of(request, events.defer("product__description", "product__search"), 20),
    }
    return render(request, "recommender/member.html", context)
