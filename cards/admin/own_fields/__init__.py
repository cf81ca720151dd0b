"""A rulebook's own fields and parameters in the battle cards' form and list."""
