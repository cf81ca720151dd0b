"""The site: settings, URLs and the commands that set it up and serve it."""
