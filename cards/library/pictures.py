"""Turns a picture into one that the game shows as a browser does.

libGDX ignores a photo's orientation, takes greyscale for a mask, and cannot load a PNG that lacks its end, or a JPEG
that is not 8-bit and Huffman-coded.
"""

import io
import struct

from PIL import ExifTags, Image

PNG, JPEG = "image/png", "image/jpeg"
_JPEG_QUALITY = 95
_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PNG_CRITICAL_CHUNKS = (b"IHDR", b"PLTE", b"IDAT")
#: The markers that start a JPEG's frame: baseline, extended and progressive, and then those that libGDX lacks.
_HUFFMAN_FRAMES = (0xC0, 0xC1, 0xC2)
_OTHER_FRAMES = (0xC3, 0xC5, 0xC6, 0xC7, 0xC9, 0xCA, 0xCB, 0xCD, 0xCE, 0xCF)
#: What makes a picture upright, by its EXIF orientation.
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def for_game(content: bytes, content_type: str) -> bytes:
    """An upright picture in colour, of this type: the same bytes if they already are one.

    Raises OSError, SyntaxError or ValueError, as Pillow does, if they are no PNG or JPEG.
    """
    with Image.open(io.BytesIO(content), formats=("PNG", "JPEG")) as image:
        turn = _turn(image)
        loads = _is_whole_png(content) if content_type == PNG else is_common_jpeg(content)
        if loads and turn is None and image.mode in ("RGB", "RGBA", "P"):  # A palette loads as RGB or RGBA.
            return content
        image.load()
        # The profile of a greyscale or CMYK picture does not describe RGB.
        profile = image.info.get("icc_profile") if image.mode in ("RGB", "RGBA", "P") else None
        coloured = _in_colour(image)
    upright = coloured if turn is None else coloured.transpose(turn)
    out = io.BytesIO()
    if content_type == PNG:
        upright.save(out, "PNG", icc_profile=profile)
    else:
        _on_white(upright).save(out, "JPEG", quality=_JPEG_QUALITY, subsampling=0, icc_profile=profile)
    return out.getvalue()


def is_common_jpeg(content: bytes) -> bool:
    """Whether this is a JPEG of the kind that libGDX and browsers read."""
    if not content.startswith(b"\xff\xd8"):
        return False
    at = 2
    while at + 4 < len(content) and content[at] == 0xFF:
        marker, length, precision = struct.unpack_from(">BHB", content, at + 1)
        if marker in _HUFFMAN_FRAMES or marker in _OTHER_FRAMES:
            return marker in _HUFFMAN_FRAMES and precision == 8
        at += 1 if marker == 0xFF else 2 + length  # A marker may be padded with more 0xFF.
    return False


def _is_whole_png(content: bytes) -> bool:
    if not content.startswith(_PNG_SIGNATURE):
        return False
    at = len(_PNG_SIGNATURE)
    while at + 12 <= len(content):
        length, name = struct.unpack_from(">I4s", content, at)
        if name[:1].isupper() and name not in _PNG_CRITICAL_CHUNKS:
            return bool(name == b"IEND")
        at += 12 + length
    return False


def _turn(image: Image.Image) -> Image.Transpose | None:
    """What makes the picture upright, by its EXIF alone as in a browser, or None.

    Pillow's `exif_transpose` also obeys XMP, and fails on damaged tags.
    """
    exif = Image.Exif()
    try:
        exif.load(image.info.get("exif", b""))
        return _TURNS.get(exif.get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, struct.error):
        return None


def _in_colour(image: Image.Image) -> Image.Image:
    """The picture as RGB, or RGBA if it has transparency, without its metadata."""
    if image.mode.startswith("I"):  # Pillow would clip 16-bit greys at 255, which leaves nearly all of them white.
        deep, clear = image.convert("I"), image.info.get("transparency")
        coloured = deep.point([level >> 8 for level in range(1 << 16)], "L")
        coloured.info = {}
        coloured = coloured.convert("RGB")
        if clear is not None:
            coloured.putalpha(deep.point([0 if level == clear else 255 for level in range(1 << 16)], "L"))
    else:
        coloured = image.convert("RGBA" if image.has_transparency_data else "RGB")
    coloured.info = {}
    return coloured


def _on_white(image: Image.Image) -> Image.Image:
    """The picture on a white ground: a JPEG has no transparency, and the colours beneath it are often noise."""
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
