"""The home page: each role lands on its own work, and a new shop on its first steps."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import redirect, render

from catalog.browsing import listing
from catalog.duplicates import reviewing
from catalog.models import Photo, Product
from catalog.products import in_order
from catalog.taxonomy import index
from recommender.members.due import due
from recommender.models import Box, Member
from stylespace.core.models import Job, User
from stylespace.core.roles import Request, for_staff
from tagging import review
from tagging.models import Proposal, Task, Vote
from tagging.queue import claims


@for_staff
def home(request: Request) -> HttpResponse:
    if not request.user.is_admin:
        return redirect("desk" if request.user.is_stylist else "tag")
    shop = listing.current()
    steps = {
        "products": Product.objects.exists(),
        "taxonomy": any(attribute.definition for attribute in index.current().attributes),
        "people": User.objects.count() > 1,
        "votes": Vote.objects.exists(),
        "members": Member.objects.exists(),
    }
    context = {
        "steps": steps,
        "started": all(steps.values()),
        "active": int(shop.active.sum()),
        "offerable": int(shop.shelf().sum()),
        "due": due().count(),
        "uncategorised": int((shop.active & (shop.category == listing.NO_CATEGORY)).sum()),
        "failed_photos": Photo.objects.filter(state=Photo.State.FAILED).count(),
        "to_review": len(review.waiting()),
        "to_tag": claims.waiting(Task.objects.all()),
        "to_ship": Box.objects.filter(state=Box.State.CONFIRMED).count(),
        "duplicates": reviewing.pairs().count(),
        "proposals": Proposal.objects.filter(accepted=None).count(),
        "unfetched": settings.FETCH_PHOTOS
        and Photo.objects.filter(state=Photo.State.WAITING).count(),
        "failed_jobs": Job.objects.exclude(error="").count(),
        "newest": in_order(shop.active.nonzero()[0][::-1][:12].tolist()),
    }
    return render(request, "home.html", context)
