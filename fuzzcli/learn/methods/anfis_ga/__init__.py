"""Alby and Shivakumar's ANFIS, whose inputs, structure and first terms come from a genetic search."""

from fuzzcli.learn.method import Method
from fuzzcli.learn.methods.anfis_ga.fitting import fit
from fuzzcli.learn.methods.anfis_ga.options import GeneticOptions

METHOD = Method(("classification", "regression"), GeneticOptions, fit)
