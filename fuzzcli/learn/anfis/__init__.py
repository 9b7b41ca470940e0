"""ANFIS (Jang 1993): Sugeno rules whose terms learn by gradient and whose equations by least squares."""

from fuzzcli.learn.anfis.fitting import fit
from fuzzcli.learn.anfis.options import AnfisOptions
from fuzzcli.learn.anfis.refitting import refit
from fuzzcli.learn.method import Method

METHOD = Method(("classification", "regression"), AnfisOptions, fit, refit)
