from django.db import models


class SetupStep(models.Model):
    """Something that `setup` has done, or was told not to do, and so never does again."""

    name = models.CharField(primary_key=True, max_length=200)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def claim(cls, name: str) -> bool:
        """True the first time only. Call it in the transaction that does the step."""
        _, created = cls.objects.get_or_create(name=name)
        return created
