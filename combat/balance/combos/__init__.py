"""What cards do together: pairs that are worth more than their parts, and turns without end."""
