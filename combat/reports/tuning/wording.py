"""A tuning in words and tables. Terminals and pages say the same."""

from cards.library.problems import count
from cards.models.rows import sentence
from combat.balance.verdicts import INCONCLUSIVE
from combat.engine import Json

from ..wording import CAVEATS, Grid, mean, signed, with_interval
from .applying import changes, is_of_enemy


def answer(tuning: Json) -> str:
    if is_of_enemy(tuning):
        return _for_enemy(tuning)
    caveat = (tuning["confirmation"] or tuning["points"][0]).get("caveat")
    return f"{_for_card(tuning)} {sentence(CAVEATS[caveat])}" if caveat else _for_card(tuning)


def _for_card(tuning: Json) -> str:
    what = f"{tuning['name']}: {tuning['label'].lower()}"
    now = tuning["current"]
    suggested = tuning["suggested"]
    if suggested is not None:
        again = f"On fresh seeds it saves {with_interval(tuning['confirmation'], 'health')} health"
        found = f"{now} is fair already" if suggested == now else f"{suggested} is the nearest fair value to {now}"
        return f"{what} {found}. {again}, where {fair_range(tuning['confirmation'])} is fair."
    points = tuning["points"]
    if tuning["unconfirmed"]:
        values = ", ".join(map(str, tuning["unconfirmed"]))
        return f"{what} has no confirmed fair value. Fresh seeds, with the change made, did not bear out {values}."
    tried = f"from {points[0]['value']} to {points[-1]['value']}"
    if unsure := [str(point["value"]) for point in points if point["verdict"] == INCONCLUSIVE]:
        return f"{what} has no value {tried} that is surely fair. These games cannot tell for {', '.join(unsure)}."
    return f"{what} has no fair value {tried}. Try another of its numbers."


def _for_enemy(tuning: Json) -> str:
    what = f"{tuning['name']}: {tuning['number']}"
    target = f"{tuning['target']:.0%}"
    fights = tuning["confirmation"]
    again = f"the deck wins {mean(fights['win_rate'], '.1%')} on fresh seeds."
    again += f" A fight takes {fights['rounds']['mean']:,.1f} rounds."
    if fights["timeouts"]:
        again += f" {fights['timeouts']:,} of the {count(fights['games'], 'fight')} ran out of time, which is no win."
    nearest = f"{what} {tuning['nearest']} comes nearest to {target}"
    if tuning["suggested"] is None:
        return f"{nearest}, but is not near enough to suggest: {again}"
    return f"{nearest} (it is {tuning['current']} now). With that, {again}"


def fair_range(point: Json) -> str:
    return f"{signed(point['fair']['low'], 'health')} to {signed(point['fair']['high'], 'health')}"


def grid(tuning: Json) -> Grid:
    if is_of_enemy(tuning):
        rows = [[str(at["value"]), mean(at["win_rate"], ".1%"), mean(at["health_lost"])] for at in tuning["points"]]
        return Grid([tuning["label"], "Win rate", "Health lost"], rows)
    rows = [[str(at["value"]), at["verdict"], with_interval(at, "health"), fair_range(at)] for at in tuning["points"]]
    return Grid([tuning["label"], "Verdict", "Health saved", "Fair range"], rows)


def summary(result: Json) -> str:
    tunings = result["tunings"]
    if len(tunings) > 1:
        return f"new values for {len(changes(result)):,} of {count(len(tunings), 'card')}"
    (only,) = tunings
    if only["suggested"] is None:
        found = "no value found"
    elif only["suggested"] == only["current"]:
        found = "stays"
    else:
        found = f"{only['current']} → {only['suggested']}"
    return f"{only['name']}, {only['label'].lower()}: {found}"
