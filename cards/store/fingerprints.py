"""Digests by which a post proves that it confirms the very thing that a page showed."""

import hashlib


def fingerprint_of(value: object) -> str:
    """The SHA-256 of the value's `repr`, which must be the same in every process."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()
