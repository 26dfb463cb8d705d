"""Keep the allocator from slowing a fit down."""

import ctypes
import sys
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
LARGE = 30_000_000  # bytes; glibc's own thresholds rise about this far once it frees such a block


@cache
def reuse_freed_arrays() -> None:
    """Growing a tree makes and drops arrays of a few megabytes at every level.

    Left alone, glibc hands each back to the system, and must then fault in every page of the next.
    """
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(M_MMAP_THRESHOLD, LARGE)
        libc.mallopt(M_TRIM_THRESHOLD, 2 * LARGE)
