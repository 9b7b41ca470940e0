"""How large a rule file may be, in any format. All are far above real use."""

MAX_BYTES = 32 * 2**20
MAX_RULES = 100_000
MAX_VARIABLES = 10_000
MAX_TERMS = 10_000
"""Terms, categories or classes of one variable."""
MAX_NESTING = 64
"""Levels of AND, OR and NOT in a condition, and hedges in a row."""
MAX_SAMPLES = 100_000
MAX_ERRORS = 100
"""Reading stops after this many."""
