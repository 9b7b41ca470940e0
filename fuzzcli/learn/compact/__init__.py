"""The default learner: a few short rules that add up points."""

from fuzzcli.learn.compact.learner import fit
from fuzzcli.learn.compact.options import CompactOptions
from fuzzcli.learn.method import Method

METHOD = Method(("classification", "regression"), CompactOptions, fit)
