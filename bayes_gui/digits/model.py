"""The second card: one of the six models, and its settings."""

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker

from bayes_gui.state.document import Document
from bayes_gui.state.worker import Job, Phase
from bayes_gui.widgets.choices import Choice, Slider
from bayes_gui.widgets.controls import label, tooltip
from bayes_gui.widgets.layout import Card, boxed, column, replace_contents
from bayes_gui.widgets.model_setting import Setting, settings_of
from engine.core.wording import counted
from engine.digits.analysis import DigitsAnalysis
from engine.digits.families import FAMILIES, DigitsModel, family_of
from engine.digits.scene import DigitsScene

TITLES = {name: family.title for name, family in FAMILIES.items()}
SHRINKAGE_TIP = (
    "Pull each covariance toward a round one. At 0 it is singular, since some pixels never vary."
)


class ModelPanel(Card):
    def __init__(self, document: Document[DigitsScene]) -> None:
        super().__init__("2  Model")
        self.document = document
        self.family = Choice("Model", "How each digit is described.", TITLES)
        self.family.chosen.connect(self.choose)
        self.settings: dict[str, Setting] = {}
        self.shrinkage = Slider("Shrinkage", SHRINKAGE_TIP, 0, 100)
        self.shrinkage.sliderPressed.connect(lambda: document.begin("Change model"))
        self.shrinkage.valueChanged.connect(self._shrink)
        self.shrinkage.sliderReleased.connect(document.end)
        self.summary = label(muted=True, wrap=True)
        self._form = column()
        self.add(self.family, self._form, self.shrinkage, self.summary, None)
        document.watch(lambda scene: family_of(scene.model), self._build)
        document.watch(lambda scene: scene.model, self._show)

    def choose(self, family: str) -> None:
        if family != family_of(self.document.scene.model):
            self.document.edit("Change model", replace, model=FAMILIES[family].model)

    def job(self, phase: Phase) -> Job | None:
        return _summary if phase is Phase.LIVE else None

    def show_result(self, summary: tuple[str, str] | None) -> None:
        text, remarks = summary or ("", "")
        self.summary.setText(text)
        self.summary.setToolTip(tooltip(remarks))

    def _build(self, family: str) -> None:
        self.family.show_value(family)
        settings = settings_of(type(FAMILIES[family].model), self.document, _with_model)
        self.settings = {each.name: each for each in settings}
        replace_contents(self._form, boxed(column(*self.settings.values())))

    def _show(self, model: DigitsModel) -> None:
        """Any other setting that a file has changed is in sight too."""
        family = FAMILIES[family_of(model)]
        for name, setting in self.settings.items():
            value = getattr(model, name)
            is_wanted = name in family.settings or value != getattr(family.model, name)
            setting.setVisible(is_wanted and model.uses(name))
            setting.show_value(value)
        self.shrinkage.setVisible("shrinkage" in family.settings and model.uses("shrinkage"))
        with QSignalBlocker(self.shrinkage):
            self.shrinkage.setValue(round(100 * getattr(model, "shrinkage", 0)))

    def _shrink(self, hundredths: int) -> None:
        self.document.edit("Change model", self.settings["shrinkage"].changed, hundredths / 100)


def _with_model(scene: DigitsScene, model: DigitsModel) -> DigitsScene:
    return replace(scene, model=model)


def _summary(analysis: DigitsAnalysis) -> tuple[str, str]:
    """The card's text, and every remark in full: there can be one for each of the ten classes."""
    fit = analysis.whole.fit
    text = counted(fit.parameter_count, "parameter") if fit.parameter_count else "Keeps its images"
    if fit.covariance_floored:
        text += "\nSingular: covariance floored"
    elif fit.notes:
        text += f"\n{fit.notes[0]}" + (f" (and {len(fit.notes) - 1} more)" if fit.notes[1:] else "")
    return text, "; ".join(fit.notes)
