"""Names that a script or a sentence could take for something else."""

from cards.library import EffectDefinition
from cards.library.frozen import Values
from cards.library.rulebook import EffectDeclaration, read_rulebook, rulebook_for
from cards.library.rulebook.script_mentions import mentions_in
from cards.library.text.writing import blank_sentence, sentence_for
from combat.models.checking import status_problems
from combat.models.move_names import moves_quoted_in


def test_a_part_of_a_text_names_no_card_and_no_move():
    scope = rulebook_for("extended").mechanics.scopes.effect(EffectDeclaration("ANY"))
    mentions = mentions_in("draw('strike' in card.id or card.id == 'bash')", scope)
    assert [mention.term.name for mention in mentions] == ["bash"]
    assert list(moves_quoted_in("'Bit' in last or 'Claw' == last")) == ["Claw"]


def test_a_parameter_takes_the_place_of_a_sentences_own_name():
    effect = {"type": "NAP", "text": "Sleep for {turns} rounds.", "params": [{"key": "turns", "kind": "number"}]}
    rulebook = read_rulebook({"extends": "extended", "effects": [effect]})
    nap = EffectDefinition("NAP", 1, params=Values({"turns": 3}))
    assert sentence_for(nap, "SELF", rulebook) == "Sleep for 3 rounds."
    assert blank_sentence(rulebook.effects["NAP"]) == "Sleep for [turns] rounds."


def test_only_a_status_with_separate_doses_can_be_stored_twice():
    rulebook = read_rulebook({"extends": "extended", "statuses": [{"id": "MARK"}]})
    [problem] = status_problems([{"type": "POISON"}, {"type": "POISON"}, {"type": "MARK"}, {"type": "MARK"}], rulebook)
    assert problem.path == ("statuses", 3, "type")
