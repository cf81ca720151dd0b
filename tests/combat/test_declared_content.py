"""A file, a model's `clean()` and the store refuse the same values in the same words."""

import json

import pytest
from django.core.exceptions import ValidationError

from cards import store
from cards.library.fields import Choice, Flag, Number
from cards.library.problems import Problem, Refused
from cards.models import Edit, Stored, kind_of
from cards.models.rows import field_message
from combat.content import import_content
from combat.models import Deck, Encounter, Enemy
from tests.samples import add_cards, card

CONTENT = {
    "enemies": [{"id": "rat", "health": 5}],
    "decks": [{"id": "basic", "cards": [{"id": "jab"}]}],
    "encounters": [{"id": "cellar", "deck": "basic", "enemies": ["rat"]}],
}


def bad_values(field):
    if isinstance(field, Number):
        return [field.least - 1, field.most + 1]
    if isinstance(field, Choice | Flag):
        return ["sideways"]
    return ["a\x00b"]


CASES = [
    pytest.param(key, model, field, value, id=f"{key} {field.key} {value!r}")
    for key, model in (("enemies", Enemy), ("decks", Deck), ("encounters", Encounter))
    for field in model.declared
    for value in bad_values(field)
]


@pytest.mark.parametrize(("key", "model", "field", "value"), CASES)
def test_a_bad_value_is_refused_alike_everywhere(db, key, model, field, value):
    add_cards(card("jab"))
    import_content(json.dumps(CONTENT).encode())
    fault, column = field.fault(value), "key" if field.key == "id" else field.key

    with pytest.raises(Refused) as refusal:
        import_content(json.dumps({key: [CONTENT[key][0] | {field.key: value}]}).encode())
    assert Problem(fault, (key, 0, field.key)) in refusal.value.problems

    row = model.objects.get()
    setattr(row, column, value)
    with pytest.raises(ValidationError) as error:
        row.clean()
    assert error.value.message_dict == {column: [field_message(Problem(fault))]}

    [old] = kind_of(model).stored()
    new = Stored(model.document({**old.card.data, field.key: value}), pk=old.pk)
    with pytest.raises(Refused) as refusal:
        store.Plan(kind_of(model).name, [Edit(old, new)]).check()
    assert (fault, (column,)) in [(problem.message, problem.path) for problem in refusal.value.problems]
