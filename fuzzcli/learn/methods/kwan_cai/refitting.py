"""The network trained from a person's file."""

from dataclasses import replace

from fuzzcli.learn.dataset import Dataset
from fuzzcli.learn.method import Fitted, Progress
from fuzzcli.learn.methods.kwan_cai.options import EINSTEIN, KwanCaiOptions
from fuzzcli.learn.tuning import refitting
from fuzzcli.model.model import Model


def refit(model: Model, data: Dataset, options: KwanCaiOptions, progress: Progress) -> Fitted:
    """Einstein's operators, unless the file names its own."""
    if options.tnorm is None and not any(model.written_options(each).and_ for each in model.outputs):
        options = replace(options, tnorm=EINSTEIN)
    return refitting.refit(model, data, options, progress, cover=True)
