"""Between the kernel and the plain engines: putting a fight under way into the kernel, and naming its answers."""

from ..battle.fighters import NUMBERS
from ..battle.game import Battle
from ..battle.scripted import ScriptedBattle
from ..battle.scripted.offers import handles
from ..battle.scripted.rounds import Rounds
from ..battle.scripted.state import Combatant, Copy, State
from ..battle.state import END_TURN, NEW_HAND
from ..protocol import Answer
from . import codes, entries
from .driver import SEEDS, Kernel
from .layout import World
from .play import answers, doses, enemies, piles, snapshots

_NUMBERS = (*NUMBERS, "kind", "intent", "chosen", "streak")


def enter(kernel: Kernel, game: Battle | ScriptedBattle) -> None:
    """Puts the fight into the kernel, which must hold its setup, and lists its legal answers."""
    if isinstance(game, Battle) or not game.waiting:
        _write(kernel, _as_state(game) if isinstance(game, Battle) else game.world)
        kernel.call(entries.list_options)
        return
    _write(kernel, Rounds.load(game.setup, game.waiting["state"]))
    verb, place, target = (*game.waiting["step"], None, None)[:3]
    card = piles.card_at(kernel.world, codes.HAND if verb == "play" else codes.DRAW_PILE, place or 0)
    aim = codes.NOTHING if target is None else codes.FIRST_ENEMY + target
    kernel.call(entries.answer, answers.answer_of(codes.VERBS.index(verb), card, aim))
    for choice in game.waiting["choices"]:
        kernel.call(entries.answer, answers.answer_of(codes.CHOOSE, choice, codes.NOTHING))


def _as_state(battle: Battle) -> State:
    setup = battle.setup
    state = State(setup, 0)
    state.round, state.picks, state.shuffles = battle.round, battle.picks, battle.shuffles
    for name, card_ids in battle.zones().items():
        state.fill(state.piles[name], map(setup.cards.__getitem__, card_ids))
    for card, (_, due) in zip(state.piles["cooling"], battle.cooling, strict=True):
        card.due = due
    for fighter, plain in zip((state.player, *state.enemies), (battle.player, *battle.enemies), strict=True):
        for name in NUMBERS:
            setattr(fighter, name, getattr(plain, name))
        fighter.start_with((dose["type"], dose["value"], dose["duration"]) for dose in plain.statuses())
    for enemy, intent in zip(state.enemies, battle.intents, strict=True):
        enemy.intent = enemy.chosen = intent
    return state


def _write(kernel: Kernel, state: State) -> None:
    world = kernel.world
    world.snapshots_top = world.search.plan.length = 0
    snapshots.clear(world)
    world.seed = state.seed % SEEDS.stop
    world.shuffles.state, world.chance.state = state.shuffles.state, state.chance.state
    world.round, world.played, world.picks, world.arrivals = state.round, state.played, state.picks, state.arrivals
    _write_fighter(kernel, state.player)
    for enemy in state.enemies:
        world.lineup[world.enemy_count] = _write_fighter(kernel, enemy)
        world.enemy_count += 1
    for name, pile in state.piles.items():
        for card in pile:
            piles.link(world, _write_card(kernel, card), codes.PILES.index(name), codes.NOTHING)


def _write_fighter(kernel: Kernel, combatant: Combatant) -> int:
    who = enemies.new_fighter(kernel.world, 0, 0, 0)
    fighter = kernel.world.fighters[who]
    for name in _NUMBERS:
        setattr(fighter, name, getattr(combatant, name))
    fighter.stream.state, fighter.last = combatant.stream, kernel.packed.number_for(combatant.last)
    for status, its_doses in combatant.doses.items():
        for stacks, turns in its_doses:
            doses.add_dose(kernel.world, who, -kernel.packed.number_for(status), stacks, turns)
    return who


def _write_card(kernel: Kernel, card: Copy) -> int:
    index = piles.new_copy(kernel.world, kernel.packed.kinds[card.id], card.cost, card.counter)
    kernel.world.copies[index].due = card.due
    return index


def _place_of(world: World, card: int) -> int:
    place = 0
    while card := world.copies[card].previous:
        place += 1
    return place


def named(kernel: Kernel, game: Battle | ScriptedBattle, answer: int) -> Answer:
    """The kernel's answer as that game, which stands where the kernel does, would list it."""
    verb, card, target = answers.verb_of(answer), answers.card_of(answer), answers.target_of(answer)
    if verb in (codes.END_TURN, codes.NEW_HAND):
        return END_TURN if verb == codes.END_TURN else NEW_HAND
    if isinstance(game, Battle):
        name = kernel.packed.ids[kernel.world.copies[card].kind]
    else:
        among = game.world.hand if verb == codes.PLAY else game.options
        name = handles(among, game.setup.cards)[card if verb == codes.CHOOSE else _place_of(kernel.world, card)]
    return (codes.VERBS[verb], name, target - codes.FIRST_ENEMY) if target else (codes.VERBS[verb], name)
