"""NEFCLASS (Nauck and Kruse 1997): unweighted rules over shared triangles, summed by class."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.methods.nefclass.fitting import fit
from fuzzcli.learn.methods.nefclass.options import NefclassOptions
from fuzzcli.learn.methods.nefclass.refitting import refit

METHOD = Method(("classification",), NefclassOptions, fit, refit)
