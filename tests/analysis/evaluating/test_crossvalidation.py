import numpy as np

from fuzzcli.analysis.evaluating.crossvalidation import cross_validate
from fuzzcli.language.parser import parse
from fuzzcli.model.statements import Output
from fuzzcli.tables.table import Column, Table


def test_each_row_is_answered_by_a_model_that_never_saw_it():
    labels = ["a", "a", "b", "b", "b", "c"]
    table = Table({"x": Column(np.arange(6.0)), "y": Column.of(labels)}, 6)

    def memorise(rows):
        """Right on its own rows, and b elsewhere; it lists only the classes that it saw, backwards."""
        x, y = rows.column("x"), rows.column("y")
        rules = "".join(f"IF x = {x.text(row)} THEN y IS {y.text(row)}\n" for row in range(rows.rows))
        return parse(f"INPUT x\nOUTPUT y CLASSES {', '.join(y.labels()[::-1])} DEFAULT b\n{rules}")

    done = []
    output = Output("y", classes=("a", "b", "c"))
    evaluation = cross_validate(memorise, table, output, np.arange(6) % 2, progress=done.append)
    assert evaluation.confusion.tolist() == [[0, 2, 0, 0], [0, 3, 0, 0], [0, 1, 0, 0]]
    assert (evaluation.metrics["accuracy"].value, done) == (0.5, [0.5, 1.0])
