"""Every page of the demo, in Chromium at a tablet's width."""

import json

from axe_playwright_python.sync_playwright import Axe

from tests.processes import ROOT

PAGES = f"""
import json, sys
sys.path.append({str(ROOT)!r})
from tests.addresses import filled, patterns
print(json.dumps([path for own in patterns() if "/api/" not in own for path in filled(own)]))
"""
DRAWN_BY_SCRIPT = {
    "#floor": "#floor:not([hidden]), #nothing:not([hidden])",
    "#reference": ".opblock-tag",
}
STICKS_OUT = "document.documentElement.scrollWidth - innerWidth"


def test_no_page_has_a_serious_violation_or_sticks_out(demo_shop, new_page):
    paths = [*json.loads(demo_shop.python(PAGES)), "/tag/grid/?value=1", "/api/v1/docs/"]
    demo_shop.serve(workers=False)
    page, axe, faults, seen = new_page(demo_shop.sign_in_link("Demo admin")), Axe(), {}, set()
    page.set_viewport_size({"width": 768, "height": 1024})
    for path in paths:
        answer = page.request.get(demo_shop.address + path)
        if (
            not answer.ok
            or answer.url in seen
            or "<html" not in answer.body()[:200].decode("latin")
        ):
            continue
        seen.add(answer.url)
        page.goto(answer.url)
        for frame, drawn in DRAWN_BY_SCRIPT.items():
            if page.locator(frame).count():
                page.locator(drawn).first.wait_for()
        found = [
            f"{violation['id']}: {violation['nodes'][0]['html'][:150]}"
            for violation in axe.run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        if page.evaluate(STICKS_OUT) > 0:
            found.append("It is wider than the screen.")
        if found:
            faults[path] = found
    assert len(seen) > 60
    assert not faults, json.dumps(faults, indent=1)
