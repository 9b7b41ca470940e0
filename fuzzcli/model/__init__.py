"""The frozen Model and the registries of shapes, norms and hedges."""
