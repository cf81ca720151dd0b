import pytest

from combat.starter import load_starter_content


@pytest.fixture
def content(starter_cards):
    """The starter cards, and the battle's starter enemies, deck and encounters."""
    assert load_starter_content("battle")


@pytest.fixture
def colleague(django_user_model):
    """Staff, with no permission."""
    return django_user_model.objects.create_user("colleague", is_staff=True)
