"""Any model, priors and loss as a scikit-learn classifier."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Self, cast

import numpy as np
from msgspec.structs import asdict
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from engine.analysis.analysis import Analysis
from engine.core.arrays import Floats
from engine.core.errors import InputError
from engine.core.saved import as_in_a_file
from engine.files.opening import parse_priors
from engine.interop.scenes import labelled_scene
from engine.models import Model
from engine.models.settings import checked_model
from engine.models.text import parse_model
from engine.tables.in_memory import as_array, classes_of, features_of, has_names

SETTING = "model__"


class BayesClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Predicts the class of least risk under a model, priors and a loss.

    `model` is a model's text, such as "knn,k=3", a model, or a scikit-learn classifier. A search
    reaches its settings as `model__k`. `priors` is "counted", "equal", a weight for each class,
    or a dict of weights by label. `loss[i][j]` is the cost of predicting `classes_[i]` when the
    truth is `classes_[j]`; None is the 0-1 loss.

    After `fit`, `scene_` and `analysis_` hold the scene and its numbers.
    """

    def __init__(
        self,
        model: Any = "gaussian",
        priors: ArrayLike | Mapping[Any, float] = "counted",
        loss: ArrayLike | None = None,
    ) -> None:
        self.model = model
        self.priors = priors
        self.loss = loss

    def fit(self, X: Any, y: Any) -> Self:
        features = features_of(self._checked(X, reset=True))
        with _as_input_error():
            y = y if _is_plain(y, 1) else column_or_1d(y, warn=True)
            found, labels = classes_of(y)
            classes = np.array(found, y.dtype)
            if y.dtype.kind not in "biuU":
                check_classification_targets(classes.repeat(2))  # it warns if no label recurs
        scene = labelled_scene(features, found, labels)
        loss = () if self.loss is None else self.loss
        scene = scene.but(model=self.model, priors=self._weights(classes, scene.names), loss=loss)
        if scene.model.plane_only and scene.measured > 2:
            raise InputError(f"{scene.model.kind} takes two features, but X has {scene.measured}")
        analysis = Analysis(scene)
        if not analysis.fit.present.any():
            raise InputError("; ".join(("the model could learn no class", *analysis.notes)))
        self.classes_, self.scene_, self.analysis_ = classes, scene, analysis
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """The class of least risk for each row. Under a loss it need not be the likeliest."""
        points = self._points(X)
        return self.classes_[self.analysis_.decide(points)]

    def predict_proba(self, X: Any) -> Floats:
        """P(class | x), as (rows, classes)."""
        points = self._points(X)
        return self.analysis_.posterior(points)

    def predict_log_proba(self, X: Any) -> Floats:
        """ln P(class | x), which stays finite where the posterior rounds to 0."""
        points = self._points(X)
        return self.analysis_.rule.log_posterior(self.analysis_.log_likelihoods(points)).T

    def set_params(self, **params: Any) -> Self:
        """As for any estimator. `model__NAME` changes one of the model's settings."""
        model = params.get("model", self.model)
        keys = [key for key in params if key.startswith(SETTING)]
        if keys and isinstance(model, str | Model):
            settings = {key.removeprefix(SETTING): params.pop(key) for key in keys}
            params["model"] = _with_settings(model, settings)
        return super().set_params(**params)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        """X, held to scikit-learn's rules on shapes and on the names of columns."""
        with _as_input_error():
            if not (_is_plain(X, 2) or has_names(X)):
                X = as_array(X, "X")
                has_words = X.dtype.kind == "O" and any(isinstance(cell, str) for cell in X.flat)
                dtype = float if X.dtype.kind == "O" and not has_words else None
                X = check_array(X, dtype=dtype, ensure_all_finite=False, estimator=self)
            return validate_data(self, X, reset=reset, skip_check_array=True)

    def _points(self, X: Any) -> Floats:
        check_is_fitted(self, "analysis_")
        return features_of(self._checked(X, reset=False), self.scene_.points.categories).values

    def _weights(self, classes: NDArray[Any], names: tuple[str, ...]) -> object:
        """The priors as a scene takes them."""
        priors, labels = self.priors, classes.tolist()
        if isinstance(priors, str):
            return parse_priors(priors, names) if "=" in priors else priors
        if not hasattr(priors, "keys"):
            return priors
        weights = dict(cast(Mapping[Any, float], priors))  # or a Series
        if unknown := [label for label in weights if label not in labels]:
            raise InputError(f"priors: {unknown[0]!r} is not a label of y; there are {labels}")
        if unnamed := [label for label in labels if label not in weights]:
            raise InputError(f"priors: there is none for {unnamed[0]!r}; name every class")
        return [weights[label] for label in labels]


def _is_plain(given: Any, dimensions: int) -> bool:
    """Whether scikit-learn's checks would pass it unchanged. They take longer than a small fit."""
    is_array = type(given) is np.ndarray and given.dtype.kind in "fiu"
    return is_array and given.ndim == dimensions and given.size > 0


def _with_settings(given: Any, settings: dict[str, object]) -> Model:
    model = parse_model(given) if isinstance(given, str) else given
    known = asdict(model)
    if unknown := [name for name in settings if name not in known]:
        listed = ", ".join(known) or "none"
        raise InputError(f"{model.kind} has no setting “{unknown[0]}”; it has {listed}")
    return checked_model(type(model), known | {k: as_in_a_file(v) for k, v in settings.items()})


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        refusal = InputError("")
        refusal.args = error.args  # with its line breaks, which scikit-learn's checks look for
        raise refusal from None
