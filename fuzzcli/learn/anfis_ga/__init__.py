"""Alby and Shivakumar's ANFIS, whose inputs, structure and first terms come from a genetic search."""

from fuzzcli.learn.anfis_ga.fitting import fit
from fuzzcli.learn.anfis_ga.options import GeneticOptions
from fuzzcli.learn.method import Method

METHOD = Method(("classification", "regression"), GeneticOptions, fit)
