"""What the production server needs around Django: its processes, its database connections and its request bodies."""
