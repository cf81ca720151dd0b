from django.apps import AppConfig


class CardsConfig(AppConfig):
    name = "cards"

    def ready(self) -> None:
        from . import signals
        from .store.releases import register
        from .store.releases.rulebook import RulebookAttachment

        signals.connect()
        register(RulebookAttachment())
