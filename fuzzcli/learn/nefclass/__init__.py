"""NEFCLASS (Nauck and Kruse 1997): unweighted rules over shared triangles, with classes that sum their rules."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.nefclass.learner import fit, refit
from fuzzcli.learn.nefclass.options import NefclassOptions

METHOD = Method(("classification",), NefclassOptions, fit, refit)
