"""What several learners use: samples, scales, clusters, least squares, round numbers and names."""
