"""The log's sentences."""

from cards.library import EffectDefinition
from cards.library.problems import count

from .fighters import Fighter

ENDINGS = {"win": "Victory.", "loss": "Defeat.", "timeout": "Time is up: nobody won."}


def narrate(effect: EffectDefinition, before: Fighter, after: Fighter) -> str:
    """What an effect did to a fighter, from the fighter as it was and as it is."""
    name, turns = after.name, count(effect.duration, "turn")
    match effect.type:
        case "DAMAGE" | "PIERCE":
            stopped = (("block", before.block - after.block), ("armour", before.armour - after.armour))
            detail = ", ".join(f"{defence} stops {amount}" for defence, amount in stopped if amount)
            return f"{name} loses {before.health - after.health} health{f' ({detail})' if detail else ''}."
        case "HEAL" if effect.duration:
            return f"{name} will heal {effect.value} for {turns}."
        case "HEAL":
            return f"{name} heals {after.health - before.health}."
        case "POISON":
            return f"{name} is poisoned: {effect.value} for {turns}."
        case "VULNERABLE":
            return f"{name} is Vulnerable for {turns}."
        case "FEEBLE":
            return f"{name} is Feeble for {count(after.feeble, 'turn')}."
        case "SUNDER":
            return f"{name} loses {before.armour - after.armour} armour."
        case "FORTIFY":
            return f"{name} gains {effect.value} armour."
        case "ENERGY_GAIN":
            return f"{name} gains {after.energy - before.energy} energy."
        case "CLEANSE":
            return f"{name} is cleansed."
    return f"{name} gains {effect.value} {effect.type.lower()}."
