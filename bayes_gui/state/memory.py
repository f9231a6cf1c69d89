"""Giving memory back, at a pause in the work. GUI thread only."""

import ctypes
import gc
import sys


def release_memory() -> None:
    gc.collect()
    # glibc keeps what each thread has freed, so an hour of changing scenes would add up.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
