"""Al-Daoud's modified fuzzy RBF network: rules in the words small, medium and large."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.methods.mfrbf.fitting import fit
from fuzzcli.learn.methods.mfrbf.options import MfrbfOptions

METHOD = Method(("classification",), MfrbfOptions, fit)
