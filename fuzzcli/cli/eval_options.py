"""The options that `fuzz eval` and `fuzz report` share."""

from typing import Annotated

import typer

LabelsOption = Annotated[
    str | None, typer.Option(metavar="COL", help="The column of true answers. Default: the output's name.")
]
JudgedOutputOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Which output to judge, in a model that has several.")
]
PositiveOption = Annotated[
    str | None,
    typer.Option(metavar="CLASS", help="The class that sensitivity is about. Default: the file's."),
]
GroupOption = Annotated[
    str | None, typer.Option(metavar="COL", help="Widen the intervals for rows that share a patient.")
]
SubgroupsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--by", metavar="COL", help="Figures for each category or band of a column: sex, age:40,60."
    ),
]
