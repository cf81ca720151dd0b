"""The battle's bots. They know no effect by name: they try cards on the fight itself, and go back. All compiled."""
