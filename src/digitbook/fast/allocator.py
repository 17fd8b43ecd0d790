"""Keep the memory allocator from slowing a loop down."""

import numpy as np


def reuse_freed_memory() -> None:
    """Have the allocator keep freed arrays' memory for the next batch.

    On Linux, malloc hands large freed blocks back to the system, and getting them
    again costs more than the arithmetic done in them. What counts as large follows
    the biggest block freed so far, up to 32 MiB, so we free one of nearly that size.
    """
    np.empty(31 * 2**20, np.uint8)
