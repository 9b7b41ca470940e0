"""What the writers of `.fis`, FCL and FLL share."""
