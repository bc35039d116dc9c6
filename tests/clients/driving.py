"""Steps that the playground's tests share."""

import json

from playwright.sync_api import expect


def visit(page, address):
    """Follow a link within the page, and wait until what it starts has finished."""
    page.evaluate(
        """(address) => location.hash === address || new Promise((done) => {
            addEventListener("hashchange", () => setTimeout(done), { once: true });
            location.hash = address;
        })""",
        f"#{address}",
    )
    settle(page)


def settle(page):
    expect(page.locator("[aria-busy=false], .stale.game").first).to_be_attached()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def write(page, request):
    visit(page, "solve")
    page.get_by_label("Request, as JSON").fill(request if isinstance(request, str) else json.dumps(request))
    page.evaluate("new Promise((done) => setTimeout(done))")  # The editor takes note in a task of its own.


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def run(page, request):
    write(page, request)
    press(page, "Run")


def written(page):
    return json.loads(page.get_by_label("Request, as JSON").input_value())


def figure(page, name):
    return page.locator(f".figures dt:text-is('{name}') + dd")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > document.documentElement.clientWidth")


def moves(page):
    return page.locator(".panel .record li").all_text_contents()


def pick(page, *keys):
    for key in keys:
        page.locator(f'.table [data-key="{key}"]').click()
    settle(page)


def adopt(page, **problem):
    write(page, {"problem": {"type": "game", **problem}})
    page.get_by_role("button", name="Play it").click()
    expect(page.get_by_role("heading", name="Your game")).to_be_visible()
    settle(page)


def start(page, game):
    visit(page, f"play/{game}")
    page.get_by_role("slider").fill("1")
    page.get_by_label("Thinks up to").select_option("100")
    press(page, "New game")


def open_as_a_stranger(page, link):
    """Load an address with nothing kept in the tab."""
    page.evaluate("sessionStorage.clear()")
    page.goto("about:blank")
    page.goto(link)
    settle(page)
