import gc
import weakref

from scenes import clouds, drawn

from engine import Analysis, scores_on
from engine.models.gaussian import GaussianModel


def test_cross_validation_frees_each_fold_without_the_cycle_collector(monkeypatch):
    fits, fit = [], GaussianModel.fit

    def watched(model, training):
        fits.append(weakref.ref(result := fit(model, training)))
        return result

    monkeypatch.setattr(GaussianModel, "fit", watched)
    analysis, was_collecting = Analysis(drawn(*clouds(0, 2, 20))), gc.isenabled()
    gc.disable()
    try:
        scores_on(analysis, "cross_validated")
        assert [each() is not None for each in fits] == [True] + [False] * 5
    finally:
        if was_collecting:
            gc.enable()
