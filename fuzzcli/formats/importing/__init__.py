"""What the readers of `.fis`, FCL and FLL share."""
