"""What a card does: the engine, its content and the ways to play."""
