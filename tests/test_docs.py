"""The manual's examples work, and its links lead somewhere."""

import doctest
import re
from pathlib import Path

import pytest

import engine
from engine.files.scene_file import decode_scene
from engine.scene.scene import Scene, View

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text_of(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_python_page_gives_the_results_that_it_prints():
    failed, attempted = doctest.testfile(
        str(ROOT / "docs" / "python-reference.md"), module_relative=False, encoding="utf-8"
    )
    assert (failed, attempted > 10) == (0, True)


@pytest.mark.parametrize(
    "name",
    ["line-view.md", "bayesian-learning.md", "digits.md", "fitting.md", "networks.md", "tables.md"],
)
def test_other_examples_run_on_exported_names(name):
    examples = blocks(text_of(name), "python")
    assert examples
    for example in examples:
        assert "from engine." not in example
        exec(example, {})


def test_every_exported_name_exists_and_is_documented():
    for name in engine.__all__:
        assert getattr(engine, name)
        assert f"`{name}" in text_of("python-reference.md")


def test_the_scene_page_has_a_valid_example_and_every_key():
    text = text_of("scene-format.md")
    assert len(decode_scene(blocks(text, "json")[0].encode()).points) == 254
    keys = (*Scene.__struct_fields__, *View.__struct_fields__)
    assert [key for key in keys if f"`{key}`" not in text] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
