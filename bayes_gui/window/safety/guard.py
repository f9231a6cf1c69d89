"""All the safeguards of one window."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer

from bayes_gui.widgets.controls import button
from bayes_gui.window.safety.autosave import Autosave
from bayes_gui.window.safety.bar import Bar
from bayes_gui.window.safety.faults import Faults
from bayes_gui.window.safety.offer import Offer

if TYPE_CHECKING:
    from bayes_gui.window.main_window import MainWindow


@contextmanager
def guarded(window: "MainWindow") -> Iterator[None]:
    faults, autosave = Faults(window), Autosave(window)
    offer = Offer(window, autosave)
    warning: Bar = Bar(
        window, "No recovery copy", button("OK", "Hide this.", lambda: warning.hide())
    )
    autosave.reported.connect(warning.say)
    QTimer.singleShot(0, offer, offer.look)
    has_closed = False
    try:
        yield
        # A window closes only once the user has saved or discarded. A log-out does not ask.
        has_closed = not window.isVisible()
    finally:
        offer.put_off()
        autosave.stop(keep=not has_closed)
        faults.stop()
