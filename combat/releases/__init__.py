"""The enemies, decks and encounters of a release: its `combat.json`."""
