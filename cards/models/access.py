import base64
import hashlib
import secrets

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models


def needs_key() -> bool:
    return bool(settings.CARDSITE_API_ACCESS == "key")


class ApiKey(models.Model):
    name = models.CharField(max_length=100, help_text="Who uses it, such as “build server”.")
    #: Enough of the key to tell which one a build has.
    prefix = models.CharField("starts with", max_length=12, editable=False)
    # A plain SHA-256 is enough for 256 random bits, and lets a request find its key by index.
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("made", auto_now_add=True)
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)

    class Meta:
        verbose_name = "API key"
        default_permissions = ("view", "add", "change")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        """Refuses the name of another key in use, which also keeps a reload from making a second key."""
        if not self.revoked_at and ApiKey.objects.filter(name=self.name, revoked_at=None).exclude(pk=self.pk).exists():
            raise ValidationError({"name": "A key in use has this name. Revoke that one, or choose another name."})

    def generate(self, secret: bytes | None = None) -> str:
        """Returns a new key for this row, made of `secret` or of random bytes. Only its digest is kept."""
        key = f"cs_{base64.urlsafe_b64encode(secret or secrets.token_bytes(32)).decode().rstrip('=')}"
        self.prefix, self.digest = key[:9], _digest(key)
        return key

    @classmethod
    def accepts(cls, key: str) -> bool:
        return cls.objects.filter(digest=_digest(key), revoked_at=None).exists()


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()
