"""The best value of a plane's sweep, and the two parts of its excess error."""

from engine.analysis.shown_sweep import held_out_source, shown_variable
from engine.analysis.sources import Source
from engine.analysis.sweep import Excess, Sweep, sweep_steps
from engine.analysis.sweep_scenes import POINTS, Value, value_in
from engine.lessons.fact import Fact, known
from engine.lessons.plane_analysis import PlaneAnalysis


def _swept(plane: PlaneAnalysis, name: str, values: list[Value] | None, source: Source) -> Sweep:
    memo, progress = plane.analysis.memo.child(("sweep facts", source)), plane.analysis.progress
    *_, whole = sweep_steps(
        plane.scene, name, values, sources=(source,), bands=False, memo=memo, progress=progress
    )
    return whole


def _held_out(plane: PlaneAnalysis) -> Sweep:
    return _swept(plane, shown_variable(plane.scene).name, None, held_out_source(plane.scene))


def _best(plane: PlaneAnalysis) -> str:
    sweep = _held_out(plane)
    return sweep.variable.text(known(sweep.best))


def _best_error(plane: PlaneAnalysis) -> float:
    sweep = _held_out(plane)
    return float(sweep.curve(sweep.chosen_on)[sweep.values.index(known(sweep.best))])


def _excess(plane: PlaneAnalysis) -> Excess:
    return _swept(plane, POINTS, [value_in(plane.scene, POINTS)], "true").excess()


FACTS = {
    "sweep.best": Fact("The swept value of least held-out risk.", _best),
    "sweep.best-error": Fact("The held-out error at that value.", _best_error),
    "estimation-error": Fact(
        "The part of the true error that more training points would remove.",
        lambda p: p.integral(_excess(p).estimation[0], rough=True),
    ),
    "approximation-error": Fact(
        "The part above the Bayes error that they would not remove.",
        lambda p: p.integral(_excess(p).approximation[0], rough=True),
    ),
}
