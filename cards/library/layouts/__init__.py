"""Another game's card file, translated both ways by a rulebook's layout."""
