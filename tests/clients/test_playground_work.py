"""Work is kept through reloads, Back and other sections, can be shared, and is marked when it is stale."""

from playwright.sync_api import expect

from tests.clients.driving import (
    figure,
    moves,
    open_as_a_stranger,
    pick,
    press,
    run,
    settle,
    start,
    visit,
    write,
    written,
)
from tests.running import TINY


def copied_link(page):
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    return page.evaluate("navigator.clipboard.readText()")


def test_a_game_outlives_a_reload_back_and_other_sections_and_has_a_link(page):
    start(page, "connect_four")
    pick(page, 4)
    visit(page, "solve/romania")
    visit(page, "play/tic_tac_toe")
    visit(page, "play/connect_four")
    pick(page, 1)
    played = moves(page)
    assert played[::2] == ["4", "1"]

    page.go_back()
    page.go_back()
    page.go_back()  # This entry was written after the first move.
    expect(page.locator(".panel .record li")).to_have_text(played)
    press(page, "New game")
    page.go_back()
    expect(page.locator(".panel .record li")).to_have_text(played)
    page.reload()
    expect(page.locator(".panel .record li")).to_have_text(played)

    link = copied_link(page)
    assert link == page.url
    open_as_a_stranger(page, link)
    assert moves(page) == played and page.get_by_role("slider").input_value() == "1"
    press(page, "Undo")
    assert moves(page) == played[:2]


def test_a_typed_request_is_kept_with_its_answer_and_a_link_does_not_run_it(page):
    visit(page, "solve/highway")
    run(page, request := {"problem": TINY | {"edges": [["a", "Zürich ✓", 5], ["Zürich ✓", "b", 2]]}})
    for address in "solve/sudoku", "play", "solve/highway":
        visit(page, address)
    page.reload()
    expect(figure(page, "cost")).to_have_text("7")
    assert written(page) == request

    open_as_a_stranger(page, page.url)
    assert written(page) == request
    expect(page.get_by_role("status")).to_contain_text("Press Run")
    write(page, '{"half a req')
    page.reload()
    expect(page.get_by_label("Request, as JSON")).to_have_value('{"half a req')
    press(page, "Restore the example")
    assert written(page)["problem"]["type"] == "graph"
    page.go_back()
    expect(page.get_by_label("Request, as JSON")).to_have_value('{"half a req')


def test_a_link_that_was_cut_short_says_so(page):
    page.evaluate("location.hash = 'play/chess?eyJtb3Zlcy'")
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    page.get_by_role("link", name="Go to the games").click()
    settle(page)


def test_an_old_answer_and_comparison_are_marked_as_stale(page):
    write(page, {"problem": TINY})
    press(page, "Compare")
    press(page, "uniform_cost")
    note, table = page.get_by_text("The request has changed"), page.locator(".comparison")
    expect(figure(page, "cost")).to_have_text("2")
    for request, is_stale in (TINY | {"start": "b"}, True), (TINY, False), (TINY | {"start": "c"}, True):
        write(page, {"problem": request})
        expect(note).to_be_visible(visible=is_stale)
        expect(table).to_be_visible(visible=not is_stale)
    press(page, "Run")  # It is refused, so the answer is still the old one.
    expect(note).to_be_visible()
    run(page, {"problem": TINY | {"start": "b"}})
    expect(note).to_be_hidden()
    expect(table).to_be_hidden()
