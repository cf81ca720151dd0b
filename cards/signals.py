"""Notices every ORM write to the library: it renews the token, and tells the open change, if there is one."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Model, QuerySet, signals

from .models import MODELS, BaseCard, Card, Effect, Library, UpgradeEffect
from .models.rows import pre_bulk_write
from .store.writing import open_writer


def connect() -> None:
    rows: list[type[Model]] = [*MODELS.values(), Effect, UpgradeEffect]
    for model in rows:
        signals.pre_save.connect(row_will_change, model)
        signals.pre_delete.connect(row_will_change, model)
        pre_bulk_write.connect(rows_will_change, model)
    for model in MODELS.values():
        signals.post_save.connect(card_was_saved, model)
    signals.post_save.connect(library_was_saved, Library)


def row_will_change(sender: type[Model], instance: BaseCard | Effect, **_: Any) -> None:
    pk = instance.card_id if isinstance(instance, Effect) else instance.pk
    _will_change(sender, [pk] if pk else [])


def rows_will_change(sender: type[Model], rows: QuerySet[Any] | None, **_: Any) -> None:
    column = "card_id" if issubclass(sender, Effect) else "pk"
    _will_change(sender, [] if rows is None else rows.values_list(column, flat=True))


def card_was_saved(sender: type[BaseCard], instance: BaseCard, created: bool, **_: Any) -> None:
    if created and (writer := open_writer.get()):
        writer.watch_new(sender, instance.pk)


def library_was_saved(**_: Any) -> None:
    Library.renew_token()


def _will_change(sender: type[Model], pks: Iterable[int]) -> None:
    writer = open_writer.get()
    if writer and writer.applying:
        return
    Library.renew_token()
    if writer:
        writer.watch(sender if issubclass(sender, BaseCard) else Card, pks)
