"""Methods, rule files and baselines on identical splits."""
