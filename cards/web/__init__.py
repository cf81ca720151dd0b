"""What every page of the site relies on, whichever app serves it."""
