"""Buttons, fields, dialogs and tables, each with its label and its keyboard behaviour."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from inspect import iscoroutine
from typing import Any, Self

from nicegui import html, ui

from dagster_project.app.pages.notices import Notice

# Quasar lets Tab run past a dialog's ends, into the browser's own controls.
_WRAP_TAB = """event => {
  const stops = [...event.currentTarget.querySelectorAll(
    "a[href], button, input, textarea, summary, [tabindex='0']"
  )].filter(stop => stop.checkVisibility() && stop.tabIndex >= 0);
  const [from, to] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
  if (event.key === "Tab" && event.target === from) { event.preventDefault(); to.focus(); }
}"""


class Actions(ui.element):
    """A row of buttons, with a notice below it for what they have to say."""

    def __init__(self) -> None:
        super().__init__("div")
        self.classes("actions")
        self.notice = Notice()


class Button(ui.element):
    """It ignores clicks while its handler runs, and keeps the focus, as a disabled one cannot."""

    def __init__(self, handler: Callable[[], object], working: str | None) -> None:
        super().__init__("button")
        self._handler, self._working = handler, working
        rows = (element for element in self.ancestors() if isinstance(element, Actions))
        self.notice = row.notice if (row := next(rows, None)) else Notice()
        # A handler may rebuild the part of the page that it is in, and NiceGUI finds the page
        # through the button's parent, to which it keeps only a weak reference.
        self._parent = next(self.ancestors())
        self.props["type"] = "button"
        self.on("click", self.press, args=[])

    async def press(self) -> None:
        if self.props.get("aria-disabled"):
            return
        self.props["aria-disabled"] = "true"
        self.notice.clear()
        if self._working:
            self.notice.working(self._working)
        waiting = list(self.notice)
        with self.notice.catching():
            # A dialog's `close` returns the dialog, and awaiting that would open it again.
            if iscoroutine(result := self._handler()):
                await result
        for message in waiting:
            if not message.is_deleted:
                message.delete()
        if not self.is_deleted:
            del self.props["aria-disabled"]

    def on_enter_in(self, *fields: ui.input) -> Self:
        for field in fields:
            field.on("keydown.enter", self.press, args=[])
        return self


def button(
    text: str,
    handler: Callable[[], object],
    *,
    primary: bool = False,
    working: str | None = None,
    about: str | None = None,
) -> Button:
    """`working` is shown while the handler runs. `about` tells like buttons apart, when spoken."""
    with Button(handler, working).classes("button primary" if primary else "button") as made:
        html.span(text)
    if about:
        made.props["aria-label"] = f"{text}: {about}"
    return made


def link_button(text: str, href: str, *, primary: bool = False) -> ui.element:
    link: ui.element = html.a(text, href=href)
    return link.classes("button primary" if primary else "button")


def text_field(
    label: str, value: str = "", *, hint: str | None = None, kind: str = "text", lines: int = 1
) -> ui.input:
    """`kind` is the input's type in HTML: text, date, password or search."""
    with _labelled(label, hint) as props:
        field = ui.input(value=value) if lines == 1 else ui.textarea(value=value)
    field.props.update(props | ({"type": kind} if lines == 1 else {"rows": lines}))
    return field.props("outlined dense")


def dropdown(
    label: str,
    options: Mapping[Any, str],
    value: Any = None,
    *,
    hint: str | None = None,
    searchable: bool = False,
) -> ui.select:
    with _labelled(label, hint) as props:
        field = ui.select(dict(options), value=value, with_input=searchable)
    field.props.update(props)
    return field.props("outlined dense behavior=menu")


def choice(label: str, options: Mapping[Any, str], value: Any = None) -> ui.radio:
    with html.div().classes("field"):
        html.span(label).classes("label")
        field = ui.radio(dict(options), value=value)
    field.props["aria-label"] = label
    return field.props("inline dense")


def checkbox(label: str, value: bool = False, *, hint: str | None = None) -> ui.checkbox:
    with html.div().classes("field check"):
        field = ui.checkbox(label, value=value).props("dense")
        if hint:
            field.props["aria-describedby"] = html.p(hint).classes("hint").html_id
    field.props["aria-label"] = label
    return field


@contextmanager
def _labelled(label: str, hint: str | None) -> Iterator[dict[str, Any]]:
    """Puts a label above a field and a hint below. Yields the props that tie the field to them."""
    with html.div().classes("field") as box:
        props = {"for": f"{box.html_id}-input", "aria-label": label}
        html.label(label, **{"for": props["for"]}).classes("label")
        yield props
        if hint:
            props["aria-describedby"] = html.p(hint).classes("hint").html_id


@contextmanager
def details(summary: str, *, is_open: bool = False) -> Iterator[ui.element]:
    with html.details() as element:
        if is_open:
            element.props["open"] = True
        html.summary(summary)
        yield element


@contextmanager
def dialog(title: str) -> Iterator[ui.dialog]:
    """Await it to open it. It gives what `submit` was given, or None if it was dismissed."""
    with ui.dialog() as made, html.div().classes("dialog").on("keydown", js_handler=_WRAP_TAB):
        made.props["aria-labelledby"] = html.h2(title).html_id
        # While it faded, a closed dialog would stay in the page beside the next one.
        made.props["transition-duration"] = 0
        yield made


class Table(ui.element):
    def __init__(self, headings: tuple[str, ...]) -> None:
        super().__init__("table")
        self.headings = headings


@contextmanager
def table(*headings: str) -> Iterator[ui.element]:
    """Put rows of `cell`s in it. On a phone each row becomes a list, headed by its first cell."""
    with Table(headings).classes("stacking"):
        with html.thead(), html.tr():
            for heading in headings:
                html.th(heading, scope="col")
        with html.tbody() as body:
            yield body


def cell(text: str | None = None) -> ui.element:
    row = ui.context.slot.parent
    headings = next(above for above in row.ancestors() if isinstance(above, Table)).headings
    made: ui.element = html.td(text, **{"data-heading": headings[len(list(row))]})
    return made
