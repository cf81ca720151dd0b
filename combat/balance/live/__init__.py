"""Weighs the card in a form while its designer types: a rough answer at once, and then sharper ones."""
