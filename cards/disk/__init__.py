"""Living with a real disk: one that fills up, and processes that are killed while they write to it."""
