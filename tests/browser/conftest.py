import pytest
from playwright.sync_api import Locator, expect

from tests.support import PASSWORD, shared_browser
from tools.sites.api import Api

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 844}

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser(request):
    return shared_browser.browser(whole=getattr(request.module, "SHOWS_NOTIFICATIONS", False))


@pytest.fixture(autouse=True)
def _actions_wait_for_forms(monkeypatch):
    """Playwright waits for the page that a click loads, but not for a form that is sent by script."""

    def waiting(action):
        def act(locator, *arguments, **options):
            action(locator, *arguments, **options)
            if not options.get("no_wait_after"):
                locator.page.locator("html[data-sending]").wait_for(state="detached")
                locator.page.wait_for_load_state()

        return act

    for name in ("click", "tap", "press"):
        monkeypatch.setattr(Locator, name, waiting(getattr(Locator, name)))


def _log_in_unseen(context, username):
    """It spares each visitor a page. `board.log_in` does it as a person would."""
    context.request.get("/login/")
    (token,) = (cookie["value"] for cookie in context.cookies() if cookie["name"] == "csrftoken")
    form = {"username": username, "password": PASSWORD, "csrfmiddlewaretoken": token}
    assert context.request.post("/login/", form=form, max_redirects=0).status == 302


@pytest.fixture
def visitor(browser, server):
    """Open a page in a browser of its own. With a name it is signed up, and `page.api` has its token.

    A script error or a Content-Security-Policy violation on any page fails the test.
    """
    contexts, problems = [], []

    def open_page(username=None, *, phone=False, **options):
        options = {"viewport": PHONE if phone else DESKTOP, "reduced_motion": "reduce"} | options
        context = browser.new_context(base_url=server.url, has_touch=phone, **options)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        page.api = Api(server.url).sign_up(username, PASSWORD) if username else Api(server.url)
        if username:
            _log_in_unseen(context, username)
            page.goto("/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
