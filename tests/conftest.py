import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpus():
    """The folder of public tables, which are not part of the project."""
    folder = os.environ.get("BAYES_EXPLORER_CORPUS")
    if not folder:
        pytest.skip("BAYES_EXPLORER_CORPUS is not set")
    return Path(folder) / "tables"
