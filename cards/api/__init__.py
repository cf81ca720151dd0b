"""The read-only API of cards and releases."""
