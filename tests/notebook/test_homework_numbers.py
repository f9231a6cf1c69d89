"""The homework's numbers. A packaging test runs it whole, with its figures."""

from homework import homework_cells


def test_the_cells_print_what_the_page_says(capsys):
    names, cells = {}, [cell for cell in homework_cells() if cell[1]]
    assert len(cells) == 2
    for code, printed in cells:
        exec(code, names)
        assert capsys.readouterr().out == printed
