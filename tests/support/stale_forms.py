"""Sends every form of a seeded site late, and twice. It knows no page, so new forms join by themselves.

Three things are tried, each on the site as it was seeded:

- A field that the page remembers is changed on another copy of the page. The old copy must not undo that.
- The form is sent again: under the same key, as a double tap is; afresh; and a round later. Only the first
  time may change anything.
- A player of the pairing or entry that it is about is replaced. The form must then change nothing.
"""

import re
import sqlite3
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

from tests.support import PASSWORD
from tests.support.crawl import SAMPLES, VISITS_A_SHAPE, Snapshot, shape_of
from tests.support.html_forms import TICKED, Page
from tests.support.seeded_site import USERNAMES
from tools.sites.api import Refused
from tools.sites.processes import wait_until

FAULTS = ("undoes", "overrules", "doubles", "repeats", "misses a replacement")
#: Bookkeeping, and what the server works out or sends in its own time.
UNWATCHED_TABLES = re.compile(
    r"django_|axes_|outlook_|bots_|submissions_|tourney_confirmation"
    r"|notices_(notice|eventnotice|delivery|webhookdelivery|look|situation)$"
)
UNWATCHED_COLUMNS = {"version", "due_at", "leased_until", "last_login", "failing", "quiet_until"}
VISITS = {**VISITS_A_SHAPE, "/pairings/*/": 12}
#: Any words will do for these. Other text may be an address, which the server would try to reach.
FREE_TEXT = re.compile(r"name$|description|news")


class Browser:
    def __init__(self, server, username):
        self.host, self.cookies = urlsplit(server.url).netloc, SimpleCookie()
        self._ask("GET", "/login/", keep_cookies=True)
        login = {"username": username, "password": PASSWORD}
        assert self._ask("POST", "/login/", login, keep_cookies=True)[0] == 302

    def open(self, address):
        return Page(self._ask("GET", address)[1], address)

    def send(self, form, key=None):
        """And say yes to whatever it then asks. Returns the last page, or None after a redirect."""
        status, html = self._ask("POST", form.action, form.data, referer=form.source, key=key)
        assert status < 500, f"{status} from {form.action}"
        if status == 302:
            return None
        page = Page(html, form.action)
        question = next(
            (f for f in page.forms if f.data.keys() & {"confirmation", "previewed", "sure"}), None
        )
        return self.send(question, key) if question and question.data.keys() - form.data.keys() else page

    def _ask(self, method, address, data=None, *, referer="/", key=None, keep_cookies=False):
        headers = {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())}
        if data is not None:
            headers |= {
                "Content-Type": "application/x-www-form-urlencoded",
                "X-CSRFToken": self.cookies["csrftoken"].value,
                "Referer": f"http://{self.host}{referer}",
            }
        if key:
            headers["Submission-Key"] = key
        with closing(HTTPConnection(self.host, timeout=120)) as connection:
            connection.request(method, address, urlencode(data or {}, doseq=True) or None, headers)
            response = connection.getresponse()
            for cookie in response.headers.get_all("Set-Cookie", []) if keep_cookies else ():
                self.cookies.load(cookie)
            is_page = response.headers.get_content_type() == "text/html"
            return response.status, response.read().decode() if is_page else ""


def kind_of(form):
    """Such as `/events/*/ do=report`. It is the same for every event and player."""
    telling = [*form.button, *((c.name, c.value) for c in form.controls if c.name == "do")]
    return " ".join(
        [shape_of(form.action), *(f"{n}={v}" if re.fullmatch("[a-z-]+", v) else n for n, v in telling)]
    )


def filled_in(form):
    values = {}
    for control in form.controls:
        group = [other for other in form.controls if other.name == control.name]
        if control.type in TICKED:
            if (control.required or len(group) > 1) and not any(other.checked for other in group):
                values[control.name] = [c.value for c in group[: 2 if control.name == "players" else 1]]
        elif control.type != "hidden" and not control.value and (control.required or control.name in SAMPLES):
            sample = SAMPLES.get(control.name) or SAMPLES.get(control.type) or control.lowest or "1"
            values[control.name] = next(filter(None, control.options), sample)
    return form.typing(**values)


def edits_of(form):
    """One other value for a field of each type, by the field's name."""
    found = {}
    for control in form.controls:
        if control.type == "checkbox":
            ticked = set(form.data.get(control.name, ())) ^ {control.value}
            found.setdefault("tick", (control.name, sorted(ticked)))
        elif control.type == "select" and (others := [o for o in control.options if o != control.value]):
            found.setdefault("choice", (control.name, [others[-1]]))
        elif control.type == "number" and "fee" in control.name and control.value:
            found.setdefault("fee", (control.name, ["12.34"]))
        elif control.type in ("text", "textarea") and FREE_TEXT.search(control.name):
            found.setdefault("text", (control.name, ["Changed elsewhere"]))
    return found.values()


