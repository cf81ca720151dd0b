"""What the latest writes touched, so that each process can bring its prepared data up to date."""

from collections.abc import Collection, Mapping
from uuid import UUID

from django.db import models

#: With more changed items than this, it is about as quick to read them all.
MOST_CHANGES = 200
_KEPT = 1000


class _NoRows(models.Manager["Write"]):
    def get_queryset(self) -> models.QuerySet["Write"]:
        return super().get_queryset().none()


class Write(models.Model):
    """One row for each of the library's tokens. They are added under its lock, so their order is that of commits."""

    token = models.UUIDField(unique=True)
    #: The primary keys written, by kind. Null, for one kind or as a whole, stands for anything.
    touched = models.JSONField(null=True)

    #: What `dumpdata` reads. The log is no content, and loading one would overwrite the log of the load itself.
    objects = _NoRows()
    logged = models.Manager["Write"]()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.token)

    @classmethod
    def log(cls, token: UUID, touched: Mapping[str, Collection[int]] | None) -> None:
        listed = None
        if touched is not None:
            listed = {kind: sorted(pks) if len(pks) <= MOST_CHANGES else None for kind, pks in touched.items()}
        write = cls.logged.create(token=token, touched=listed)
        if write.pk % _KEPT == 0:
            cls.logged.filter(pk__lte=write.pk - _KEPT).delete()

    @classmethod
    def touched_since(cls, token: UUID, kind: str) -> set[int] | None:
        """The primary keys of this kind that were written after that token's write, or None if any may have been."""
        then = cls.logged.filter(token=token).values("pk")
        since = cls.logged.filter(pk__gte=models.Subquery(then)).order_by("pk")
        writes = list(since.values_list("touched", flat=True))
        if not writes:  # The token is too old, or its write was rolled back or lost in a restore.
            return None
        pks: set[int] = set()
        for touched in writes[1:]:
            listed = None if touched is None else touched.get(kind, ())
            if listed is None:
                return None
            pks.update(listed)
        return pks if len(pks) <= MOST_CHANGES else None
