"""Any rule file as a network through which errors flow back to its numbers."""
