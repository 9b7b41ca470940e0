"""Learning from a person's file: what `fuzz train --from` does unless a method is named."""

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Method, Progress
from fuzzcli.learn.tuning.options import TuningOptions
from fuzzcli.learn.tuning.refitting import refit
from fuzzcli.model.diagnostics import error


def _fit(data: Dataset, options: TuningOptions, progress: Progress) -> Fitted:
    raise error("nothing-to-tune", "tuning needs a file to start from", "give one with --from MODEL")


METHOD = Method(("classification", "regression"), TuningOptions, _fit, refit)
