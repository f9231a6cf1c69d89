"""The glossary's definitions, on hover."""

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel, QToolTip
from scenes import clouds, drawn

from bayes_gui.plane.roc.chart import Chart
from engine.core.glossary import glossary
from engine.scene.edits import change_class

MEANING = {term.name: term.definition for term in glossary()}


def tip(widget, at):
    QApplication.sendEvent(widget, QHelpEvent(QEvent.ToolTip, at, widget.mapToGlobal(at)))
    return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()


def hover(driver, widget, at=None):
    at = widget.rect().center() if at is None else at
    driver.move(widget, at)
    return tip(widget, at)


def labelled(driver, text):
    labels = driver.space.findChildren(QLabel)
    return next(each for each in labels if each.isVisible() and text in each.text())


def cell(table, text):
    model = table.model()
    indexes = (
        model.index(r, c) for r in range(model.rowCount()) for c in range(model.columnCount())
    )
    index = next(each for each in indexes if text in (each.data() or ""))
    return table.viewport(), table.visualRect(index).center()


def test_labels_lists_cells_and_plots_define_their_terms(drive):
    driver = drive(change_class(drawn(*clouds(0, 2, 10)), 0, name="x<b"))
    space = driver.space
    assert MEANING["Prior"] in hover(driver, labelled(driver, "Priors"))
    assert MEANING["ROC"] in hover(driver, labelled(driver, "ROC"))
    assert MEANING["Loss"] in hover(driver, *cell(space.decision.loss, "Loss"))
    assert MEANING["Posterior"] in hover(driver, *cell(space.probe.bayes, "posterior"))
    both = hover(driver, space.decision.priors.fields[0])
    assert MEANING["Prior"] in both and "x<b" in both
    chart = next(each for each in space.roc.findChildren(Chart) if each.isVisible())
    area = chart.area
    assert MEANING["AUC"] in hover(driver, chart.viewport(), area.bottomRight() - QPoint(20, 12))
    title = QPoint(area.center().x(), area.bottom() + 25)
    assert MEANING["False alarm"] in hover(driver, chart.viewport(), title)
    assert MEANING["QDA"] in hover(driver, space.model.kind)
    driver.click(space.model.kind)
    assert MEANING["LDA"] in tip(*cell(space.model.kind.view(), "LDA"))
    space.model.kind.hidePopup()
    assert hover(driver, space.data.add_button) == "Add a class."
    QToolTip.hideText()


def test_the_other_workspaces_define_their_terms(drive):
    driver = drive()
    for kind, term in ("digits", "Posterior"), ("network", "Evidence"):
        driver.window.bring(kind)
        driver.settle()
        assert MEANING[term] in hover(driver, labelled(driver, term))
    QToolTip.hideText()
