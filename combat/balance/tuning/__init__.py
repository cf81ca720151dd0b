"""What number is fair: for a card against its peers, and for an enemy against a win rate."""
