"""A Markdown cell as HTML: by JupyterLab's rules, but with links that lead through the site."""

import posixpath
from html import escape
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

import pygments
from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from .. import course, lite
from ..course import Page


def parse(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def highlighted(code: str, language: str = "python", _options: str = "") -> str:
    """A block of code, in colour if it is Python."""
    html = escape(code)
    if language == "python":
        html = pygments.highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return f'<pre class="code"><code>{html.rstrip()}</code></pre>'


def _delimited(tex: str, options: dict[str, Any]) -> str:
    if options["display_mode"]:
        return rf"\[{escape(tex)}\]"
    return rf"\({escape(tex)}\)"


MARKDOWN = MarkdownIt("commonmark", {"highlight": highlighted}).enable(["table", "strikethrough"])
MARKDOWN.use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_delimited)


def render(markdown: str, page: Page) -> BeautifulSoup:
    """The HTML of a cell of `page`."""
    html = parse(MARKDOWN.render(markdown))
    for heading in html.select("h1, h2, h3, h4"):
        heading["id"] = heading.get_text().replace(" ", "-")  # JupyterLab's rule
    for link in html.select("a[href]"):
        link["href"] = destination(str(link["href"]), page)
    for table in html.select("table"):
        table.wrap(Tag(name="div", attrs={"class": "scrolls"}))
    return html


def destination(link: str, page: Page) -> str:
    """Where a link in the notebook of `page` leads on the site.

    >>> destination("00_start_here.ipynb#Further-reading", Page("reference"))
    'index.html#Further-reading'
    """
    parts = urlsplit(link)
    if parts.scheme or not parts.path:
        return link
    folder = posixpath.dirname(page.source)
    target = posixpath.normpath(posixpath.join(folder, unquote(parts.path)))
    if PurePosixPath(target).parts[0] == "exercises":
        return page.root + lite.address(target, page.language)
    for other in course.pages():
        if other.source == target:
            return parts._replace(path=page.root + other.address).geturl()
    raise FileNotFoundError(f"{page.source} links to {link}, which is no lesson or exercise.")
