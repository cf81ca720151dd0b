"""What a card is judged by when its peers are of little use, and what its reader must then be told."""

from collections.abc import Sequence

from .benches import Bench
from .estimates import Estimate
from .verdicts import Band

#: The caveats, the gravest first. A verdict has at most one.
NO_WINS, IDLE_PEERS, BY_REFERENCE, ONE_PEER = "no wins", "idle peers", "by reference", "one peer"


def reference_stands_in(bench: Bench, peers: Sequence[Estimate], reference: Estimate) -> bool:
    """Whether to judge by the reference card in place of these peers. All are worths over the blank card.

    Beside battle cards that do nothing, a useless card would be fair and a plain attack strong. The games for two
    keep their peers even then, as a unit says nothing of what weather or a higher level should be worth.
    """
    if not peers:
        return True
    if bench.measure != "health":
        return False
    band = Band.among(peers, bench.least_worth)
    return band.admits_blank and reference.value > band.typical


def caveat_for(band: Band, peers: int, *, blank_ever_wins: bool) -> str | None:
    """Why the verdict says less than it seems to, if it does. `peers` is 0 where the reference card stands in."""
    if not blank_ever_wins:
        return NO_WINS
    if band.admits_blank:
        return IDLE_PEERS
    return {0: BY_REFERENCE, 1: ONE_PEER}.get(peers)
