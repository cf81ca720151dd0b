"""The balance lab on a site: its questions come from the database, and its answers go to terminals and pages."""
