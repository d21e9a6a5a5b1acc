"""Follows a site's links and submits its forms. It knows no page, so new ones join by themselves.

Everything is fetched over HTTP. When a page's route, scripts or live parts are new, it is also opened in the
browser, for its console and for what its scripts add. Each form meets the site as it was seeded.
"""

import re
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import parse_qsl, urldefrag, urlencode, urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import Resolver404, URLResolver, get_resolver, resolve

from tests.support import PASSWORD
from tests.support.seeded_site import NAMES, USERNAMES
from tools.sites.processes import wait_until

READ_PAGE = Path(__file__).with_name("read_page.js").read_text()
#: For each role. An event's main pages get at least the number of seeded events, so that each is seen.
VISITS_A_SHAPE = defaultdict(lambda: 5, {"/events/*/": 20, "/events/*/desk/": 20})
#: A form, the preview that it leads to, and the question after that.
FORMS_IN_A_ROW = 3
#: "None of them" and Django's "None available" are English.
LEAKED_VALUE = re.compile(r"\b(None(?! of | available)|undefined|NaN)\b|\[object Object\]")
#: What is typed into an empty field, by its name or else its type.
SAMPLES = {
    "username": USERNAMES["spare"],
    "new username": "newcomer",
    "names": f"name,email\n{NAMES[1]} Jr,{'long' * 12}@example.org\nBo Park,",
    "reason": "Entered by mistake",
    "password": PASSWORD,
    "email": "someone@example.org",
    "text": "Some words",
    "textarea": "Some words",
    "search": "Bo",
}


def named_routes(resolver=None, prefix="", namespace=""):
    """The names of the site's own pages."""
    for pattern in (resolver or get_resolver()).url_patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from named_routes(
                pattern, route, f"{pattern.namespace}:" if pattern.namespace else namespace
            )
        elif pattern.name and not route.startswith(("api/", "admin/")):
            yield namespace + pattern.name


def route_of(address):
    with suppress(Resolver404):
        return resolve(urlsplit(address).path).view_name
    return None


def shape_of(address):
    """A path without its ids and secrets. An action's key stays."""
    return "/".join(p if re.fullmatch(r"[a-z._-]*", p) else "*" for p in urlsplit(address).path.split("/"))


def is_admins(address):
    return urlsplit(address).path.startswith("/admin/")


class Snapshot:
    """A running server's rows, to be put back. Its heartbeats are left alone."""

    def __init__(self, server):
        self.live, self.copy = server.folder / "data/barpoint.sqlite3", server.folder / "snapshot.sqlite3"
        self.copy.unlink(missing_ok=True)
        server.sql("VACUUM INTO ?", str(self.copy))
        tables = {name for (name,) in server.sql("SELECT name FROM sqlite_master WHERE type = 'table'")}
        # Ids are not given out twice, so nothing that the server remembers is taken for another row.
        self.tables = tables - {"core_uptime", "core_webprocess", "sqlite_sequence"}

    def restore(self):
        steps = (f'DELETE FROM "{t}"; INSERT INTO "{t}" SELECT * FROM seeded."{t}";' for t in self.tables)
        with closing(sqlite3.connect(self.live, timeout=30)) as database:
            database.execute("ATTACH ? AS seeded", [str(self.copy)])
            database.executescript(f"PRAGMA synchronous = OFF; BEGIN IMMEDIATE; {''.join(steps)} COMMIT;")


