import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGE = 2**20


def give_back_large_blocks() -> None:
    """Make glibc return large freed blocks. By default each thread keeps up to 32 MB after a large upload."""
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(M_MMAP_THRESHOLD, LARGE)
        libc.mallopt(M_TRIM_THRESHOLD, 2 * LARGE)
        libc.mallopt(M_ARENA_MAX, 1)  # one arena: under the GIL, threads gain nothing from their own
