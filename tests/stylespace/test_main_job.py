"""The main job, in Chromium against real processes."""

import re
import secrets

from playwright.sync_api import expect

from tests.processes import eventually


def shopify_export():
    rows = ["Handle,Title,Type,Option1 Name,Option1 Value,Variant Price,Status"]
    rows += [
        f"p{n},Piece {n},{'Rings' if n % 2 else 'Earrings'},Title,Default Title,30,active"
        for n in range(60)
    ]
    return "\n".join([*rows, "cuff,Chevron Cuff,Bracelets,Title,Default Title,50,active"])


def choose_password(page):
    password = secrets.token_hex(8)
    page.get_by_label("New password").fill(password)
    page.get_by_label("The same again").fill(password)
    page.keyboard.press("Enter")


def upload(page, kind, text):
    page.get_by_role("link", name="Import and export").click()
    page.get_by_label(re.compile(f"^\\s*{kind}:")).check()
    file = {"name": "export.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Check the file").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Imported.")).to_be_visible()


def invite(admin, new_page, role):
    admin.get_by_role("link", name="People", exact=True).click()
    admin.get_by_role("link", name="Invite someone").click()
    admin.get_by_label("Sign-in name").fill(role)
    admin.get_by_label(f"{role}:").check()
    admin.get_by_role("button", name="Make the link").click()
    page = new_page(admin.get_by_label("One-time link").input_value())
    choose_password(page)
    return page


def tag_as_chevron(tagger, title):
    tagger.get_by_role("link", name="Catalogue", exact=True).click()
    tagger.get_by_label("Search the catalogue").fill(title)
    expect(tagger.get_by_text("1 product ")).to_be_visible()
    tagger.get_by_role("link", name=title).click()
    tagger.get_by_role("link", name="Tag this piece").click()
    tagger.get_by_role("combobox").press_sequentially("chev\n")
    tagger.get_by_role("button", name="Submit").click()
    expect(tagger.locator("#tags")).to_contain_text("Chevron")


def test_an_import_and_a_tag_change_a_members_candidates(either_shop, new_page):
    admin = new_page(either_shop.serve().stdout.readline().strip())
    admin.get_by_label("Your sign-in name").fill("owner")
    choose_password(admin)
    admin.get_by_role("button", name="Load the starter taxonomy").click()
    upload(admin, "Products", shopify_export())
    upload(admin, "Events", "member,sku,kind,at\nm1,cuff,loved,2026-05-01\n")
    tagger, stylist = invite(admin, new_page, "Tagger"), invite(admin, new_page, "Stylist")

    stylist.get_by_role("link", name="m1").click()
    candidates = stylist.locator("#candidates .tile")
    expect(candidates).to_have_count(40)
    expect(stylist.locator("#candidates")).not_to_contain_text("she loved: chevron")

    tag_as_chevron(tagger, "Chevron Cuff")
    tag_as_chevron(tagger, "Piece 59")

    eventually(lambda: stylist.reload() and "chevron" in candidates.first.inner_text())
    expect(candidates.first).to_contain_text("Piece 59")
    expect(candidates.first).to_contain_text("Like the Chevron Cuff she loved: chevron")
    expect(candidates).to_have_count(40)
    assert tagger.goto(stylist.url).status == 403
