"""How two models differ, in meaning and in their answers."""
