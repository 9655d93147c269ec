"""What the tests of live widgets do to a page of the book."""

from playwright.sync_api import expect

from w2v_lesson.language import speaking, tr
from web.live.scripts import scripts


def cell(tab, page, code):
    """The page's first live cell whose script holds `code`."""
    found = next(name for name, script in scripts(page).items() if code in script.code)
    return tab.locator(f"#cell-{found}[data-state]")


def still(live_cell):
    """The cell's still, uncovered if it waits for the reader's guess."""
    live_cell.wait_for()
    for guess_first in live_cell.locator(".held-back:not([open]) > summary").all():
        guess_first.click()
    return live_cell.locator(".still")


def wake(live_cell):
    """Touch a still, and wait for its widget."""
    still(live_cell).click()
    expect_live(live_cell)
    return live_cell


def expect_live(live_cell):
    live_cell.and_(live_cell.page.locator("[data-state=live], [data-state=failed]")).wait_for()
    assert live_cell.locator(".live-failure").text_content() == ""


def said(page, english):
    """The helper's words in the page's language."""
    with speaking(page.language):
        return tr(english)


def press(live_cell, page, english):
    live_cell.get_by_role("button", name=said(page, english), exact=True).click()


def type_in(box, text):
    box.fill(text)
    box.press("Enter")


def expect_picture(live_cell, text):
    expect(live_cell.locator(".w2v-live .w2v-picture")).to_contain_text(text)
