"""Übeyli and Güler's stack: an ANFIS for each class against the rest, and one more that combines them."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.methods.anfis_stack.fitting import fit
from fuzzcli.learn.methods.anfis_stack.options import StackOptions

METHOD = Method(("classification",), StackOptions, fit)
