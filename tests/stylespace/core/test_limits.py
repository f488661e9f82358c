"""Past each limit, a clear refusal from the real command and server, within 1 GB of memory."""

import json

from stylespace.core import limits
from tests import oversize
from tests.processes import RealShop

# One process runs them all, since starting one takes longer than any refusal.
IMPORT_EACH = """
import json
from django.core.management import CommandError, call_command
for kind, name in {files}:
    try:
        call_command("import", kind, name)
    except CommandError as refusal:
        print(json.dumps(str(refusal)))
"""


def test_files_and_requests_past_a_limit_are_refused_under_a_memory_cap(tmp_path):
    with RealShop(tmp_path, oversize.CAPPED) as shop:
        shop.load("products", "sku\nA\n")
        for name, (_, make, _) in oversize.FILES.items():
            (tmp_path / name).write_bytes(make())
        files = [(kind, name) for name, (kind, _, _) in oversize.FILES.items()]
        refusals = shop.python(IMPORT_EACH.format(files=files)).splitlines()
        for (name, (*_, cause)), refusal in zip(oversize.FILES.items(), refusals, strict=True):
            (tmp_path / name).unlink()
            assert cause in json.loads(refusal)
        token = shop.run("token", "Program", "--role", "admin").stdout.strip()
        shop.serve(workers=False)
        for name, (make, status, cause) in oversize.REQUESTS.items():
            answer = oversize.send(shop, token, *make())
            assert (answer[0], cause in answer[1]) == (status, True), (name, answer)
        assert json.loads(shop.get("/api/v1/products/", token))["count"] == 1


def test_the_documented_limits_are_the_real_ones():
    text = (oversize.ROOT / "docs/limits.md").read_text()
    for name, value in vars(limits).items():
        if name.isupper():
            spelled = f"{value >> 20:,} MB" if name.endswith("BYTES") else f"{value:,}"
            assert spelled in text, name
