"""The compiled engine, with the bots. docs/kernel.md describes it."""
