"""Tiling with one pass of a Python loop per tile."""

import numpy as np

from .work import Job, read_input


def tile() -> Job:
    images = read_input("test")[0][..., 0]

    def job() -> object:
        picture = np.zeros((100 * 29 - 1, 100 * 29 - 1), np.uint8)
        for n, image in enumerate(images):
            scaled = image - image.min()
            scaled *= 1 / (scaled.max() + 1e-8)
            i, j = 29 * (n // 100), 29 * (n % 100)
            picture[i : i + 28, j : j + 28] = scaled * 255
        return picture

    return job
