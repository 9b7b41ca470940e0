"""Learning from a person's file: what `fuzz train --from` does unless a method is named."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.tuning.options import TuningOptions
from fuzzcli.learn.tuning.refitting import refit

METHOD = Method(("classification", "regression"), TuningOptions, fit=None, refit=refit)
