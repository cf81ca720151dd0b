"""A person's run through a campaign: keeping it, and its pages."""
