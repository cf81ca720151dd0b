from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from cards.admin.rulebook import trying
        from cards.store.releases import register

        from .releases.attachment import CombatAttachment
        from .tables.battle.trials import play_trial

        register(CombatAttachment())
        trying.register(play_trial)
