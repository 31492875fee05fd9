import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGE = 2**20


def give_back_large_blocks() -> None:
    """Left alone, glibc keeps freed blocks of up to 32 MB for each thread, so every thread grows by a large upload."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, LARGE)
        libc.mallopt(M_TRIM_THRESHOLD, 2 * LARGE)
        libc.mallopt(M_ARENA_MAX, 1)  # one thread runs at a time, so they may as well share what is free
