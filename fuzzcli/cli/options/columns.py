"""The options that say what part a table's columns play."""

from typing import Annotated

from fuzzcli.cli.options.common import option

Repeated = list[str] | None

TargetOption = Annotated[
    str | None, option("COL", "The column of true answers. Default: a model's output, or else the last.")
]
TaskOption = Annotated[
    str | None,
    option("KIND", "classification or regression. Default: words, or a few whole numbers, are classes."),
]
FeaturesOption = Annotated[Repeated, option("COL,…", "Use these columns only, even if they look like ids.")]
IgnoreOption = Annotated[Repeated, option("COL,…", "Leave these columns out.")]
CategoricalOption = Annotated[Repeated, option("COL,…", "Read these columns' numbers as categories.")]
MissingOption = Annotated[
    Repeated, option("COL=VALUE,…", "Read this value as an empty cell; * is every column.")
]
PositiveOption = Annotated[str | None, option("CLASS", "The class to detect, which sensitivity is about.")]
GroupOption = Annotated[
    str | None,
    option("COL", "Rows that share its value, as a patient's do, count as one subject."),
]
SubgroupsOption = Annotated[
    Repeated, option("COL", "Figures for each category or band of a column: sex, age:40,60.")
]
