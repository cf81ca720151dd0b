import hashlib
import io
import warnings
from typing import Self

from django.core.exceptions import ValidationError
from django.db import models
from PIL import Image

MAX_BYTES = 5 * 1024 * 1024
MAX_SIDE = 4096


class Artwork(models.Model):
    """An uploaded picture. It is named by its content and never removed, since history and releases refer to it."""

    sha256 = models.CharField(primary_key=True, max_length=64)
    content_type = models.CharField(max_length=20)
    content = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.sha256[:8]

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
        except (OSError, SyntaxError, ValueError) as error:
            raise ValidationError("This is not a whole PNG or JPEG picture.") from error
        return cls(hashlib.sha256(content).hexdigest(), "image/png" if image.format == "PNG" else "image/jpeg", content)
