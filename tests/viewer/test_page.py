import json
import stat
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect
from viewer_support import SHOP, drawn, need, search, served, spot

from kengraph.render import bundle
from kengraph.web.answers import all_answers

TITLE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def shop(folder):
    need((bundle.FOLDER / "viewer.js").exists(), "The view's bundle")
    folder.fill(SHOP).index()
    return folder


def get(address, question="about?", method="GET", **headers):
    """With the token of the address, if it has one."""
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    connection.request(method, f"/api/{question}&{parts.query}", headers=headers)
    return connection.getresponse()


def test_code_is_searched_clicked_compared_and_followed(shop, page):
    snapshot = shop.project.create_snapshot(label="before")
    shop.project.add("decision", "Flat tax", about=["add_tax"])
    shop.write("shop/prices.py", "def add_tax(net): return net * 2\ndef refund(): ...\n")
    with served(shop.root) as address:
        page.goto(address)
        at = spot(page, "shop/cart.py")
        page.locator("#stage").click(position={"x": at["x"], "y": at["y"]})
        expect(page.locator("#reader")).to_contain_text("class Cart:")
        search(page, "add_ta")
        expect(page.locator("#panel details", has_text="Callers")).to_contain_text("Cart.total")
        expect(page.locator("#panel mark.stale").first).to_have_text("stale")
        assert "shop/cart.py::Cart.pay" not in drawn(page)
        page.get_by_label("Depth").fill("2")
        page.reload()
        assert "shop/cart.py::Cart.pay" in drawn(page)

        page.goto(f"{address}#view=code&place=shop/prices.py")
        page.get_by_label("Compare with").select_option(snapshot.id)
        marks = [drawn(page)[f"shop/prices.py::{name}"] for name in ("add_tax", "discount", "refund")]
        assert marks == ["changed", "removed", "added"]
        page.get_by_label("Compare with").select_option("")
        page.get_by_label("Show", exact=True).select_option(snapshot.id)
        assert "shop/prices.py::refund" not in drawn(page)
        page.get_by_label("Show", exact=True).select_option("")
        drawn(page)
        shop.write("shop/prices.py", "class Price: ...\n")
        expect(page.locator("#legend")).to_contain_text("types")
        page.goto("about:blank")


def test_notes_are_filtered_laid_out_and_stay_text(shop, page):
    with served(shop.root) as address:
        page.goto(f"{address}#view=notes&closed=1")
        assert set(drawn(page)) == {"lone.md", "notes/moon.md", "notes/tides.md", "tag:sea"}
        page.get_by_label("Orphans").uncheck()
        page.get_by_label("Tags", exact=True).uncheck()
        assert drawn(page, "label") == {"notes/moon.md": "Moon", "notes/tides.md": TITLE}
        page.get_by_label("Arrangement").select_option("hierarchical")
        source, target = spot(page, "notes/tides.md"), spot(page, "notes/moon.md")
        assert source["x"] < target["x"] and target["radius"] / source["radius"] == pytest.approx(24 / 4, rel=0.05)
        page.get_by_label("Link distance").fill("200")
        apart = spot(page, "notes/moon.md")["x"] - spot(page, "notes/tides.md")["x"]
        assert apart == pytest.approx(2 * (target["x"] - source["x"]), rel=0.05)
        search(page, "onerror")
        expect(page.locator("#panel h2")).to_have_text(TITLE)
        assert page.locator("img").count() == 0
        page.goto("about:blank")


def test_a_note_is_suggested_by_its_title_or_alias_among_other_names(shop, page):
    shop.write("20240101.md", "---\ntitle: Tax law\naliases: [Cart duty]\n---\n")
    with served(shop.root) as address:
        page.goto(address)
        for text, other in (("tax", "add_tax"), ("CART", "shop/cart.py:2")):
            page.get_by_label("Search").fill(text)
            expect(page.locator("#results")).to_contain_text(other)
            expect(page.locator("#results")).to_contain_text("Tax law")
        page.goto("about:blank")


