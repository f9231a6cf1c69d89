"""What the Surface view says."""

from engine.scene.surface_view import Height

HEIGHTS: dict[Height, str] = {
    "density": "Density",
    "joint": "Prior × density",
    "posterior": "Posterior",
    "risk": "Risk",
}
TIPS: dict[Height, str] = {
    "density": "p(x | class): how likely each class is to give a point here.",
    "joint": "P(class) p(x | class): each class's density, weighted by its prior.",
    "posterior": "P(class | x) of the likeliest class.",
    "risk": "The expected loss of the action that is taken here.",
}
BOUNDARY = "Decision boundary"
VALLEYS: dict[Height, str] = {
    "density": "Equal densities",
    "joint": "Equal prior × density",
    "posterior": "Equal posteriors",
}
NO_DENSITY = "This model learns no density."
ONE_FEATURE = "A surface needs two features. With one, see Curves."
NO_CLASSES = "Nothing to show until a class has points or a distribution."
