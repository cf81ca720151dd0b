"""The inputs for an enemy's moves, their effects, and the statuses that a fighter starts with."""
