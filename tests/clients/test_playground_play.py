import random

import pytest
from playwright.sync_api import expect

from engine.games.catalog import CATALOG
from schemas.library import MemoryLibrary
from schemas.positions import describe_position
from tests.clients.driving import overflows, press, settle, visit, write

MOST_CLICKS = 8  # A double in backgammon.
OPEN_SPOT = '.table [aria-disabled="false"]'


def moves(page):
    return page.locator(".panel .record li").all_text_contents()


def start(page, game):
    visit(page, f"play/{game}")
    page.get_by_role("slider").fill("1")
    page.get_by_label("Thinks up to").select_option("100")
    press(page, "New game")


def adopt(page, **problem):
    write(page, {"problem": {"type": "game", **problem}})
    page.get_by_role("button", name="Play it").click()
    expect(page.get_by_role("heading", name="Your game")).to_be_visible()
    settle(page)


def pick(page, *keys):
    for key in keys:
        page.locator(f'.table [data-key="{key}"]').click()
    settle(page)


@pytest.mark.parametrize("game", [*CATALOG, "rules-dots_and_boxes"])
def test_every_game_is_played_by_clicking_on_a_phone(page, game):
    page.set_viewport_size({"width": 360, "height": 740})
    start(page, game)
    before = moves(page)
    for _ in range(MOST_CLICKS):
        if moves(page) != before:
            break
        landings = page.locator('.table [aria-label$="move here"]')
        (landings if landings.count() else page.locator(OPEN_SPOT)).last.click()
        settle(page)
    expect(page.get_by_role("status")).to_contain_text("Your move")
    assert len(moves(page)) >= len(before) + 2 and not overflows(page)
    press(page, "Undo")
    assert moves(page) == before


@pytest.mark.parametrize("button", ["Undo", "Hint", "New game"])
def test_the_board_is_busy_until_the_service_answers(page, button):
    """Undo once left the old board standing as if it were ready."""
    start(page, "connect_four")
    page.locator(OPEN_SPOT).first.click()
    settle(page)
    click_and_look = "(button) => (button.click(), document.querySelector('.table').ariaBusy)"
    assert page.get_by_role("button", name=button, exact=True).evaluate(click_and_look) == "true"
    settle(page)


def test_a_game_is_played_by_keyboard_alone(page):
    start(page, "connect_four")
    page.get_by_role("button", name="Hint").focus()
    for keys in ("Shift+Tab", "ArrowRight", "Enter"), ("ArrowLeft", "ArrowLeft", "Space"):
        for key in keys:
            page.keyboard.press(key)
        settle(page)
    assert moves(page)[::2] == ["5", "3"]


def test_a_hint_shows_the_win_and_plays_it(page):
    adopt(page, game="connect_four", moves=list("121212"))
    press(page, "Hint")
    expect(page.locator(".move-values li").first).to_have_text("1+1.00")
    press(page, "1")
    expect(page.get_by_role("status")).to_have_text("You win!")


def test_a_pawn_is_promoted_to_the_piece_chosen(page):
    adopt(page, game="chess", position="7k/P6p/8/8/8/8/8/K7 w - - 0 1")
    pick(page, "a7", "a8")
    press(page, "knight")
    assert moves(page)[0] == "a7a8n"


def test_a_double_jump_is_entered_square_by_square(page):
    adopt(page, game="checkers", position="B:W6,15,32:B1")
    pick(page, 1, 10, 19)
    assert moves(page)[0] == "1x10x19"


def test_a_described_game_is_played_on_its_own_arrays(page):
    start(page, "rules-dots_and_boxes")
    page.locator("dt:text-is('down') + dd .cell").last.click()
    settle(page)
    assert moves(page)[0] == "down(1,2)"


def test_the_opponent_is_not_sent_the_persons_cards(page):
    start(page, "tricks")
    with page.expect_request("**/v1/jobs?*") as sent:
        page.locator(OPEN_SPOT).first.click()
    position = sent.value.post_data_json["problem"]["position"]
    assert position["hands"][0] == ["?"] * 7 and len(position["unseen"]) == 21
    settle(page)


def test_backgammon_steps_reach_every_legal_play_and_no_dead_end(page):
    rng, played, turns = random.Random(1), [], []
    while True:
        state = describe_position({"problem": {"type": "game", "game": "backgammon", "moves": played}}, MemoryLibrary())
        if state["payoffs"]:
            break
        if state["player"] != "chance":
            turns.append(state)
        played.append(rng.choice(state["moves"]))
    reached = page.evaluate(
        """async (turns) => {
            const { beginTurn, readLayout } = await import("./playground/boards/backgammon-steps.js");
            const ends = (turn) => (turn.steps.length ? turn.steps.flatMap((step) => ends(step.turn)) : [turn.play]);
            return turns.map(({ position: { id, dice }, moves }) =>
                [...new Set(ends(beginTurn(readLayout(id), dice.split("-").map(Number), moves)))].sort());
        }""",
        turns,
    )
    assert reached == [sorted(turn["moves"]) for turn in turns]
