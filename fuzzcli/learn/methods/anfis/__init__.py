"""ANFIS (Jang 1993): Sugeno rules whose terms learn by gradient and whose equations by least squares."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.methods.anfis.fitting import fit
from fuzzcli.learn.methods.anfis.options import AnfisOptions
from fuzzcli.learn.methods.anfis.refitting import refit

METHOD = Method(("classification", "regression"), AnfisOptions, fit, refit)
