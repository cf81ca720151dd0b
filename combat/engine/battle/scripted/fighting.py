"""Damage, block and statuses, with their triggers and modifiers."""

from typing import Any

from cards.library.definitions import label
from cards.library.problems import count
from cards.library.rulebook.mechanics import StatusScripts
from cards.library.scripts.instructions import Instruction, Op

from ..numbers import bounded
from ..stacking import stacked
from .machine import ITEMS_A_STEP, MOST_DOSES, Endless, Machine
from .state import Combatant


def status_name(status: StatusScripts) -> str:
    return status.declared.name or label(status.declared.id)


def is_only_a_timer(status: StatusScripts, stacks: int, turns: int) -> bool:
    """Whether the dose has one stack that no script of the status reads, so that "1" would tell a player nothing."""
    scripts = [*status.on.values(), *(each for parts in status.modify.values() for each in parts.values())]
    reading = Instruction(Op.LOAD, "stacks")
    return stacks == 1 and turns > 0 and not any(reading in script.instructions for script in scripts)


class Fighting(Machine):
    def statuses_of(self, fighter: Combatant) -> list[StatusScripts]:
        """In the rulebook's order."""
        self.spend(len(fighter.doses) // ITEMS_A_STEP)
        return sorted(map(self.mechanics.statuses.__getitem__, fighter.doses), key=lambda status: status.place)

    def trigger(self, fighter: Combatant, trigger: str, **given: Any) -> None:
        """Runs the statuses that the fighter has now, and ticks the timers that go by this trigger."""
        if not fighter.doses:
            return
        for status in self.statuses_of(fighter):
            name = status.declared.id
            if not fighter.health and trigger != "died":
                return
            if name in fighter.doses and trigger in status.on and not self.result:
                with self.within(status_name(status), triggered=True):
                    self.run(status.on[trigger], fighter, {"stacks": bounded(fighter.stacks[name]), **given})
            if name in fighter.doses and trigger == status.declared.ticks:
                doses = fighter.doses[name]
                fighter.set_doses(name, [(stacks, max(turns - 1, 0)) for stacks, turns in doses if turns != 1])

    def modified(self, amount: int, *sides: tuple[Combatant, str, dict[str, Any]]) -> int:
        """The amount after the modifiers of each side: a fighter, a quantity, and what its expressions are given."""
        found: dict[str, list[int]] = {"add": [], "percent": [], "most": []}
        for fighter, quantity, given in sides:
            if not fighter.doses:
                continue
            for status in self.statuses_of(fighter):
                for part, script in status.modify.get(quantity, {}).items():
                    names = {"stacks": bounded(fighter.stacks[status.declared.id]), "amount": amount, **given}
                    self.running.append(status_name(status))
                    found[part].append(self.run(script, fighter, names))
                    self.running.pop()
        total = max(amount + sum(found["add"]), 0)
        for percent in found["percent"]:
            total *= max(percent, 0)
        total //= 100 ** len(found["percent"])  # Rounded once, after all the percentages.
        total = min([total, *found["most"]])
        return int(bounded(max(total, 0)))

    def do_attack(self, me: Combatant, who: Combatant | None, n: int) -> int:
        if not (who and who.health and me.health):
            return 0
        sides = (me, "attack_dealt", {"other": who}), (who, "attack_taken", {"other": me})
        lost = self._damage(who, self.modified(max(n, 0) + me.strength, *sides), "attack")
        self.trigger(who, "attacked", other=me, amount=lost)
        self.trigger(me, "attack_landed", other=who, amount=lost)
        return lost

    def do_hurt(self, me: Combatant, who: Combatant | None, n: int) -> int:
        return self._damage(who, max(n, 0), "damage") if who and who.health else 0

    def do_lose(self, me: Combatant, who: Combatant | None, n: int) -> int:
        return self._damage(who, max(n, 0), "pierce") if who and who.health else 0

    def _damage(self, who: Combatant, size: int, how: str) -> int:
        """Returns the health lost."""
        block = 0 if how == "pierce" else min(who.block, size)
        armour = 0 if how == "pierce" else min(who.armour, size - block)
        who.block -= block
        who.armour -= armour
        lost = size - block - armour
        if lost:
            lost = min(self.modified(lost, (who, "health_lost", {})), who.health)
        who.health -= lost
        if self.listeners:
            stopped = ", ".join(f"{name} stops {part}" for name, part in (("block", block), ("armour", armour)) if part)
            text = f"loses {lost} health ({stopped})" if stopped else f"loses {lost} health"
            self.report("damage_dealt", who, text, -lost, brief=f"{how} {size}", size=size)
        if not who.health:
            self.say("defeated", f"{who.name} is defeated.", fighter=self.place_of(who))
        if lost:
            self.trigger(who, "health_lost" if who.health else "died", amount=lost)
        return lost

    def do_heal(self, me: Combatant, who: Combatant | None, n: int) -> None:
        if who and who.health:
            healed = min(max(n, 0), who.max_health - who.health)
            who.health += healed
            self.report("healed", who, f"heals {healed}", healed, brief=f"heal {healed}")

    def do_block(self, me: Combatant, who: Combatant | None, n: int, plain: int) -> None:
        if not (who and who.health):
            return
        gained = max(n, 0)
        if not plain:
            gained = self.modified(gained, (who, "block_gained", {}))
        if gained:
            who.block = bounded(who.block + gained)
            self.report("effect_applied", who, f"gains {gained:d} block", brief=f"block {gained:d}")
            self.trigger(who, "block_gained", amount=gained)

    def do_apply(self, me: Combatant, who: Combatant | None, name: str, stacks: int, turns: int) -> None:
        if not (who and who.health and (status := self.mechanics.statuses.get(name))):
            return
        if status.declared.debuff and stacks > 0:
            stacks = self.modified(stacks, (who, "debuff_taken", {}))
            if not stacks:
                self.report("effect_applied", who, f"resists {status_name(status)}", brief=status_name(status))
                self.trigger(who, "debuff_stopped")
                return
        old, new = who.doses.get(name, []), (int(stacks), max(int(turns), 0))
        if len(old) >= MOST_DOSES:
            raise Endless(f"more than {MOST_DOSES:,} doses of {status_name(status)}")
        self.spend(len(old) // ITEMS_A_STEP)
        stacking = status.declared.stacking
        who.set_doses(name, [stacked(stacking, old[0], new)] if old and stacking != "separate" else [*old, new])
        if self.listeners and not status.declared.always:
            what = status_name(status) + ("" if is_only_a_timer(status, *new) else f" {stacks:d}")
            what += f" for {count(new[1], 'turn')}" if new[1] else ""
            self.report("effect_applied", who, f"gets {what}", brief=what)

    def do_remove(self, me: Combatant, who: Combatant | None, name: str, n: int | None) -> None:
        """Stacks go from the oldest dose first."""
        if not (who and who.health and name in who.doses):
            return
        kept, status = [], self.mechanics.statuses[name]
        self.spend(len(who.doses[name]) // ITEMS_A_STEP)
        if n is not None:
            for stacks, turns in who.doses[name]:
                taken = max(min(n, stacks), 0)
                n -= taken
                kept.append((stacks - taken, turns))
        who.set_doses(name, kept)
        if name not in who.doses and not status.declared.always:
            self.report("effect_applied", who, f"no longer has {status_name(status)}")

    def do_cleanse(self, me: Combatant, who: Combatant | None) -> None:
        if not who:
            return
        for status in self.statuses_of(who):
            if status.declared.debuff:
                self.do_remove(me, who, status.declared.id, None)
