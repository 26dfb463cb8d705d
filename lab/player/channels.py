"""Numbers and words, step by step, packed small. `web/channels.js` reads them."""

import base64
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lab.stage.marks import ByStep

Json = dict[str, Any]


def channel(value: object, only: int | None) -> Json:
    """The distinct frames of a value, and which of them each step shows."""
    moving = value if isinstance(value, ByStep) else ByStep([value])
    frames = np.asarray(moving.values)
    frames = frames.reshape(len(frames), -1)
    at = np.arange(len(frames)) if moving.at is None else np.asarray(moving.at)
    if only is not None and len(at) > 1:
        at = at[:1] if moving.hovered else at[only : only + 1]
    places: dict[bytes, int] = {}
    first = np.array([places.setdefault(frame.tobytes(), n) for n, frame in enumerate(frames)])
    kept, at = np.unique(first[at], return_inverse=True)
    encoded: Json = {"size": frames.shape[1], "smooth": moving.smooth}
    if len(at) > 1:
        encoded["at"] = at.tolist()
    if moving.hovered:
        encoded["hovered"] = True
    if moving.live is not None:
        encoded |= {"live": np.ravel(moving.live).tolist(), "bend": moving.bend}
    if frames.dtype.kind == "U":
        words, codes = np.unique(frames[kept], return_inverse=True)
        return encoded | {"words": words.tolist()} | _packed(codes)
    return encoded | _packed(frames[kept])


def _packed(values: NDArray[Any]) -> Json:
    """Base64 in the smallest type that a screen cannot tell from the original."""
    finite = values[np.isfinite(values)].astype(float)
    low, high = (finite.min(), finite.max()) if finite.size else (0.0, 0.0)
    size = max(-low, high)
    if values.dtype.kind in "biu" and low >= 0 and high < 2**16:
        kind = "u1" if high < 2**8 else "u2"
    else:
        kind = "f4" if 1e-20 < size < 1e20 and high - low > size * 1e-3 else "f8"
    return {"type": kind, "data": base64.b64encode(values.astype(f"<{kind}").tobytes()).decode()}