def test_nodes_are_dragged_and_reached_by_keys(shop, page, tmp_path):
    file = tmp_path / "graph.html"
    file.write_text(shop.project.render("html", "Cart.total"), encoding="utf-8")
    page.goto(f"{file.as_uri()}#layout_algorithm=radial")
    before, stage = spot(page, "shop/cart.py::Cart.total"), page.locator("#stage").bounding_box()
    page.mouse.move(stage["x"] + before["x"], stage["y"] + before["y"])
    page.mouse.down()
    page.mouse.move(stage["x"] + before["x"] + 60, stage["y"] + before["y"], steps=3)
    page.mouse.up()
    assert spot(page, "shop/cart.py::Cart.total")["x"] == pytest.approx(before["x"] + 60, abs=2)
    page.keyboard.press("ArrowRight")
    expect(page.locator("#panel h2")).to_be_visible()
    page.keyboard.press("t")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_an_exported_page_works_alone(shop, page, tmp_path):
    file, requests = tmp_path / "graph.html", []
    assert shop.kg("export", "--format", "html", "-o", file).returncode == 0
    page.on("request", lambda request: requests.append(request.url))
    page.goto(file.as_uri())
    assert "shop/cart.py" in drawn(page)
    search(page, "onerror")
    expect(page.locator("#panel h2")).to_have_text(TITLE)
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [file.as_uri()]


def test_the_server_answers_only_its_own_page_and_keeps_its_port(shop):
    with served(shop.root) as address:
        host = urlsplit(address).netloc
        assert "default-src 'none'" in get(address, Origin=f"http://{host}").headers["Content-Security-Policy"]
        foreign = {"Host": "example.invalid"}, {"Origin": "http://example.invalid"}, {"Sec-Fetch-Site": "cross-site"}
        assert [get(address, **headers).status for headers in foreign] == [403, 403, 403]
        assert get(address, method="POST").status == 405
        second = shop.kg("serve", "--no-open", "--port", urlsplit(address).port)
        assert second.returncode == 2 and "is in use" in second.stderr


def test_no_answer_is_given_without_the_token_which_an_empty_variable_does_not_turn_off(shop):
    with served(shop.root, KG_TOKEN="") as address:
        bare, token = address.split("?token=")
        assert len(token) >= 32
        for question in ("edition", *all_answers()):
            assert get(bare, f"{question}?id=shop/cart.py").status == 401
        for wrong in ("", token[:-1], f"{token}0", "%C3%A9"):
            assert get(f"{bare}?token={wrong}").status == get(bare, Authorization=f"Bearer {wrong}").status == 401
        assert get(address).status == get(bare, Authorization=f"Bearer {token}").status == 200


def test_the_token_leaves_the_address_and_serves_reloads_tabs_and_no_other_port(shop, browser):
    with served(shop.root, KG_TOKEN="made+up&#") as address, browser.new_context() as context:
        (bare, shown), page = address.split("?token="), context.new_page()
        assert shown == "$KG_TOKEN"
        address = f"{bare}?token=made%2Bup%26%23"
        page.goto(bare)
        expect(page.locator("#problem")).to_contain_text("address that `kg serve` printed")
        page.goto(f"{address}#view=notes")
        assert "lone.md" in drawn(page)
        assert (page.url, context.cookies()) == (f"{bare}#view=notes", [])
        page = context.new_page()
        page.goto(f"{bare}?token=from-an-earlier-server")
        drawn(page)
        page.reload()
        assert "shop/cart.py" in drawn(page)


def test_the_browser_is_started_on_a_private_file_that_leads_to_the_page(shop, page, tmp_path):
    program, noted = tmp_path / "browser", tmp_path / "arguments"
    program.write_text(f'#!/bin/sh\necho "$@" > "{noted}.new" && mv "{noted}.new" "{noted}"\n')
    program.chmod(0o700)
    with served(shop.root, ["--port", "0"], BROWSER=str(program), TMPDIR=str(tmp_path)) as address:
        deadline = time.monotonic() + 30
        while not noted.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        argument = noted.read_text().strip()
        file = Path(unquote(urlsplit(argument).path))
        assert address.partition("token=")[2] not in argument
        assert [stat.S_IMODE(path.stat().st_mode) for path in (file.parent, file)] == [0o700, 0o600]
        page.goto(argument)
        assert "shop/cart.py" in drawn(page)
        page.goto("about:blank")


def test_a_file_that_is_excluded_today_is_not_shown_in_the_past(shop):
    shop.project.create_snapshot(label="before")
    shop.project.set_config("exclude", ["prices.py"])
    with served(shop.root) as address:
        questions = "text?path=shop/cart.py&at=before", "text?path=shop/prices.py&at=before", "changes?since=before"
        kept, hidden, changes = (json.load(get(address, question)) for question in questions)
    assert "class Cart" in kept["result"]["text"]
    assert (hidden["type"], "prices" in json.dumps(changes["result"])) == ("UnknownNameError", False)
