"""“What number is fair?”: the question, its answer in words and as a plot, and the edit that follows from it."""
