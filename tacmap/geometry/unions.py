"""Unions of masks that change a little at a time."""

from collections.abc import Hashable, Sequence
from functools import reduce
from itertools import zip_longest
from operator import or_

from tacmap.cache import Cache
from tacmap.geometry.mask import ChunkIndex, Mask

_NOTHING = Mask()
_Union = tuple[Sequence[Mask], Mask]
_KNOWN: Cache[_Union] = Cache(96)
"""By the identities of the masks."""
_LATEST: Cache[_Union] = Cache(128)
"""By purpose."""


def kept_union(purpose: Hashable, masks: Sequence[Mask]) -> Mask:
    """Returns the union of some masks, which is patched from the last one that was made for the same purpose.

    A chunk that comes out the same stays the same object, and so does the whole, so comparing them is quick.
    """
    key = (*map(id, masks),)
    if not (known := _KNOWN.get(key)):
        known = _KNOWN.put(key, (masks, _patched(*(_LATEST.get(purpose) or ((), _NOTHING)), masks)))
    return _LATEST.put(purpose, known)[1]


def _patched(former: Sequence[Mask], union: Mask, masks: Sequence[Mask]) -> Mask:
    pairs = zip_longest(former, masks, fillvalue=_NOTHING)
    stale = set[ChunkIndex]().union(*(old.differences(new) for old, new in pairs if old is not new))
    parts: dict[ChunkIndex, list[int]] = {place: [] for place in stale}
    for mask in masks:
        for place in stale.intersection(mask.chunks):
            parts[place].append(mask.chunks[place])
    joined = ((place, reduce(or_, bits) if bits else 0) for place, bits in parts.items())
    changed = {place: bits for place, bits in joined if bits != union.chunks.get(place, 0)}
    return Mask({**union.chunks, **changed}) if changed else union
