"""From rules to a trained opponent, and from a game to its review."""

import json

import pytest
from playwright.sync_api import expect

from tests.clients.driving import adopt, moves, open_as_a_stranger, overflows, pick, press, settle, visit

NIM = {
    "state": {"left": 7},
    "actions": [{"name": "take", "params": {"n": "range(1, 4)"}, "when": "n <= left", "do": "left -= n"}],
    "end": [{"when": "left == 0", "winner": "1 - player"}],
    "view": {"labels": {"left": "Matches left"}},
}


def edit(page, rules):
    visit(page, "rules")
    page.get_by_label("Rules, as JSON").fill(json.dumps(rules, indent=1))
    page.keyboard.press("Control+Enter")
    settle(page)


def with_do(do):
    return NIM | {"actions": [NIM["actions"][0] | {"do": do}]}


@pytest.mark.parametrize(
    "text",
    [
        with_do("left -= n + lfet"),
        with_do(["left -= 0", "left -= n + lfet"]),
        {"request": {"problem": {"type": "game", "rules": with_do("left -= 0\nleft -= n + lfet")}}},
    ],
)
def test_a_mistake_in_rules_is_marked_at_its_word(page, text):
    edit(page, text)
    expect(page.locator(".editor mark")).to_have_text("lfet")
    expect(page.locator(".complaints")).to_contain_text("Did you mean 'left'?")
    expect(page.locator(".game")).to_have_attribute("inert", "")


def test_a_fault_that_shows_only_in_play_is_marked_too(page):
    edit(page, with_do("left -= n + 0 // (left - 6)"))
    press(page, "take(1)")
    expect(page.locator(".complaints")).to_contain_text("zero")
    expect(page.locator(".editor mark")).to_be_visible()


def test_rules_are_played_trained_and_shared_on_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    edit(page, NIM)
    press(page, "take(1)")
    expect(page.get_by_role("status")).to_contain_text("Matches left: 6.")
    played = moves(page)

    page.get_by_label("Train for").select_option("5 minutes")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator(".training .chart")).to_be_visible()
    page.reload()  # Training goes on, and is found again.
    expect(page.locator(".training .chart")).to_be_visible()
    expect(page.locator(".panel .record li")).to_have_text(played)
    press(page, "Stop")
    press(page, "Play the trained opponent")
    with page.expect_request("**/v1/jobs?*") as sent:
        press(page, "take(2)")
    assert sent.value.post_data_json["params"]["model"] in page.locator(".training").inner_text()
    assert moves(page) == ["take(2)", "take(1)"] and not overflows(page)

    link = page.url
    edit(page, NIM | {"state": {"left": 9}})
    expect(page.locator(".training")).to_contain_text("Train again")
    assert moves(page) == []
    open_as_a_stranger(page, link)
    expect(page.locator(".panel .record li")).to_have_text(["take(2)", "take(1)"])


def test_a_record_is_reviewed_with_its_graph_and_mistakes(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.evaluate("location.hash = 'review'")
    record = b"1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0"
    page.get_by_label("Or open a file").set_input_files({"name": "a.pgn", "mimeType": "text/plain", "buffer": record})
    expect(page.locator(".chart circle")).to_have_count(7)
    settle(page)
    page.get_by_label("Step").fill("7")
    expect(page.locator(".comment")).to_have_text("Checkmate.")
    press(page, "3. Black g8f6")
    expect(page.locator(".comment")).to_contain_text("Black played g8f6, a blunder")
    expect(page.get_by_role("button", name="g8: black knight")).to_be_visible()
    assert not overflows(page)

    page.get_by_label("A game of chess").fill("1. e4 e5 2. Ke7")
    expect(page.locator(".chart")).to_have_count(0)
    press(page, "Review")
    expect(page.locator(".complaints")).to_contain_text("Ke7")


def test_a_game_that_was_played_is_reviewed(page):
    adopt(page, game="tic_tac_toe", moves=["b2", "b1", "a1", "a2"])
    pick(page, "c3")
    page.get_by_role("button", name="Review").click()
    expect(page.get_by_label("Mistakes")).to_contain_text("1. O b1")
