from bayes_gui.widgets.followers import Cover


def test_a_view_built_late_gets_its_frames_and_keeps_the_answers_hidden(drive):
    driver = drive()
    space = driver.space
    assert "learning" in set(space.parts) - set(space.parts.built())
    space.veil(True)
    space.stage.open("learning")
    driver.settle()
    assert space.learning.learnt
    assert any(cover.isVisible() for cover in space.learning.findChildren(Cover))
    space.veil(False)
    assert not any(cover.isVisible() for cover in space.learning.findChildren(Cover))
