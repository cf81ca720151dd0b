import pytest
from django.contrib.contenttypes.models import ContentType

from cards.models import Card


@pytest.fixture
def admin_client(admin_client):
    """Django looks a content type up once in a process, which would make query counts depend on the tests' order."""
    ContentType.objects.get_for_model(Card)
    return admin_client
