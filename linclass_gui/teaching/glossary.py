"""The glossary's terms, and where they occur in a text."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from linclass_gui.base.bundled import RESOURCES


class Term(NamedTuple):
    name: str
    meaning: str
    page: str  # the title of the course's page that introduces it
    forms: Sequence[str] = ()  # other ways to write it, besides its plural

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]


@cache
def glossary() -> dict[str, Term]:
    """Every term by its name, in alphabetical order."""
    tables = tomllib.loads((RESOURCES / "glossary.toml").read_text(encoding="utf-8"))
    return {name: Term(name, **tables[name]) for name in sorted(tables, key=str.lower)}


@cache
def _terms_by_form() -> dict[str, Term]:
    return {form.lower(): term for term in glossary().values() for form in (term.name, *term.forms)}


@cache
def _any_form() -> re.Pattern[str]:
    """The longest forms come first, so that "log loss" is not taken for "loss"."""
    forms = sorted(_terms_by_form(), key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(re.escape, form.split())) for form in forms)
    return re.compile(rf"\b((?ai:{choices}))(?:e?s)?\b")


def terms_in(text: str) -> dict[str, tuple[int, int]]:
    """The name of each term in a text, with the start and the end of its first mention."""
    places: dict[str, tuple[int, int]] = {}
    for found in _any_form().finditer(text):
        term = _terms_by_form()[" ".join(found[1].lower().split())]
        places.setdefault(term.name, found.span())
    return places


def search(words: str) -> list[Term]:
    """The terms whose name or meaning has these `words`, with the closest names first."""
    named, wanted = terms_in(words), words.strip().lower()
    found = [
        term
        for term in glossary().values()
        if term.name in named or wanted in f"{term.name} {term.meaning}".lower()
    ]
    return sorted(found, key=lambda term: (term.name not in named, wanted not in term.name.lower()))