class Tab:
    """A page of the browser, with what it asked for and complained of since it last opened an address."""

    def __init__(self, page):
        self.page, self.errors, self.requested, self._waiting = page, [], [], set()
        page.on("pageerror", lambda error: self.errors.append(f"script error: {error.message}"))
        page.on("console", lambda line: line.type == "error" and self.errors.append(f"console: {line.text}"))
        page.on("request", lambda request: (self._waiting.add(request), self.requested.append(request.url)))
        page.on("requestfinished", lambda request: self._waiting.discard(request))
        page.on("requestfailed", lambda request: self._waiting.discard(request))
        page.on("websocket", self._await_greeting)

    def _await_greeting(self, socket):
        self._waiting.add(socket)
        for event in ("framereceived", "close"):
            socket.on(event, lambda _: self._waiting.discard(socket))

    def open(self, address, html=None):
        """`html` is shown as the page at that address: a form's answer cannot be asked for again."""
        self.errors, self.requested, self._waiting = [], [], set()
        if html:
            self.page.route(
                address, lambda route: route.fulfill(body=html, content_type="text/html"), times=1
            )
        self.page.goto(address)
        settled = "new Promise((done) => setTimeout(done, 0, true))"
        wait_until(lambda: self.page.evaluate(settled) and not self._waiting, f"{address} to load")

    def close(self):
        """Its sockets end with it, before a form changes what they show."""
        if self.page.url != "about:blank":
            self.page.goto("about:blank")


