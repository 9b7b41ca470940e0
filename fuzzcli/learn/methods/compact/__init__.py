"""The default learner: a few short rules that add up points."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.methods.compact.fitting import fit
from fuzzcli.learn.methods.compact.options import CompactOptions

METHOD = Method(("classification", "regression"), CompactOptions, fit)
