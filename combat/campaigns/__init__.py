"""Whole runs, without Django: their rules, the bots that draft, and the report of many runs."""
