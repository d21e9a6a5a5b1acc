"""A page's links and POST forms, read without a browser."""

from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from urllib.parse import urldefrag, urljoin

TICKED = ("checkbox", "radio")


@dataclass(frozen=True)
class Control:
    name: str
    type: str
    value: str = ""
    checked: bool = False
    required: bool = False
    lowest: str = ""
    options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Form:
    """A form with one of its buttons."""

    source: str
    action: str
    label: str = ""
    button: tuple[tuple[str, str], ...] = ()
    controls: list[Control] = field(default_factory=list)

    @property
    def data(self):
        """What pressing the button sends."""
        data = {}
        sent = [(c.name, c.value) for c in self.controls if c.checked or c.type not in (*TICKED, "file")]
        for name, value in [*sent, *self.button]:
            data.setdefault(name, []).append(value)
        return data

    def typing(self, **values):
        """A tick takes True or False; a group of ticks, the value or values to choose."""
        assert values.keys() <= {control.name for control in self.controls}

        def typed(control):
            if control.name not in values:
                return control
            value = values[control.name]
            chosen = list(map(str, value if isinstance(value, list) else [value]))
            if control.type not in TICKED:
                return replace(control, value=chosen[0])
            return replace(control, checked=value is True or control.value in chosen)

        return replace(self, controls=list(map(typed, self.controls)))


class Page(HTMLParser):
    def __init__(self, html, address):
        super().__init__()
        self.address, self.links = address, []
        self._forms, self._buttons, self._form, self._open = {}, [], None, None
        self.feed(html)
        self.forms = [
            Form(
                address,
                self._absolute(button.get("formaction") or form.get("action") or ""),
                " ".join(button["text"].split()),
                ((button["name"], button.get("value", "")),) if "name" in button else (),
                list(map(_control, form["fields"])),
            )
            for button in self._buttons
            if (form := self._forms.get(button["form"])) and form.get("method") == "post"
        ]

    def form(self, label):
        """The first whose button begins with these words."""
        return next(form for form in self.forms if form.label.startswith(label))

    def _absolute(self, link):
        return urldefrag(urljoin(self.address, link)).url

    def handle_starttag(self, tag, attributes):
        element = {"tag": tag, "text": "", "options": []} | {name: value or "" for name, value in attributes}
        if tag == "a" and "href" in element:
            self.links.append(self._absolute(element["href"]))
        elif tag == "form":
            self._form = element.get("id", len(self._forms))
            self._forms[self._form] = element | {"fields": []}
        elif tag == "option" and self._open:
            self._open["options"].append(element)
        elif "disabled" in element:
            return
        elif element.get("type", "submit" if tag == "button" else "") == "submit":
            self._buttons.append({"form": self._form} | element)
            self._open = self._buttons[-1] if tag == "button" else None
        elif tag in ("input", "select", "textarea") and "name" in element and self._form is not None:
            self._forms[self._form]["fields"].append(element)
            self._open = None if tag == "input" else element

    def handle_data(self, data):
        if self._open:
            self._open["text"] += data

    def handle_endtag(self, tag):
        if tag == "form":
            self._form = None
        elif self._open and tag == self._open["tag"]:
            self._open = None


def _control(element):
    kind = element.get("type", "text") if element["tag"] == "input" else element["tag"]
    options = element["options"]
    if kind == "select":
        value = next((o for o in options if "selected" in o), options[0] if options else {}).get("value", "")
    elif kind == "textarea":
        value = element["text"].removeprefix("\n")
    else:
        value = element.get("value", "on" if kind in TICKED else "")
    return Control(
        element["name"],
        kind,
        value,
        checked="checked" in element,
        required="required" in element,
        lowest=element.get("min", ""),
        options=tuple(option.get("value", "") for option in options),
    )
