"""Puts the made-up shop together."""

from collections.abc import Callable

import numpy as np
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from catalog.models import Attribute, Product
from catalog.taxonomy import starter
from catalog.vision import encoding
from recommender.comments.jobs import READING
from recommender.models import Member
from stylespace.core import people, shop
from stylespace.core.errors import Refused
from stylespace.core.jobs.registry import KINDS
from stylespace.core.jobs.running import finish_owed
from stylespace.core.models import Import, Role, Shop, User
from stylespace.demo import catalogue, experiments, feedback, outfits, votes
from stylespace.demo.pieces import make_pieces
from stylespace.demo.tastes import Tastes
from tagging.suggestions import naming

LARGEST = 1_000_000
ROLES = (Role.ADMIN, Role.STYLIST, Role.TAGGER)
# Models are left to the workers, so that the demo opens without waiting for a download.
AT_ONCE = KINDS.keys() - {encoding.JOB.name, naming.JOB.name, READING}


def refuse_real_data() -> None:
    tables = connection.introspection.table_names()
    if Shop._meta.db_table in tables and Shop.objects.exclude(demo="").exists():
        return
    for model in (Product, Attribute, Member, User, Import):
        if model._meta.db_table in tables and model._default_manager.exists():
            raise Refused(
                f"The shop in {settings.DATA_DIR} holds real data, so the demo leaves it alone. "
                "Unset STYLESPACE_DATA, or point it at an empty folder."
            )


def make(products: int, members: int, seed: int, say: Callable[[str], None]) -> None:
    """A demo that is already there is kept as it is, with whatever was done in it since."""
    if not (0 <= products <= LARGEST and 0 <= members <= LARGEST and seed >= 0):
        raise Refused(f"--products and --members go from 0 to {LARGEST:,}, and --seed from 0.")
    size = f"--products {products} --members {members} --seed {seed}"
    if (made := shop.current().demo) and made != size:
        raise Refused(f"{settings.DATA_DIR} holds another demo ({made}). Choose an empty folder.")
    if not made:
        say(f"Making up {products:,} pieces and {members:,} members…")
        random, pieces = np.random.default_rng(seed), make_pieces(products, seed)
        today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
        photos = catalogue.draw_all(pieces)
        with transaction.atomic():
            shop.change(name="Demo Jewelry", demo=size)
            for role in ROLES:
                people.invite(f"Demo {role}", [role])
            starter.load()
            stocked = catalogue.stock(pieces, photos, random, today)
            outfits.put_together(pieces, stocked, seed)
            votes.cast(pieces, stocked, seed, today)
            joined = feedback.make_members(members, random)
            feedback.live_a_year(stocked, joined, Tastes(pieces, members, seed), random, today)
            experiments.run_two(today)
        finish_owed(only=AT_ONCE)
        feedback.open_some_boxes()
    finish_owed(only=AT_ONCE)


def visitors() -> dict[str, User]:
    return {role: people.account(f"Demo {role}") for role in ROLES}
