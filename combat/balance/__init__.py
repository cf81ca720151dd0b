"""Has bots play many fights, and says what a card or an edit is worth. Knows nothing of Django."""
