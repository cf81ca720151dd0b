"""What a card is: definitions, storage, the admin, the API and the `cards` command."""
