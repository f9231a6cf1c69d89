"""From a file and the options to a scene. The readers of tables are imported only if needed."""

from argparse import Namespace

from msgspec.structs import replace

from engine.core.errors import InputError, about_file
from engine.core.saved import Saved
from engine.core.wording import parse_whole
from engine.files.network_file import is_network_file, read_network
from engine.files.scene_file import is_scene_file, load
from engine.lessons.lesson import Lesson, change_step
from engine.scene.edits import set_model
from engine.scene.feature_set import set_features
from engine.scene.scene import Scene

OF_COLUMNS = "x", "y", "label", "sheet", "features", "labels", "layout"
OF_TABLES = *OF_COLUMNS, "points_in", "one_class_each"
OF_PLANES = "test", "model", "priors", "all_features"


def open_scene(file: str, options: Namespace) -> tuple[Saved, tuple[str, ...]]:
    """A file of any kind with the options applied, and the reader's remarks."""
    saved: Saved | None = None
    if options.one_class_each:
        _refuse_all_but_tables(options.files)
    elif is_network_file(file):
        saved = read_network(file)
    elif is_scene_file(file):
        saved = load(file)
    with about_file(file):
        if isinstance(saved, Lesson):
            step = 1 if options.step is None else parse_whole(options.step)
            if not 1 <= step <= len(saved.steps):
                raise InputError(f"--step must lie between 1 and {len(saved.steps)}")
            refuse(options, OF_TABLES, "a lesson")
            lesson = saved.viewed(step=step - 1)
            scene, notes = _adjusted(lesson.step.scene, options)
            return change_step(lesson, scene=scene), notes
        refuse(options, ("step",), "anything but a lesson")
        if saved and not isinstance(saved, Scene):
            refuse(options, OF_TABLES, f"a {saved.kind} scene")
    columns = {name: getattr(options, name) for name in OF_COLUMNS}
    if not saved or _given(options, OF_TABLES):
        from engine.files.opening import open_file

        source = options.files if options.one_class_each else file
        columns["layout"] = "classes" if options.one_class_each else options.layout
        transposed = options.points_in and options.points_in == "columns"
        saved, notes, label_name = open_file(source, transposed=transposed, **columns)
    else:
        notes, label_name = (), None
    with about_file(file):
        scene, more_notes = _adjusted(saved, options, label_name)
    return scene, notes + more_notes


def subjects(options: Namespace) -> list[str]:
    """What is reported or drawn: each file, or all of them as one data set."""
    return [", ".join(options.files)] if options.one_class_each else options.files


def files_read(options: Namespace) -> list[str | None]:
    return [*options.files, options.test, options.labels, options.test_labels]


def _refuse_all_but_tables(files: list[str]) -> None:
    for file in files:
        if is_scene_file(file) or is_network_file(file):
            raise InputError(f"{file}: --one-class-each joins tables, and this is none")


def _adjusted(
    scene: Saved, options: Namespace, label_name: str | None = None
) -> tuple[Saved, tuple[str, ...]]:
    if not isinstance(scene, Scene):
        refuse(options, OF_PLANES, f"a {scene.kind} scene")
    if not isinstance(scene, Scene) or not _given(options, OF_PLANES):
        return scene, ()
    from engine.files.opening import Opened, parse_priors, with_test_file
    from engine.models.text import parse_model

    opened = Opened(scene)
    if options.test is not None:
        opened = with_test_file(scene, options.test, label_name, options.test_labels)
    plane, notes = opened.scene, tuple(f"{options.test}: {note}" for note in opened.notes)
    if options.model is not None:
        plane = set_model(plane, parse_model(options.model))
    if options.priors is not None:
        plane = replace(plane, priors=parse_priors(options.priors, plane.names))
    if options.all_features:
        plane = set_features(plane, range(plane.measured))
    if plane.features and plane.model.plane_only:
        notes += (f"the model “{plane.model.kind}” is defined on the two axes alone",)
    return plane, notes


def refuse(options: Namespace, names: tuple[str, ...], subject: str) -> None:
    if given := _given(options, names):
        raise InputError(f"--{given[0].replace('_', '-')} does not apply to {subject}")


def _given(options: Namespace, names: tuple[str, ...]) -> list[str]:
    return [name for name in names if getattr(options, name) not in (None, False)]
