"""Works out the layout of another game's file, from its keys and from their values."""
