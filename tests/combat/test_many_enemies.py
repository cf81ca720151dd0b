"""SQLite refuses an expression that is a thousand deep, which is what prefetching that many enemies builds."""

import pytest

from combat.models import Deck, Encounter, EncounterEnemy, Enemy


@pytest.mark.parametrize("url", ["/play/new/", "/admin/combat/encounter/?all="])
def test_a_page_lists_a_thousand_enemies(content, admin_client, url):
    deck = Deck.objects.get()
    Enemy.objects.bulk_create(Enemy(key=f"e{n}", name=f"Enemy {n}", health=1) for n in range(995))
    Encounter.objects.all().delete()
    Encounter.objects.bulk_create(Encounter(key=f"f{n}", name=f"Fight {n}", deck=deck) for n in range(200))
    encounters = list(Encounter.objects.all())
    EncounterEnemy.objects.bulk_create(
        EncounterEnemy(encounter=encounters[n // 5], enemy=enemy) for n, enemy in enumerate(Enemy.objects.all())
    )
    assert "Enemy 994" in admin_client.get(url).text
