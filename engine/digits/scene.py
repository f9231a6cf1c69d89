"""The state of the digits workspace."""

from itertools import chain
from typing import Annotated, ClassVar, Literal

from msgspec import Meta, field

from engine.core import limits
from engine.core.arrays import Vector
from engine.core.errors import InputError
from engine.core.points import Points
from engine.core.record import Index, Record
from engine.core.reprs import summary
from engine.core.saved import Saved
from engine.digits.families import FAMILIES, DigitsModel
from engine.scene.scene import Scene, SceneClass

SIDE = 8
PIXELS = SIDE * SIDE
FULL = 16  # the value of a pixel that is all ink
IMAGES = 1_797
MOST_PLACES = 5_000  # in all the strokes of a drawing

CLASSES = Scene(tuple(SceneClass(str(digit)) for digit in range(10))).classes

Place = tuple[float, float]  # on the pad: from (0, 0) at the top left to (1, 1)
Stroke = tuple[Place, ...]
Tab = Literal["classes", "confusion"]
Brush = Literal["cover", "uncover"]


class DigitsView(Record, frozen=True):
    tab: Tab = "classes"
    # The open cell of the confusion matrix: the action (10 is reject), then the true digit.
    # None opens the commonest mistake.
    cell: tuple[Annotated[int, Meta(ge=0, le=10)], Annotated[int, Meta(ge=0, le=9)]] | None = None
    log_bars: bool = False
    brush: Brush = "cover"
    brush_size: Literal[1, 2, 3] = 2  # in pixels


class DigitsScene(Saved, frozen=True):
    """The digit to be read is given by at most one of `strokes`, `example` and `image`."""

    kind: ClassVar[str] = "digits"
    classes: ClassVar[tuple[SceneClass, ...]] = CLASSES

    strokes: tuple[Stroke, ...] = ()
    finished: bool = False  # the next stroke begins a new drawing
    example: int | None = None  # a row of the data
    image: Vector | None = None  # 64 pixels, row by row
    covered: tuple[int, ...] = ()  # the pixels that the model may not see
    model: DigitsModel = FAMILIES["gaussian"].model
    priors: Literal["counted", "equal"] | Vector = "counted"
    reject: float | None = None  # the cost of declining, where a mistake costs 1
    seed: Index = 0  # of the folds
    sample_seed: Index = 0  # of the digits that are drawn from each density
    view: DigitsView = field(default_factory=DigitsView)

    def __post_init__(self) -> None:
        self._check_digit()
        if not all(0 <= pixel < PIXELS for pixel in self.covered):
            raise InputError(f"covered pixels are numbered from 0 to {PIXELS - 1}")
        if getattr(self.model, "degree", 1) > 1:
            raise InputError(f"on {PIXELS} pixels, softmax must have degree 1")
        self.on(Points())  # which checks the priors and the reject cost

    def __repr__(self) -> str:
        return summary(
            self, "example", "model", "priors", "reject", strokes=len(self.strokes) or None
        )

    @property
    def has_digit(self) -> bool:
        return bool(self.strokes or self.image) or self.example is not None

    @property
    def fit_inputs(self) -> object:
        return self.model, self.example, self.covered, self.seed

    def on(self, points: Points) -> Scene:
        """The same problem as a plane's scene, for `Analysis`."""
        return Scene(
            CLASSES,
            points,
            model=self.model,
            priors=self.priors,
            reject=self.reject,
            seed=self.seed,
        )

    def _check_digit(self) -> None:
        if bool(self.strokes) + (self.example is not None) + (self.image is not None) > 1:
            raise InputError("give only one of strokes, example and image")
        if not all(self.strokes):
            raise InputError("a stroke needs at least one point")
        limits.refuse_past(MOST_PLACES, sum(map(len, self.strokes)), "points in a drawing")
        if not all(0 <= x <= 1 and 0 <= y <= 1 for x, y in chain(*self.strokes)):
            raise InputError("a stroke's coordinates must lie between 0 and 1")
        if self.example is not None and not 0 <= self.example < IMAGES:
            raise InputError(f"example must lie between 0 and {IMAGES - 1}")
        image = self.image
        if image is not None and (len(image) != PIXELS or not all(0 <= v <= FULL for v in image)):
            raise InputError(f"an image is {PIXELS} numbers from 0 to {FULL}")
