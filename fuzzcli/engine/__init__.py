"""Model → array program → Inference."""
