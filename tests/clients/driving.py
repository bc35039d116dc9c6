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
    expect(page.locator("[aria-busy=false]")).to_be_attached()


def write(page, request):
    visit(page, "solve")
    page.get_by_label("Request, as JSON").fill(request if isinstance(request, str) else json.dumps(request, indent=1))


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
