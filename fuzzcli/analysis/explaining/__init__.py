"""Why a case got its answer, what would change it, and which inputs matter."""
