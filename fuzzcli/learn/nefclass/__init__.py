"""NEFCLASS (Nauck and Kruse 1997): unweighted rules over shared triangles, summed by class."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.nefclass.learner import fit, refit
from fuzzcli.learn.nefclass.options import NefclassOptions

METHOD = Method(("classification",), NefclassOptions, fit, refit)
