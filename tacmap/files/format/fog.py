"""Fog in a saved file: the chunks that hold anything, each as deflated bits in base 64."""

import base64
import zlib
from typing import Annotated

from tacmap.geometry.mask import CHUNK_BYTES, Mask
from tacmap.play.state.limits import FARTHEST_FOG_CHUNK, MOST_FOG_CHUNKS
from tacmap.schema import Field, InputError, Record
from tacmap.text import t


class Chunk(Record, frozen=True):
    at: Annotated[tuple[int, int], Field(low=-FARTHEST_FOG_CHUNK, high=FARTHEST_FOG_CHUNK)]
    bits: Annotated[str, Field(longest=2 * CHUNK_BYTES)]


Chunks = Annotated[tuple[Chunk, ...], Field(longest=MOST_FOG_CHUNKS)]


def chunks_of(mask: Mask) -> tuple[Chunk, ...]:
    return tuple(
        Chunk(at, base64.b64encode(zlib.compress(bits.to_bytes(CHUNK_BYTES))).decode())
        for at, bits in sorted(mask.chunks.items())
    )


def mask_of(chunks: tuple[Chunk, ...]) -> Mask:
    """Reads saved chunks back into a mask. Raises InputError."""
    return Mask({chunk.at: _bits(chunk) for chunk in chunks})


def _bits(chunk: Chunk) -> int:
    try:
        data = zlib.decompressobj().decompress(base64.b64decode(chunk.bits, validate=True), CHUNK_BYTES + 1)
    except (ValueError, zlib.error):
        data = b""
    if len(data) != CHUNK_BYTES:
        raise InputError(t("file.bad_fog", "the saved fog is damaged"))
    return int.from_bytes(data)
