"""Pictures, kept by the hash of their bytes so that states can name them cheaply."""

import base64
import hashlib
import io
import struct

from tacmap.scene import Scene
from tacmap.schema import InputError
from tacmap.text import t

MOST_PIXELS = 16_000
_SIGNATURES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpg", b"GIF8": "gif"}

Pictures = dict[str, bytes]


def picture_format(data: bytes) -> str | None:
    if data[:4] == b"RIFF" and data[8:12] == b"WEBP":
        return "webp"
    if data[:2] == b"BM" and data[15:18] == bytes(3):  # Text can start with these two letters too.
        return "bmp"
    return next((name for signature, name in _SIGNATURES.items() if data.startswith(signature)), None)


def pixel_size(data: bytes) -> tuple[int, int]:
    """Reads a picture's width and height from its header, after any turn that a camera noted. Raises InputError."""
    import imagesize  # It brings in urllib, which a start with no picture need not wait for.

    try:
        width, height = imagesize.get(io.BytesIO(data)) if picture_format(data) else (0, 0)
    except (ValueError, struct.error):
        width = height = 0
    if min(width, height) <= 0:
        raise InputError(t("picture.unreadable", "it is not a PNG, JPEG, WebP, GIF or BMP picture"))
    if max(width, height) > MOST_PIXELS:
        raise InputError(
            t(
                "picture.too_big",
                "the picture is {w} by {h} pixels; the limit is {most} a side",
                w=width,
                h=height,
                most=MOST_PIXELS,
            )
        )
    return int(width), int(height)


def from_base64(text: str) -> bytes:
    """Decodes base64 text or a `data:` address. Empty if the text is not base64."""
    try:
        return base64.b64decode(text.rpartition(",")[2] + "==")
    except ValueError:
        return b""


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def keep(pictures: Pictures, data: bytes) -> str:
    """Adds a picture to the store and returns its hash."""
    digest = digest_of(data)
    pictures[digest] = data
    return digest


def pictures_used(scene: Scene) -> list[str]:
    hashes = {token.portrait for token in scene.tokens} | {scene.picture.hash if scene.picture else ""}
    hashes |= {level.picture.hash for level in scene.map.levels if level.picture}
    return sorted(hashes - {""})
