"""The worked homework, as the manual's page has it."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "python.md"


def homework_cells():
    """Each cell's code, and what the page says that it prints."""
    cell = r"```python\n(.*?)```(?:\s*```text\n(.*?)```)?"
    return re.findall(cell, PAGE.read_text(encoding="utf-8"), re.DOTALL)
