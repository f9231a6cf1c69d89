"""How the predictive differs from the plug-in rule."""

from engine.analysis.analysis import Analysis
from engine.analysis.plane_slice import probe_point
from engine.analysis.predictive import mean_doubt, plug_in_of
from engine.lessons.fact import Fact, known
from engine.lessons.plane_analysis import PlaneAnalysis


def _plug_in(plane: PlaneAnalysis) -> Analysis:
    known(plane.scene.model.plug_in)
    return plug_in_of(plane.analysis)


def _plug_in_posterior(plane: PlaneAnalysis, label: int) -> float:
    return _plug_in(plane).probe(probe_point(plane.analysis, plane.place)).posterior[label]


FACTS = {
    "mean-doubt": Fact(
        "1 minus the largest posterior, averaged over the training points.",
        lambda p: mean_doubt(p.analysis),
    ),
    "plug-in.mean-doubt": Fact(
        "Beside a predictive: the plug-in rule's mean doubt.", lambda p: mean_doubt(_plug_in(p))
    ),
    "plug-in.posterior.CLASS": Fact(
        "Beside a predictive: the plug-in rule's posterior at the probe.", _plug_in_posterior
    ),
}
