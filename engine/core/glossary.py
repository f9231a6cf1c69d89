"""The terms that the app uses, each defined in one sentence by `resources/glossary.txt`."""

import re
from functools import cache
from typing import NamedTuple

from resources import FOLDER


class Term(NamedTuple):
    name: str
    other_spellings: tuple[str, ...]
    definition: str


@cache
def glossary() -> tuple[Term, ...]:
    """Every term, in alphabetical order."""
    lines = (FOLDER / "glossary.txt").read_text(encoding="utf-8").splitlines()
    terms = (_term(line) for line in lines if line.strip() and not line.startswith("#"))
    return tuple(sorted(terms, key=lambda term: term.name.casefold()))


def terms_in(text: str) -> list[Term]:
    """The terms that a text names, each once. “Likelihood ratio” does not name “likelihood”."""
    pattern, terms = _spellings()
    return list(
        dict.fromkeys(terms[(found.lastindex or 0) - 1] for found in pattern.finditer(text))
    )


def _term(line: str) -> Term:
    spellings, definition = line.split(": ", 1)
    name, *others = (spelling.strip() for spelling in spellings.split("|"))
    return Term(name, tuple(others), definition.strip())


@cache
def _spellings() -> tuple[re.Pattern[str], list[Term]]:
    """A pattern with a group for each spelling, longest first, and the term of each group."""
    pairs = [(word, term) for term in glossary() for word in (term.name, *term.other_spellings)]
    pairs.sort(key=lambda pair: -len(pair[0]))
    groups = (f"((?{'' if word.isupper() else 'i'}:{re.escape(word)}))" for word, _ in pairs)
    return re.compile(rf"(?<!\w)(?:{'|'.join(groups)})(?:e?s)?(?!\w)"), [term for _, term in pairs]
