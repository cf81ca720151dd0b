"""The bot that can play any ruleset."""

from collections.abc import Mapping
from typing import Any

from .protocol import Responder
from .streams import Stream


def random_bot(cards: Mapping[str, Any], stream: Stream) -> Responder:
    """Gives any legal answer, each as likely as the next."""
    return lambda request, look: stream.choice(request.answers)
