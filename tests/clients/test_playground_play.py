import random
import re

import pytest
from playwright.sync_api import expect

from engine.games.catalog import CATALOG
from schemas.library import MemoryLibrary
from schemas.positions import describe_position
from service.catalogue import list_examples
from tests.clients.driving import adopt, moves, overflows, pick, press, settle, start

MOST_CLICKS = 8  # A double in backgammon.
OPEN_SPOT = '.table [aria-disabled="false"]'
MARKUP = "<img src=x>"
MARK = {
    "name": "mark",
    "params": {"r": "range(2)", "c": "range(3)"},
    "when": "not board[r][c]",
    "do": "board[r][c] = 2",
}
JUMPS = {
    "player_names": [MARKUP, "South"],
    "state": {"board": [[1, 0, 0], [0, 0, 0]], "points": [0, 0]},
    "actions": [
        {
            "name": "jump",
            "params": {"r": "range(2)", "c": "range(3)", "i": "range(2)", "j": "range(3)", "n": "range(1, 3)"},
            "when": "board[r][c] and not board[i][j]",
            "do": ["board[r][c] = 0", "board[i][j] = 1", "points[player] += n"],
        }
    ],
    "end": [{"when": "points[0] >= 2", "winner": "0", "description": "Enough points."}],
    "view": {
        "board": "board",
        "first_row": "bottom",
        "rows": ["1", "2"],
        "columns": ["a", "b", "c"],
        "pieces": {"1": {"symbol": "<b>", "colour": "red"}},
        "labels": {"points": "Points"},
        "clicks": {"jump": [["r", "c"], ["i", "j"]]},
    },
}


@pytest.mark.parametrize("game", [*CATALOG, "rules-dots_and_boxes", "rules-hex"])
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


def test_a_star_shaped_board_fills_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 740})
    start(page, "rules-chinese_checkers")
    holes = page.locator(".table .spot .zone").evaluate_all("all => all.map((one) => one.getBoundingClientRect())")
    board = page.locator(".table svg.board").bounding_box()
    assert len(holes) == 121 and min(hole["width"] for hole in holes) > board["width"] / 14
    assert all(board["x"] < hole["left"] < hole["right"] < board["x"] + board["width"] for hole in holes)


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
    expect(page.get_by_role("status")).to_have_text("Four in a row. You win!")


def test_a_pawn_is_promoted_to_the_piece_chosen(page):
    adopt(page, game="chess", position="7k/P6p/8/8/8/8/8/K7 w - - 0 1")
    pick(page, "a7", "a8")
    press(page, "knight")
    assert moves(page)[0] == "a7a8n"


def test_a_double_jump_is_entered_square_by_square(page):
    adopt(page, game="checkers", position="B:W6,15,32:B1")
    pick(page, 1, 10, 19)
    assert moves(page)[0] == "1x10x19"


def test_a_game_without_a_view_is_played_on_its_own_arrays(page):
    adopt(page, rules={name: value for name, value in JUMPS.items() if name != "view"} | {"actions": [MARK]})
    page.locator("dt:text-is('board') + dd .cell").last.click()
    settle(page)
    assert moves(page)[0] == "mark(1,2)"


def example_rules(name):
    return next(each for each in list_examples()["examples"] if each["name"] == name)["request"]["problem"]["rules"]


@pytest.mark.parametrize(
    ("game", "key", "move"),
    [("dots_and_boxes", "down,1,2", "down(1,2)"), ("ultimate_tic_tac_toe", "3,8", "mark(5,0,2)")],
)
def test_a_board_is_guessed_from_the_shapes_of_the_arrays(page, game, key, move):
    start(page, f"rules-{game}")
    pick(page, key)
    assert moves(page)[0] == move and not page.locator(".table button").count()
    expect(page.locator(".board .recent")).to_have_count(1)  # The reply.


def test_walls_beside_a_board_are_not_taken_for_lines_between_dots(page):
    state = {"board": {"shape": [2, 3]}, "below": {"shape": [1, 3]}, "beside": {"shape": [2, 2]}}
    adopt(page, rules={"state": state, "actions": [MARK]})
    expect(page.locator(".table .matrix")).to_have_count(3)


