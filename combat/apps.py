from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from cards.admin.rulebook import trying
        from cards.store import searching
        from cards.store.importing import FRESH_STARTS
        from cards.store.releases import register

        from .content.new_game import plan_fresh_start
        from .content.search_keys import deck_keys, public_deck_keys
        from .releases.attachment import CombatAttachment
        from .reports.search_keys import lab_keys
        from .tables.battle.trials import play_trial

        register(CombatAttachment())
        FRESH_STARTS.append(plan_fresh_start)
        trying.register(play_trial)
        searching.register(deck_keys, public=public_deck_keys)
        searching.register(lab_keys)
