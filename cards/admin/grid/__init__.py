"""The card list: its search box, its table that edits in place, and the page that saves the typed cells."""