class Crawl:
    def __init__(self, server, context, depth=None):
        self.server, self.context, self.depth = server, context, depth
        self.reader, self.tab = context.new_page(), Tab(context.new_page())
        self.faults, self.routes, self.counts = [], set(), Counter()
        self._opened, self._first_role, self._branching = set(), {}, set()

    def as_role(self, role, starts):
        self.role, self._seen, self._visits, self._submitted = role, set(), Counter(), set()
        self.context.clear_cookies()
        self.context.request.get(f"{self.server.url}/login/")
        if role in USERNAMES:
            login = [("username", USERNAMES[role]), ("password", PASSWORD)]
            assert route_of(self._send("post", f"{self.server.url}/login/", login, []).url) == "home"
        cookies, snapshot = self.context.cookies(), Snapshot(self.server)
        forms = self._follow([(0, self.server.url + start, "the start") for start in starts])
        for form in forms:
            if self._submit(form, FORMS_IN_A_ROW):
                snapshot.restore()
                self.context.add_cookies(cookies)
                if role not in USERNAMES:
                    self.context.clear_cookies(name="sessionid")

    def _follow(self, links):
        """Breadth first, and a page's first link of a shape before any page's second. Returns the forms."""
        forms, depth = [], 0
        while links and depth != self.depth:
            level, links, depth = sorted(links, key=lambda link: link[0]), [], depth + 1
            for _, address, source in level:
                if not self._is_due(address):
                    continue
                self.counts["links"] += 1
                self.routes.add(route_of(address))
                response = self.context.request.get(address)
                for page in self._read(response, f"{address}, linked from {source}", is_link=True):
                    found = list(self._links_of(page, response.url))
                    if page["forms"] or any(shape_of(link[1]) not in self._first_role for link in found):
                        self._branching.add(shape_of(address))
                    links += found
                    forms += [form | {"source": response.url} for form in page["forms"]]
        self.tab.close()
        return forms

    def _is_due(self, address):
        """A few paths of each shape are, and the first address with each query parameter."""
        shape, url = shape_of(address), urlsplit(address)
        parameters = {(shape, key) for key, _ in parse_qsl(url.query)}
        # A page that leads nowhere new is looked at in every state by one role, and once by the others.
        is_of_interest = (
            self._first_role.setdefault(shape, self.role) == self.role or shape in self._branching
        )
        allowed = VISITS_A_SHAPE[shape] if is_of_interest and not is_admins(address) else 1
        if (url.path in self._seen or self._visits[shape] >= allowed) and parameters <= self._seen:
            return False
        self._seen |= {url.path, *parameters}
        self._visits[shape] += 1
        return True

    def _links_of(self, page, source):
        ranks = Counter()
        for address in dict.fromkeys(urldefrag(link).url for link in page["links"]):
            if address.startswith(f"{self.server.url}/"):
                ranks[shape_of(address)] += 1
                yield ranks[shape_of(address)], address, source

    def _submit(self, form, left):
        action, fields = urldefrag(form["action"]).url, [*form["fields"], *form["button"]]
        button = tuple(re.sub(r"\d+", "*", "=".join(pair)) for pair in form["button"])
        query = tuple(shape_of(value) for key, value in parse_qsl(urlsplit(action).query) if key == "next")
        kind = (shape_of(action), query, button, frozenset(re.sub(r"\d+", "*", name) for name, _ in fields))
        if kind in self._submitted or not action.startswith(f"{self.server.url}/"):
            return False
        self._submitted.add(kind)
        self.counts["forms"] += 1
        self.routes.add(route_of(action))
        response = self._send(form["method"], action, fields, form["files"])
        for page in self._read(response, f"the form for {action} on {form['source']}", is_link=False):
            self._follow(
                [link for link in self._links_of(page, action) if not self._visits[shape_of(link[1])]]
            )
            # With no redirect, the answer asks something more: a preview, say.
            for following in page["forms"] if response.url == action and left > 1 else ():
                self._submit(following | {"source": action}, left - 1)
        return True

    def _send(self, method, action, fields, files):
        if method == "get":
            return self.context.request.get(f"{action.partition('?')[0]}?{urlencode([*map(tuple, fields)])}")
        data = {}
        for name, value in fields:
            data.setdefault(name, []).append(value)
        data["csrfmiddlewaretoken"] = next(
            c["value"] for c in self.context.cookies() if c["name"] == "csrftoken"
        )
        data |= {name: SimpleUploadedFile("sample.txt", b"name\nAnn Lee\n") for name, _ in files}
        headers = {"Content-Type": MULTIPART_CONTENT, "Referer": f"{self.server.url}/"}
        return self.context.request.post(action, data=encode_multipart(BOUNDARY, data), headers=headers)

    def _read(self, response, where, *, is_link):
        """The page as it was sent and, if it was opened, as its scripts left it."""
        # A form may be refused for what was typed. Nothing on offer may be missing or forbidden.
        if response.status >= 400 and (is_link or response.status not in (400, 409)):
            self._fault(f"{response.status} at {response.url}", where)
            return []
        self.routes.add(route_of(response.url))
        if not response.headers.get("content-type", "").startswith("text/html"):
            return []
        html = response.text()
        pages = [self._parse(self.reader, html, response.url, where)]
        scripts = frozenset(map(shape_of, pages[0]["scripts"]))
        marks = {"admin" if is_admins(response.url) else route_of(response.url), scripts}
        if is_link and not marks <= self._opened:
            self._opened |= marks
            pages.append(self._open(response.url, where))
        elif self._is_new(response.url, html):
            self._open(response.url, where, None if is_link else html)
        else:
            return pages
        self._look_at(response.url, html)
        return pages

    def _is_new(self, address, html):
        """Whether a subclass wants the page opened."""
        return False

    def _look_at(self, address, html):
        """The page is open in the tab."""

    def _parse(self, tab, html, address, where):
        page = tab.evaluate(READ_PAGE, {"html": html, "address": address, "samples": SAMPLES})
        if leaked := LEAKED_VALUE.search(page["words"]):
            around = page["words"][max(0, leaked.start() - 40) : leaked.end() + 40]
            self._fault(f'"{around}" in {address}', where)
        self.routes |= set(map(route_of, page["dataPaths"]))  # A script fetches these when it is asked to.
        return page

    def _open(self, address, where, html=None):
        self.counts["opened"] += 1
        self.tab.open(address, html)
        page = self._parse(self.tab.page, None, address, where)
        self.routes |= set(map(route_of, self.tab.requested))
        for error in self.tab.errors:
            self._fault(error, where)
        return page

    def _fault(self, what, where):
        self.faults.append(f"As {self.role}: {what} ({where})".replace(self.server.url, ""))
