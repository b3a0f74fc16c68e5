"""The page, in a real browser."""

import pytest

from factory.api import KEY_VARIABLE
from factory.api.access import key_digest
from tests.support.browser import chromium  # noqa: F401
from tests.support.serving import LOOKUP, MARKUP, millions
from tests.support.waiting import wait_for


@pytest.fixture
def page(browser):
    credentials = {"username": "", "password": "secret"}
    with browser.new_context(http_credentials=credentials) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


def ask(page, question):
    page.get_by_label("Question").fill(question)
    page.keyboard.press("Enter")


def test_each_citation_is_marked_and_text_stays_text(page, serve, teacher, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "secret")
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(serve(digest=key_digest()))
    ask(page, "Which had the highest revenue in 2031, Alder Mills or Larch Mills?")
    page.locator("#result").wait_for()
    assert "Larch" in page.inner_text("#answer")
    alder, larch = page.locator("#findings > li").all()
    assert "Alder Mills Inc. 10-K 2031, page 2" in alder.inner_text()
    assert alder.locator("mark.read").inner_text() == f"${millions('Alder', 'Revenue', 2031):,}"
    assert "Net income" in alder.locator("td:not(:has(mark))").all_inner_texts()
    printed = millions("Larch", "Revenue", 2031)
    for shown in (printed, printed + 1):
        assert f"{shown:,},000,000 USD" in larch.locator(".differs").inner_text()
    assert MARKUP in alder.inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert " / " not in alder.locator("tr.heading").inner_text()

    page.get_by_label("Model").select_option("teacher")
    teacher.reply = lambda body: body["messages"][0]["content"]
    ask(page, MARKUP)
    page.locator("#answer", has_text=MARKUP).wait_for()
    assert not page.locator("img, b").count()


def test_the_filter_narrows_the_question_and_stop_ends_it(page, url, teacher):
    page.goto(url)
    page.get_by_role("button", name="All documents").click()
    page.get_by_label("Find documents").fill("birch")
    page.get_by_text("1 of 1 document").wait_for()
    page.get_by_role("checkbox").check()
    ask(page, LOOKUP)
    page.get_by_text("No complete answer").wait_for()

    page.get_by_label("Remove Birch").click()
    spared = len(teacher.requests) + 1
    teacher.fault = lambda *_: "hang" if len(teacher.requests) > spared else None
    ask(page, LOOKUP.replace("2031", "2030"))
    page.locator("#steps li").first.wait_for()
    wait_for(lambda: teacher.present)
    page.get_by_role("button", name="Stop").click()
    page.get_by_text("Stopped").wait_for()
    wait_for(lambda: not teacher.present)


def test_the_api_page_needs_no_other_host(page, url):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{url}/docs")
    page.get_by_text("Answer", exact=True).wait_for()
    assert [address for address in asked if not address.startswith((url, "data:"))] == []
