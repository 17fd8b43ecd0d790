"""Markdown and TeX as HTML. Whatever a student typed comes out as text, not markup."""

from html import escape, unescape
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from .markers import marker_in

ATTRIBUTES = {
    "accent", "accentunder", "columnalign", "display", "displaystyle", "fence", "form",
    "linethickness", "mathvariant", "movablelimits", "stretchy",
}  # fmt: skip
LONGEST = 50_000


def prose(text: str) -> Markup:
    return Markup(MARKDOWN.render(text[:LONGEST]) + "…" * (len(text) > LONGEST))


def without_markers(text: str) -> str:
    return "\n".join(line for line in text.splitlines() if not marker_in(line))


def mathml(tex: str, is_display: bool) -> str:
    try:
        display = "block" if is_display else "inline"
        aligned = tex.replace("{aligned}", "{align*}")  # the converter knows only this
        return as_html(convert_to_element(aligned, display=display))
    except (
        Exception
    ):  # broken TeX fails in many ways, and is then shown as it was typed
        return f"<code>{escape(tex)}</code>"


def as_html(element: Element) -> str:
    """The converter's own output leaves text unescaped, and allows links and styles."""
    kept = ((key, value) for key, value in element.items() if key in ATTRIBUTES)
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in kept)
    inside = escape(unescape(element.text or "")) + "".join(map(as_html, element))
    return f"<{element.tag}{attributes}>{inside}</{element.tag}>"


MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
    .use(amsmath_plugin, renderer=lambda tex: mathml(tex, True))
    .use(
        dollarmath_plugin,
        allow_labels=False,
        double_inline=True,
        renderer=lambda tex, options: mathml(tex, options["display_mode"]),
    )
)
