import hashlib
import io
import warnings
from typing import Self

from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import models
from PIL import Image

from cards.library import pictures

MAX_BYTES = 5 * 1024 * 1024
MAX_SIDE = 4096
_UNREADABLE = (OSError, SyntaxError, ValueError)
_NO_PICTURE = "This is not a whole PNG or JPEG picture."


class Artwork(models.Model):
    """An uploaded picture. It is named by its content and never removed, since history and releases refer to it."""

    sha256 = models.CharField(primary_key=True, max_length=64)
    content_type = models.CharField(max_length=20)
    content = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.sha256[:8]

    def keep(self) -> None:
        """Saves it, unless the same picture is there already."""
        Artwork.objects.bulk_create([self], ignore_conflicts=True)

    def for_game(self, content_type: str) -> str:
        """The SHA-256 of this picture as the game needs it in a file of that type: its own, or a saved copy's."""
        # A large picture takes seconds to convert, and a release does it for its preview and again under the lock.
        key = f"artwork:{self.sha256}:{content_type}"
        if (known := cache.get(key)) and Artwork.objects.filter(pk=known).exists():
            return str(known)
        try:
            content = pictures.for_game(bytes(self.content), content_type)
        except _UNREADABLE as error:
            raise ValidationError(_NO_PICTURE) from error
        sha256 = hashlib.sha256(content).hexdigest()
        if sha256 != self.sha256:
            Artwork(sha256, content_type, content).keep()
            cache.set(key, sha256, timeout=None)
        return sha256

    @classmethod
    def from_upload(cls, upload: UploadedFile) -> Self:
        """As `from_bytes`, reading no more of the file than it takes to tell that it is too large."""
        return cls.from_bytes(upload.read(MAX_BYTES + 1))

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        """An unsaved row for a real PNG or JPEG. Raises ValidationError for anything else."""
        if len(content) > MAX_BYTES:
            raise ValidationError(f"The picture is larger than the limit of {MAX_BYTES >> 20} MB.")
        too_large = ValidationError(f"The picture is larger than the limit of {MAX_SIDE} × {MAX_SIDE} pixels.")
        try:
            with (
                warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning),
                Image.open(io.BytesIO(content), formats=("PNG", "JPEG")) as image,
            ):
                if max(image.size) > MAX_SIDE:
                    raise too_large
                image.load()
        except Image.DecompressionBombError:
            raise too_large from None
        except _UNREADABLE as error:
            raise ValidationError(_NO_PICTURE) from error
        content_type = pictures.PNG if image.format == "PNG" else pictures.JPEG
        return cls(hashlib.sha256(content).hexdigest(), content_type, content)
