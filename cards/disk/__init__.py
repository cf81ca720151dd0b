"""Files on the disk: temporary ones, old ones, a card file's neighbours, and telling that the disk is full."""
