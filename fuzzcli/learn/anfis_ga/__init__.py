"""Alby and Shivakumar's ANFIS, whose inputs, structure and first terms come from a genetic search."""

from fuzzcli.learn.anfis_ga.fitting import GeneticOptions, fit
from fuzzcli.learn.method import Method

METHOD = Method(("classification", "regression"), GeneticOptions, fit)