class StaleForms:
    def __init__(self, site, *, spoil=lambda form: form):
        """`spoil` alters each form as it is read, to show that the checks can fail."""
        self.site, self.spoil, self.snapshot = site, spoil, Snapshot(site.server)
        #: Kinds of form, by what they did wrong, and by which checks had something to judge.
        self.faults = {fault: set() for fault in FAULTS}
        #: By fault and kind of form: where it was sent, and the tables that it changed.
        self.evidence = {}
        self.judged = {"edit": set(), "repeat": set(), "replacement": set()}
        timed = site.server.sql("SELECT name FROM sqlite_master WHERE type = 'table' AND sql LIKE '%due_at%'")
        self._timed = [table for (table,) in timed if not table.startswith(("outlook_", "bots_"))]
        watched = [table for table in self.snapshot.tables if not UNWATCHED_TABLES.match(table)]
        self._watched = {table: self._query_for(table) for table in watched}
        self._visits, self._tried = Counter(), set()

    def _query_for(self, table):
        columns = [name for (name,) in self.site.server.sql("SELECT name FROM pragma_table_info(?)", table)]
        listed = ", ".join(f'"{column}"' for column in columns if column not in UNWATCHED_COLUMNS)
        return f'SELECT {listed} FROM "{table}" ORDER BY rowid'

    def as_role(self, role, starts, *, follow=True, only_edits=False):
        self.role, self.browser = role, Browser(self.site.server, USERNAMES[role])
        self.snapshot = Snapshot(self.site.server)
        checks = [self._edit] if only_edits else [self._edit, self._repeat, self._replacement]
        for form in self._forms(starts, follow):
            for check in checks:
                # A form that was refused here may work in another event.
                if (key := (check.__name__, kind_of(form))) not in self._tried and check(form):
                    self._tried.add(key)

    def _forms(self, starts, follow):
        forms, links, seen = [], list(starts), set()
        for address in links:
            shape = shape_of(address)
            if address in seen or self._visits[self.role, shape] >= VISITS.get(shape, 2):
                continue
            seen.add(address)
            self._visits[self.role, shape] += 1
            page = self.browser.open(address)
            forms += map(self.spoil, page.forms)
            links += [link for link in page.links if follow and re.fullmatch(r"/[^/?][^?]*/", link)]
        return [form for form in forms if form.action.startswith("/")]

    def _rows(self):
        with closing(sqlite3.connect(self.snapshot.live, timeout=30)) as database:
            return {table: database.execute(query).fetchall() for table, query in self._watched.items()}

    def _is_idle(self):
        """What the server is about to do by itself must not be put down to a form."""
        due = (f"SELECT 1 FROM {table} WHERE due_at <= datetime('now', '+1 second')" for table in self._timed)
        return not self.site.server.sql(" UNION ".join(due))

    def _changes_something(self, form, key=None):
        """Returns the tables that it changed."""
        wait_until(self._is_idle, "the server's own work")
        before = self._rows()
        self.browser.send(form, key)
        return [table for table, rows in self._rows().items() if rows != before[table]]

    def _must_change_nothing(self, fault, form, key=None):
        if tables := self._changes_something(form, key):
            self.faults[fault].add(kind_of(form))
            self.evidence[fault, kind_of(form)] = f"{form.action} changed {', '.join(sorted(tables))}"
        return not tables

    def _on_its_page(self, form, name):
        """The field's value, when the page is opened afresh."""
        twins = [f for f in self.browser.open(form.source).forms if kind_of(f) == kind_of(form)]
        return next((sorted(f.data.get(name, ())) for f in twins if f.action == form.action), None)

    def _edit(self, form):
        for name, value in edits_of(form):
            other = form.typing(**{name: value})
            if self.browser.send(other) is None and self._on_its_page(form, name) == value:
                self.judged["edit"].add(kind_of(form))
                self.browser.send(form)
                if self._on_its_page(form, name) != value:
                    self.faults["undoes"].add(kind_of(form))
                elif FREE_TEXT.search(name):
                    self._clash(form.typing(**{name: "Typed here"}), name, value)
            self.snapshot.restore()
        return True

    def _clash(self, form, name, theirs):
        answer = self.browser.send(form)
        kept = answer and any(each.data.get(name) == ["Typed here"] for each in answer.forms)
        if not kept or self._on_its_page(form, name) != theirs:
            self.faults["overrules"].add(kind_of(form))

    def _repeat(self, form):
        if kind_of(form) in self.judged["edit"]:
            return True
        form = filled_in(form)
        if worked := self._changes_something(form, key="first"):
            self.judged["repeat"].add(kind_of(form))
            self._must_change_nothing("doubles", form, key="first")
            if self._must_change_nothing("repeats", form) and self._play_a_round(form):
                self._must_change_nothing("repeats", form)
        self.snapshot.restore()  # Even if nothing that is watched has changed: it may have logged out.
        return worked

    def _play_a_round(self, form):
        if not (event := re.match(r"/(events/\d+/)", form.source)):
            return False
        with suppress(Refused):
            for pairing in self.site.ready(event[1]):
                self.site.enter_result(pairing)
        with suppress(Refused):
            if "release" not in form.action:
                self.site.accounts["director"].post(f"{event[1]}release/")
        return True

    def _replacement(self, form):
        form, director = filled_in(form), self.site.accounts["director"]
        about = re.match(r"/(pairings|entrants)/(\d+)/", form.action)
        kind, pk = about.groups() if about else ("pairings", form.data.get("pairing", [None])[0])
        if pk is None:
            return True
        worked = self._changes_something(form)
        self.snapshot.restore()
        if not worked:
            return False
        entrants = director.get(f"pairings/{pk}/")["entrants"] if kind == "pairings" else [pk]
        leaver = min(entrants, key=lambda pk: director.get(f"entrants/{pk}/")["name"] == USERNAMES[self.role])
        try:
            director.post(f"entrants/{leaver}/replace/", username=USERNAMES["stand-in"], reason="Had to go.")
        except Refused:
            return False
        self.judged["replacement"].add(kind_of(form))
        self._must_change_nothing("misses a replacement", form)
        self.snapshot.restore()
        return True
