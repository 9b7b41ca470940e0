"""Übeyli and Güler's stack: an ANFIS for each class against the rest, and one more that combines them."""

from fuzzcli.learn.anfis_stack.fitting import fit
from fuzzcli.learn.anfis_stack.options import StackOptions
from fuzzcli.learn.method import Method

METHOD = Method(("classification",), StackOptions, fit)
