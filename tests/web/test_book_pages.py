"""The book in a browser."""

import pytest
from playwright.sync_api import expect

from tests.web.visitor import DESKTOP, PHONE
from web import course

DARK_PAPER = "rgb(20, 24, 29)"
LIGHT_PAPER = "rgb(255, 255, 255)"
SETTLE = """async () => {
    await window.MathJax?.startup.promise;
    for (const details of document.querySelectorAll("details")) details.open = true;
    await document.fonts.ready;
}"""


@pytest.mark.parametrize("page", course.pages(), ids=lambda page: page.address)
def test_a_page_loads_whole_is_typeset_and_fits(new_visitor, page):
    visitor = new_visitor(viewport=PHONE)
    tab = visitor.open(page.address)
    tab.evaluate(SETTLE)
    assert tab.locator(".math:not(:has(mjx-container)), mjx-merror").all_inner_texts() == []
    for screen in (PHONE, DESKTOP):
        tab.set_viewport_size(screen)
        assert tab.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    assert not visitor.missing
    assert not visitor.errors


def test_a_lesson_can_be_read_without_scripts(new_visitor):
    visitor = new_visitor(viewport=PHONE, java_script_enabled=False)
    tab = visitor.open("03_cbow.html")
    expect(tab.get_by_text("loss 2.5743")).to_be_visible()
    tab.get_by_text("Why may we subtract the largest logit").click()
    expect(tab.get_by_text("which cancels in the division")).to_be_visible()
    tab.get_by_role("button", name="Contents").click()
    tab.locator("#contents").get_by_text("5. By hand").click()
    expect(tab.locator("h1")).to_have_text("5. By hand")


def test_the_front_page_fetches_no_python_mathjax_or_index(visitor):
    visitor.open().wait_for_load_state("networkidle")
    assert not [url for url in visitor.requests if "/python/" in url or "mathjax" in url]
    assert not [url for url in visitor.requests if url.endswith(".json")]


def test_the_theme_follows_the_system_until_the_reader_chooses(new_visitor):
    visitor = new_visitor(color_scheme="dark")
    tab = visitor.open()
    expect(tab.locator("body")).to_have_css("background-color", DARK_PAPER)
    tab.get_by_role("button", name="Switch between light and dark").click()
    expect(tab.locator("body")).to_have_css("background-color", LIGHT_PAPER)
    visitor.open("reference.html")
    expect(tab.locator("body")).to_have_css("background-color", LIGHT_PAPER)


def test_a_result_waits_for_the_readers_guess(visitor):
    tab = visitor.open("03_cbow.html")
    numbers = tab.get_by_text("array([0.3695, 0.0454, 0.0762, 0.5089])", exact=True)
    picture = tab.get_by_alt_text("Bars of the four logits")
    expect(numbers).to_be_hidden()
    expect(picture).to_be_hidden()
    tab.get_by_text("Guess first, then show the result").first.click()
    expect(numbers).to_be_visible()
    expect(picture).to_be_visible()


def test_a_task_that_needs_a_cell_links_to_the_notebook(visitor):
    tab = visitor.open("01_words_as_vectors.html")
    link = tab.locator(".try", has_text="In a new cell").first.get_by_role("link")
    assert link.get_attribute("href").endswith("path=notebooks/01_words_as_vectors.ipynb")


def test_on_a_phone_the_contents_give_way_to_the_chosen_section(new_visitor):
    tab = new_visitor(viewport=PHONE).open("03_cbow.html")
    tab.evaluate(SETTLE)
    expect(tab.locator("#contents")).to_be_hidden()
    tab.get_by_role("button", name="Contents").click()
    tab.locator("#contents").get_by_text("When softmax breaks").click()
    expect(tab.locator("#contents")).to_be_hidden()
    expect(tab.get_by_role("heading", name="When softmax breaks")).to_be_in_viewport()
