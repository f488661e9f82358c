"""The OpenAPI description, and schemathesis on every operation in it."""

import re

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from hypothesis import Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from catalog.models import Product
from recommender.models import Member
from stylespace.core import tokens
from stylespace.demo import shop

EXAMPLES = 4  # Of valid requests to each operation, and as many invalid ones.


@pytest.mark.on_one_database
def test_the_schema_is_valid_and_raises_no_warning(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "/api/v1/storefront/stock/" in (tmp_path / "schema.yaml").read_text()


@pytest.fixture
def site(db):
    """As Django's test client does, it keeps the connection that holds the test's transaction."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error(site):
    shop.make(products=30, members=8, seed=1, say=print)
    headers = {"Authorization": f"Bearer {tokens.issue('fuzzer', 'admin')}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/?format=json", site, headers=headers)
    # Made-up addresses stop at a 404, so most requests go to things that exist.
    real = {"sku": Product.objects.first().sku, "member": Member.objects.first().code}
    failures, answered, succeeded = {}, set(), set()

    def fuzz(operation, mode):
        @seed(1)
        @settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(operation.as_strategy(generation_mode=mode), st.integers(0, 3))
        def send(case, made_up):
            if made_up < 3:
                names = re.findall(r"\{(\w+)\}", operation.path)
                case.path_parameters = {name: real.get(name, made_up + 1) for name in names}
            with transaction.atomic():
                response = case.call(headers=headers)
                transaction.set_rollback(True)
            if response.status_code >= 500:
                failures[operation.label] = (case.path_parameters, case.query, case.body)
            if response.status_code not in (401, 403, 429):
                answered.add(operation.label)
            if response.status_code < 300:
                succeeded.add(operation.label)

        send()

    operations = [result.ok() for result in schema.get_all_operations()]
    for operation in operations:
        fuzz(operation, GenerationMode.POSITIVE)
        if operation.body or operation.query:
            fuzz(operation, GenerationMode.NEGATIVE)
    assert not failures
    assert answered == {operation.label for operation in operations}
    assert len(succeeded) > len(operations) / 2, "Too few requests got past the checks."
