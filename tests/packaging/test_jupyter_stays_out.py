"""The libraries that only the notebook's test needs cannot enter the executable."""

import runpy
from importlib.metadata import packages_distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

# Other libraries bring these as well.
COMMON = {
    "colorama",
    "packaging",
    "pygments",
    "python-dateutil",
    "six",
    "typing-extensions",
    "tzdata",
}


def needed_by(name):
    yield canonicalize_name(name)
    for each in map(Requirement, requires(name) or ()):
        if not each.marker or each.marker.evaluate({"extra": ""}):
            yield from needed_by(each.name)


def test_every_module_of_jupyter_is_left_out():
    jupyter = {*needed_by("ipykernel"), *needed_by("jupyter_client")} - COMMON
    modules = {
        module
        for module, owners in packages_distributions().items()
        if module != "__pycache__" and jupyter.intersection(map(canonicalize_name, owners))
    }
    unused = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "left_out.py"))["UNUSED"]
    assert "zmq" in modules
    assert modules - set(unused) == set()
