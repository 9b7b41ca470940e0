"""How large a rule file may be, in any format. All are far above real use."""

MAX_BYTES = 32 * 2**20
MAX_LINES = 1_000_000
MAX_RULES = 100_000
"""And as many of each other kind of statement."""
MAX_STATEMENT_TOKENS = 500_000
MAX_VARIABLES = 10_000
MAX_TERMS = 10_000
"""Terms, categories or classes of one variable."""
MAX_ALL_TERMS = 1_000_000
"""Of all variables together; `INPUT a, b, …` can declare many in little text."""
MAX_NESTING = 64
"""Levels of AND, OR and NOT in a condition, and hedges in a row."""
MAX_NUMBER = 1e150
"""Of a shape's arguments and of weights, so that their sums and squares are finite."""
MAX_SAMPLES = 100_000
MAX_ERRORS = 100
"""Reading stops after this many."""
