"""What the picture of 1,000 people says: its groups, and the four shares that follow from them."""

from typing import NamedTuple

from bayes_gui.widgets.loss_table import action_phrase
from engine.analysis.analysis import Analysis
from engine.analysis.predictive_values import people_on
from engine.analysis.sources import Source, curve_sources
from engine.decision.natural_frequencies import People, Share
from engine.scene.scene import Scene

PREFERRED: tuple[Source, ...] = "true", "test", "validation", "training"
SHORT_SUM = 3  # terms; a longer one has shorter words, and leaves out those that are 0


class Term(NamedTuple):
    people: int
    name: str
    ink: str


class Group(NamedTuple):
    title: str
    terms: tuple[Term, ...]

    @property
    def size(self) -> int:
        return sum(term.people for term in self.terms)


class Measure(NamedTuple):
    name: str
    share: Share
    meaning: str  # follows "8 of the 10"


class Census(NamedTuple):
    """All that is painted."""

    basis: str
    everyone: Group
    groups: tuple[Group, ...]
    measures: tuple[Measure, ...]


class Counted(NamedTuple):
    """The census or why there is none, and what its controls show."""

    scene: Scene
    sources: list[Source]
    source: Source
    positive: int
    negative: int | None
    detectable: list[int]
    census: Census | str


def count_people(analysis: Analysis, precise: bool) -> Counted:
    scene, offered = analysis.scene, curve_sources(analysis)
    sources = [each for each in PREFERRED if each in offered]
    if "true" in sources[:-1] and not analysis.is_planar:  # a truth is of the axes alone
        sources.remove("true")
    source = scene.view.people.on if scene.view.people.on in sources else sources[0]
    present = analysis.fit.present.nonzero()[0].tolist()
    census: Census | str = "Counting people needs two classes."
    if len(present) > 1:
        people = people_on(analysis, source, precise)
        needs = "a truth on the fitted features" if source == "true" else f"{source} points"
        census = _census(scene, people, source) if people else f"Each class needs {needs}."
    return Counted(scene, sources, source, analysis.positive, analysis.negative, present, census)


def _census(scene: Scene, people: People, source: Source) -> Census:
    """The positive class comes first, so that its group keeps its place."""
    counts, colours = people.counts, (*scene.action_colours, "muted")
    classes = [people.positive, *people.negatives]
    actions = [*classes, *range(len(classes), len(counts))]
    said = [action_phrase(scene, action) for action in range(len(counts))]
    table, order, titles = counts, actions, [phrase[0].upper() + phrase[1:] for phrase in said]
    inner, names = classes, list(scene.names)
    if scene.view.people.group_by == "class":
        table, order, titles = counts.T, classes, [f"Really {name}" for name in scene.names]
        called = "called" if len(actions) <= SHORT_SUM else "as"
        inner, names = actions, [f"{called} {name}" for name in names] + said[len(classes) :]

    def group(title: str, row: list[int]) -> Group:
        kept = [k for k in inner if row[k] or len(inner) <= SHORT_SUM]
        return Group(title, tuple(Term(row[k], names[k], colours[k]) for k in kept))

    basis = "the true distributions" if source == "true" else f"the {source} points"
    return Census(
        f"At the rates on {basis}, in whole people",
        group("Everyone", table.sum(axis=0).tolist()),
        tuple(group(titles[k], table[k].tolist()) for k in order),
        _measures(scene, people),
    )


def _measures(scene: Scene, people: People) -> tuple[Measure, ...]:
    yes, others = scene.names[people.positive], people.negatives
    no = scene.names[others[0]] if len(others) == 1 else f"other than {yes}"
    positive, negative = people.positive_predictive_value, people.negative_predictive_value
    return (
        Measure("Sensitivity", people.sensitivity, f"really {yes} are called so"),
        Measure("Specificity", people.specificity, f"really {no} are called so"),
        Measure("Positive predictive value", positive, f"called {yes} really are"),
        Measure("Negative predictive value", negative, f"called {no} really are"),
    )
