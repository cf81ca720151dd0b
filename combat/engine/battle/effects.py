"""What each effect type does: one resolver each, called with who acts, who receives it and the effect."""

from collections.abc import Callable, Sequence

from cards.library import CardDefinition, EffectDefinition
from cards.library.effects import EFFECTS

from .fighters import Fighter

Resolver = Callable[[Fighter, Fighter, EffectDefinition], None]


def attack_strength(value: int, attacker: Fighter, victim: Fighter) -> int:
    """A hit before block and armour. It is reckoned in eighths, so that it is rounded once."""
    eighths = (value + attacker.strength) * (3 if attacker.feeble else 4) * (3 if victim.vulnerable else 2)
    return eighths // 8 if eighths > 0 else 0


def _damage(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    amount = attack_strength(effect.value, actor, fighter)
    if fighter.block:
        fighter.block, amount = max(0, fighter.block - amount), max(0, amount - fighter.block)
    if fighter.armour:
        fighter.armour, amount = max(0, fighter.armour - amount), max(0, amount - fighter.armour)
    fighter.lose(amount)


def _block(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.block += effect.value


def _heal(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    if effect.duration:
        fighter.healing = (effect.value, effect.duration)
    else:
        fighter.heal(effect.value)


def _poison(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.poison += ((effect.value, effect.duration),)


def _vulnerable(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.vulnerable = effect.duration


def _feeble(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.feeble = max(fighter.feeble, effect.duration)


def _strength(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.strength += effect.value


def _pierce(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.lose(effect.value)


def _sunder(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.armour = max(0, fighter.armour - effect.value)


def _fortify(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.armour += effect.value


def _energy_gain(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.energy = min(fighter.max_energy, fighter.energy + effect.value)


def _cleanse(actor: Fighter, fighter: Fighter, effect: EffectDefinition) -> None:
    fighter.poison, fighter.vulnerable, fighter.feeble = (), 0, 0


RESOLVERS: dict[str, Resolver] = {
    "DAMAGE": _damage,
    "BLOCK": _block,
    "HEAL": _heal,
    "POISON": _poison,
    "VULNERABLE": _vulnerable,
    "FEEBLE": _feeble,
    "STRENGTH": _strength,
    "PIERCE": _pierce,
    "SUNDER": _sunder,
    "FORTIFY": _fortify,
    "ENERGY_GAIN": _energy_gain,
    "CLEANSE": _cleanse,
}


def resolve(
    effect: EffectDefinition, actor: Fighter, targets: Sequence[Fighter], watched: Resolver | None = None
) -> None:
    """A helpful effect goes to whoever acts, a harmful one to the targets, and none to the dead.

    `watched` is called in place of the effect's resolver, by a caller that wants to see before and after.
    """
    resolver = watched or RESOLVERS[effect.type]
    for fighter in (actor,) if EFFECTS[effect.type].helpful else targets:
        if fighter.health:
            resolver(actor, fighter, effect)


def play_card(
    card: CardDefinition,
    player: Fighter,
    enemies: Sequence[Fighter],
    target: int | None,
    watched: Resolver | None = None,
) -> None:
    """Pays for the card and resolves its effects. `target` is an enemy's index, for a card that takes one."""
    player.energy -= card.cost
    targets = enemies
    if target is not None:
        targets = (enemies[target],)
    elif card.target == "SELF":
        targets = (player,)
    for effect in card.effects:
        resolve(effect, player, targets, watched)
