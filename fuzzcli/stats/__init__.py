"""Metrics, intervals, tests and folds: arrays in, numbers out."""
