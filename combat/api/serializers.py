"""What the session routes take and give."""

from typing import Any

from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from cards.library import limits
from cards.library.problems import printable
from cards.library.shapes import to_json
from cards.library.values import suggest
from cards.models.rows import RULESET_CHOICES
from combat.engine.streams import MAX_SEED
from combat.models import CombatSession


def _optional_id(help_text: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=limits.NAME, help_text=help_text)


class StartSerializer(serializers.Serializer[Any]):
    ruleset = serializers.ChoiceField(RULESET_CHOICES, required=False, help_text="Default: the encounter's, or battle.")
    encounter = _optional_id("An encounter's id. Default: the ruleset's first.")
    seed = serializers.IntegerField(required=False, allow_null=True, min_value=0, max_value=MAX_SEED)
    opponent = _optional_id("In a game for two: a bot's name, or `person`.")
    names = serializers.ListField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="In a game for two: the people's."
    )
    card = _optional_id("The id of a card to have in the opening hand.")
    upgraded = serializers.BooleanField(default=False, help_text="Play that card's upgrade.")

    def to_internal_value(self, data: Any) -> Any:
        # A misspelled key would otherwise start some other fight without a word.
        if isinstance(data, dict) and (unknown := data.keys() - {*self.fields, "csrfmiddlewaretoken"}):
            hints = {printable(key): [f"Unknown key. {suggest(key[:60], tuple(self.fields))}"] for key in unknown}
            raise serializers.ValidationError(hints)
        return super().to_internal_value(data)


class StartSchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = StartSerializer

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        return {**super().map_serializer(auto_schema, direction), "additionalProperties": False}


@extend_schema_field({"type": "array", "minItems": 1, "prefixItems": [{"type": "string"}], "items": {}})
class ActionField(serializers.JSONField):
    """The engine checks it, and so can say what an action looks like."""


class VersionSerializer(serializers.Serializer[Any]):
    version = serializers.IntegerField(help_text="The session's version as you last saw it.")


class ActionSerializer(VersionSerializer):
    action = ActionField(help_text='One of the request\'s answers, such as `["play", "strike", 0]`.')


class RefusalSerializer(serializers.Serializer[Any]):
    code = serializers.CharField()
    detail = serializers.CharField()


class SessionSummarySerializer(serializers.ModelSerializer[CombatSession]):
    seed = serializers.IntegerField(
        source="shown_seed", allow_null=True, read_only=True, help_text="Null while a game for two is under way."
    )
    result = serializers.SerializerMethodField()

    class Meta:
        model = CombatSession
        fields: tuple[str, ...] = (
            "id",
            "ruleset",
            "title",
            "notice",
            "seed",
            "seats",
            "version",
            "result",
            "updated_at",
        )

    def get_result(self, session: CombatSession) -> str | None:
        return session.result or None


class PendingSerializer(serializers.Serializer[Any]):
    seat = serializers.IntegerField()
    kind = serializers.CharField()
    answers = serializers.ListField(child=serializers.JSONField())


class EventSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField()
    text = serializers.CharField()
    data = serializers.DictField()  # type: ignore[assignment]


class SceneSerializer(serializers.Serializer[Any]):
    seat = serializers.IntegerField(help_text="Whose side of the table this is.")
    request = PendingSerializer(allow_null=True, help_text="Null unless this seat is being asked.")
    view = serializers.DictField()
    cards = serializers.SerializerMethodField(help_text="The fight's copy of the cards that this seat knows of.")
    log = EventSerializer(many=True)

    def get_cards(self, scene: Any) -> dict[str, Any]:
        return {key: to_json(card) for key, card in sorted(scene.cards.items())}


class SessionSerializer(SessionSummarySerializer, SceneSerializer):
    """Describes the two together, for the schema."""

    replay_warning = serializers.CharField(
        allow_null=True, help_text="Null, unless the rules have changed so that this is not the fight that was saved."
    )

    class Meta(SessionSummarySerializer.Meta):
        fields = (*SessionSummarySerializer.Meta.fields, "seat", "request", "view", "cards", "log", "replay_warning")
