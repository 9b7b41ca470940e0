"""Evaluation, cross-validation, explanations and checks."""
