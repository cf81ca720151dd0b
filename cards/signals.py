"""Notices every ORM write to content: it renews the token, and tells the open change, if there is one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db.models import Model, QuerySet, signals

from .models import KINDS, Library, kind_of
from .models.rows import post_bulk_create, pre_bulk_write
from .models.rulebook import LibraryRulebook
from .models.writes import Write
from .store.writing import open_writer


def connect() -> None:
    for kind in KINDS.values():
        for model in (kind.model, *kind.parts):
            signals.pre_save.connect(row_will_change, model)
            signals.pre_delete.connect(row_will_change, model)
            pre_bulk_write.connect(rows_will_change, model)
        signals.post_save.connect(card_was_saved, kind.model)
        post_bulk_create.connect(rows_were_inserted, kind.model)
    for library in (Library, LibraryRulebook):
        signals.pre_save.connect(rules_will_change, library)
        pre_bulk_write.connect(rules_will_change, library)
        signals.post_save.connect(library_was_saved, library)


def row_will_change(sender: type[Model], instance: Model, signal: object = None, **_: Any) -> None:
    if signal is signals.pre_delete:
        _will_change(sender, lambda: [getattr(instance, _owner_column(sender))])
    else:
        _will_change(sender, lambda: _owners(sender, [instance]))


def rows_will_change(
    sender: type[Model],
    rows: QuerySet[Any] | None,
    values: Mapping[str, Any] | None = None,
    instances: Sequence[Model] = (),
    **_: Any,
) -> None:
    if rows is None:
        _will_change(sender, lambda: [*_owners(sender, instances), *_holders_of_ids(sender, instances)])
    else:
        _will_change(sender, lambda: _owners_around_update(rows, values or {}))


def card_was_saved(sender: type[Model], instance: Model, created: bool, **_: Any) -> None:
    if created:
        _were_inserted(sender, lambda: [instance.pk])


def rows_were_inserted(sender: type[Model], instances: Sequence[Model], **_: Any) -> None:
    # With `ignore_conflicts` the instances are not told their primary keys.
    _were_inserted(sender, lambda: [*(row.pk for row in instances), *_holders_of_ids(sender, instances)])


def rules_will_change(values: Mapping[str, Any] | None = None, instance: Model | None = None, **_: Any) -> None:
    """For a write to the library's own row, which has the format and the rulebook beside the token."""
    writer = open_writer.get()
    may_change_rules = instance is not None or not {"format", "own_rules"}.isdisjoint(values or ())
    if not may_change_rules or (writer and writer.applying):
        return
    if not instance:  # A save would write its old token back, so `library_was_saved` renews that.
        Library.renew_token()
    if writer:
        writer.watch_rules()


def library_was_saved(**_: Any) -> None:
    Library.renew_token()


def _will_change(sender: type[Model], find_owners: Callable[[], Iterable[int | None]]) -> None:
    writer = open_writer.get()
    if writer and writer.applying:
        return
    token = Library.replace_token()  # First, so that the owners are found under the lock.
    kind, owners = kind_of(sender), {int(pk) for pk in find_owners() if pk}
    Write.log(token, {kind.name: owners})
    if writer:
        writer.watch(kind.model, owners)


def _were_inserted(sender: type[Model], find_items: Callable[[], Iterable[int | None]]) -> None:
    writer = open_writer.get()
    if writer and writer.applying:
        return
    pks = {int(pk) for pk in find_items() if pk}
    Library.renew_token({kind_of(sender).name: pks})
    if writer:
        for pk in sorted(pks):
            writer.watch_new(sender, pk)


def _owner_column(model: type[Model]) -> str:
    """The column with the primary key of the item that a row is, or is a part of."""
    return kind_of(model).parts.get(model, "id")


def _owners(model: Any, instances: Sequence[Model]) -> Iterator[int | None]:
    """The items that these rows are about to belong to, and those that they are taken from."""
    column = _owner_column(model)
    if column == "id":
        yield from (row.pk for row in instances)
        return
    link = model._meta.get_field(column)
    for row in instances:
        # An owner that was saved after it was assigned has not given its key to the row yet.
        yield getattr(row, column) or getattr(link.get_cached_value(row, None), "pk", None)
    if saved := [row.pk for row in instances if row.pk]:
        yield from model.objects.among(saved).values_list(column, flat=True)


def _holders_of_ids(model: type[Model], instances: Sequence[Model]) -> list[int]:
    """The items that have the ids of these rows, which an upsert writes over."""
    kind = kind_of(model)
    if model is not kind.model or not kind.id_column:
        return []
    ids = [getattr(row, kind.id_column) for row in instances]
    return [row.pk for row in kind.rows().only(kind.id_column).in_bulk(ids, field_name=kind.id_column).values()]


def _owners_around_update(rows: QuerySet[Any], values: Mapping[str, Any]) -> Iterator[int | None]:
    """The items that these rows belong to, and those that the update moves them to."""
    column = _owner_column(rows.model)
    yield from rows.values_list(column, flat=True)
    for name in values.keys() & {column, column.removesuffix("_id")}:
        owner = values[name]
        if hasattr(owner, "resolve_expression"):
            yield from rows.annotate(new_owner=owner).values_list("new_owner", flat=True)
        else:
            yield getattr(owner, "pk", owner)
