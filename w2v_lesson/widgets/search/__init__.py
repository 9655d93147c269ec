"""The search box: one query, put to several ways of searching side by side."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from itertools import islice

from ...language import tr
from ..base import Widget, row, text_box
from .results import Hit, describe, table

Method = Callable[[str], Iterable[tuple[str, float, Mapping[str, float]]]]
LISTED = 5
MOST_METHODS = 3
MAX_CHARACTERS = 1000


class SearchBox(Widget):
    """See `search_box`. The methods do all the ranking, and the widget only shows it."""

    def __init__(
        self, documents: Mapping[str, str], methods: Mapping[str, Method], query: str
    ) -> None:
        super().__init__("search")
        self.documents = documents
        self.methods = methods
        self.query = text_box(tr("Search for"), query, 620)
        search = self.button(tr("Search"), self.search, button_style="primary")
        self.box.children = [row(self.query, search), self.message, self.picture]
        self.watch(self.search, self.query)
        self.search()

    def search(self) -> None:
        query = self.query.value.strip()
        if not 0 < len(query) <= MAX_CHARACTERS:
            raise ValueError(
                tr(
                    "Type a few words to search for, in at most {most:,} characters.",
                    most=MAX_CHARACTERS,
                )
            )
        columns: dict[str, list[Hit] | str] = {}
        for name, method in self.methods.items():
            try:
                found = list(islice(method(query), LISTED))
            except (ValueError, KeyError) as error:
                # One method may know none of the words, and the others still have an answer.
                columns[name] = str(error)
            else:
                columns[name] = self._hits(name, found)
        self.columns = columns
        self.draw(table(columns, excerpts=True), describe(query, columns))

    def _hits(self, name: str, found: list[tuple[str, float, Mapping[str, float]]]) -> list[Hit]:
        hits = []
        for result in found:
            match result:
                case (title, score, Mapping() as shares):
                    if title not in self.documents:
                        raise ValueError(
                            tr(
                                "{name!r} found {title!r}, which is not a document's title",
                                name=name,
                                title=title,
                            )
                        )
                    if score > 0:
                        text = self.documents[title]
                        hits.append(Hit(title=str(title), text=text, score=score, shares=shares))
                case _:
                    raise TypeError(
                        tr(
                            "{name!r} must return a list of (title, score, {{word: share}}), "
                            "but its list holds {result!r:.60}",
                            name=name,
                            result=result,
                        )
                    )
        return hits

    def still(self) -> str:
        # A notebook gets passed around, and the documents may be private or under another licence.
        results = table(self.columns, excerpts=False)
        heading = tr("Search for <b>{query}</b>", query=escape(self.query.value))
        return f"<p>{heading}</p>{results}"


def search_box(
    documents: Mapping[str, str], methods: Mapping[str, Method], query: str
) -> SearchBox:
    """Search `documents`, {title: text}, with each of `methods`, {heading: function}.

    A function takes the query and returns (title, score, {word: share}) for the best documents,
    best first. A share is what that word of the document adds to the score.

    >>> def by_name(query):
    ...     return [("Cats", 1.0, {"cats": 1.0})]
    >>> search_box({"Cats": "Cats purr."}, {"By name": by_name}, "cats").alt
    'Search for “cats”. By name: Cats.'
    """
    if not isinstance(documents, Mapping):
        raise TypeError(tr("documents must be a dict from each title to its text"))
    if not isinstance(methods, Mapping) or not all(map(callable, methods.values())):
        raise TypeError(tr('methods must be a dict of functions, as in {"Keywords": by_keywords}'))
    if not 1 <= len(methods) <= MOST_METHODS:
        raise ValueError(
            tr(
                "there is room for 1 to {most} methods, not {count}",
                most=MOST_METHODS,
                count=len(methods),
            )
        )
    return SearchBox(documents, methods, query)
