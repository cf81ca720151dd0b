from django.apps import AppConfig


class CombatConfig(AppConfig):
    name = "combat"

    def ready(self) -> None:
        from cards.store.releases import register

        from .releases.attachment import CombatAttachment

        register(CombatAttachment())
