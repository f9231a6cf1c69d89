"""The questions that stand between work and its loss."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from bayes_gui.state.work import Work

Button = QMessageBox.StandardButton
KEEP_BOTH, REPLACE, DISCARD_ALL = Button.Ok, Button.Yes, Button.NoToAll
CAPTIONS = {
    KEEP_BOTH: "&Keep both",
    REPLACE: "&Replace",
    Button.Discard: "&Discard",
    DISCARD_ALL: "Discard &all",
}
MOST_LISTED = 15


def whether_to_save(works: Sequence[Work[Any]]) -> tuple[str, Button]:
    """The question about the first, with its buttons. One answer drops only work that it names."""
    first, *others = works
    question = f"Save the changes to {first.name}?"
    buttons = Button.Save | Button.Discard | Button.Cancel
    if len(others) > MOST_LISTED:
        return f"{question}\n\n{len(others)} more to follow.", buttons
    if others:
        listed = "".join(f"\n• {work.name}" for work in others)
        return f"{question}\n\nAlso unsaved:{listed}", buttons | DISCARD_ALL
    return question, buttons


def answer_to(question: str, buttons: Button, parent: QWidget) -> int:
    """Enter gives the answer that loses nothing."""
    box = QMessageBox(QMessageBox.Icon.Question, "Bayes Explorer", question, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(KEEP_BOTH if buttons & KEEP_BOTH else Button.Save)
    for button, caption in CAPTIONS.items():
        if buttons & button:
            box.button(button).setText(caption)
    answer = box.exec()
    box.deleteLater()
    return answer
