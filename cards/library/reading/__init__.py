"""What every kind of card file is read into, and the reading of our own JSON."""
