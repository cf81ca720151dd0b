import pytest

from combat.models import Campaign
from combat.starter import load_starter_content


@pytest.fixture
def campaign(starter_cards):
    """The starter set's, with the rest of its content."""
    assert load_starter_content("battle", with_campaigns=True)
    return Campaign.find()
