"""The numbers of the digits."""

from engine.digits.analysis import DigitsAnalysis, commonest_mistake
from engine.lessons.fact import Fact, known, path


def _accuracy(digits: DigitsAnalysis, *family: int) -> float:
    trial = digits.trial(*([*digits.contenders.values()][index] for index in family))
    return known(trial.evaluation.plain).right


def _mistake(digits: DigitsAnalysis) -> tuple[int, int]:
    return commonest_mistake(digits.trial().evaluation)


FACTS = {
    "posterior.DIGIT": path("The posterior for the image on the pad.", "probe.posterior"),
    "action": Fact(
        "What the digit on the pad is read as.", lambda d: d.whole.scene.actions[d.probe.action]
    ),
    "confidence": Fact("The largest posterior.", lambda d: d.probe.posterior.max()),
    "covered": Fact("How many pixels are covered.", lambda d: len(set(d.scene.covered))),
    "parameters": Fact(
        "The model's free parameters.", lambda d: int(known(d.whole.fit.parameter_count))
    ),
    "accuracy": Fact("The cross-validated accuracy on all 64 pixels.", _accuracy),
    "accuracy.FAMILY": Fact("The accuracy of a family of models.", _accuracy),
    "mistake.said": Fact("What is said in the commonest mistake.", lambda d: _mistake(d)[0]),
    "mistake.true": Fact("The true digit in that mistake.", lambda d: _mistake(d)[1]),
    "mistake.count": Fact(
        "How often that mistake is made.",
        lambda d: int(d.trial().evaluation.confusion[_mistake(d)]),
    ),
}