def test_an_action_with_many_combinations_gets_a_menu_for_each_parameter(page):
    adopt(page, rules=example_rules("yahtzee"), moves=["die(2)"] * 5)
    page.get_by_label("again, parameter 2").select_option("roll")
    page.get_by_label("again, parameter 5").select_option("keep")
    expect(page.get_by_role("button", name="score(yahtzee)")).to_be_visible()
    press(page, "again")
    assert moves(page)[5] == "again(keep,roll,keep,keep,keep)"
    press(page, "score(twos)")
    expect(page.get_by_role("status")).to_contain_text(re.compile(r"Chance: (die\(\d\), ){4}die\(\d\)\. Your move"))


def test_a_symbol_that_no_font_has_gives_way_to_its_value(page):
    adopt(page, rules=JUMPS | {"view": JUMPS["view"] | {"pieces": {"1": {"symbol": "\u0378"}}}})
    expect(page.locator("text.counter")).to_have_text("1")


@pytest.mark.parametrize("cells", ["squares", "checkered", "hexagons", "points"])
def test_a_view_is_drawn_and_played_square_by_square(page, cells):
    adopt(page, rules=JUMPS | {"view": JUMPS["view"] | {"cells": cells}})
    assert page.locator("text.counter").all_text_contents() == ["<b>"] and not page.locator("main img, main b").count()
    low, high = (page.get_by_role("button", name=name).bounding_box() for name in ("a1: red <b>", "a2: empty"))
    assert low["y"] > high["y"]
    pick(page, "0,0", "1,2")
    expect(page.locator(".table button")).to_have_text(["jump(0,0,1,2,1)", "jump(0,0,1,2,2)"])
    press(page, "jump(0,0,1,2,2)")
    expect(page.get_by_role("status")).to_have_text(f"Points, {MARKUP}: 2. Enough points. You win!")
    expect(page.get_by_role("button", name="c2: red <b>")).to_be_visible()


@pytest.mark.parametrize(
    ("problem", "clicks", "said"),
    [
        ({"game": "chess", "position": "7k/6pp/8/8/8/8/r7/RK6 w - - 0 1"}, ["a1", "a2"], "You took a rook."),
        ({"game": "chess", "position": "7k/6pp/8/8/8/8/8/RK6 w - - 0 1"}, ["a1", "a8"], "Checkmate. You win!"),
        ({"game": "chess", "position": "6rk/6pp/8/8/8/8/8/R6K w - - 0 1"}, ["a1", "a2"], "deepen played"),
        ({"game": "chess", "moves": ["e4", "f5", "Qh5"]}, [], "Check. Your move."),
        ({"game": "go", "options": {"size": 9}, "moves": ["A2", "A1"]}, ["B1"], "You captured 1 stone."),
        ({"game": "go", "options": {"size": 9}, "moves": ["E5", "pass"]}, ["pass"], "You passed. Counting stones"),
    ],
)
def test_events_are_told_in_words(page, problem, clicks, said):
    adopt(page, **problem)
    pick(page, *clicks)
    expect(page.get_by_role("status")).to_contain_text(said)


def test_a_described_card_game_is_seen_and_played_from_one_seat(page):
    own, other = "C2 C3 C4 C5 D6 D7 HQ".split(), "S2 S3 S4 S5 S6 S7 S9".split()
    dealt = [f"deal({card})" for pair in zip(own, other, strict=True) for card in pair]
    adopt(page, rules=example_rules("crazy_eights"), moves=[*dealt, "turn_up(H9)"])
    expect(page.locator(".table button.small-card")).to_have_count(1)
    assert not re.search(r"♠|spades|S\d", page.locator("main").inner_html()) and moves(page)[:2] == [
        "deal(C2)",
        "deal(?)",
    ]
    press(page, "Q of hearts")
    assert "play(HQ)" in moves(page) and not page.locator(".move-values").count()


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
