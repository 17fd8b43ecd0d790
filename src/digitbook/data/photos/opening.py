"""From a picture file to an array of brightness."""

from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from ...arrays import Array

LONGEST_SIDE = 800  # ample for a result of 20 pixels, and quick to filter
ADVICE = "it must be a JPEG, PNG or the like; export a HEIC or PDF file as JPEG first"


def open_grey(path: str | PathLike[str] | BinaryIO) -> Array:
    """The picture, upright and shrunk, as float32 `(H, W)`: 0 is black and 1 white."""
    name = path if isinstance(path, str | PathLike) else "the file"
    with open_file(path) as file:
        try:
            picture = Image.open(file)
            scale = min(1, LONGEST_SIDE / max(picture.size))
            width, height = (max(1, int(scale * side)) for side in picture.size)
            picture.draft(None, (width, height))  # a JPEG can shrink as it is decoded
            grey = Image.fromarray(brightness(ImageOps.exif_transpose(picture)))
        except Exception as error:  # each of Pillow's decoders fails in its own way
            cause = ADVICE if isinstance(error, UnidentifiedImageError) else error
            raise ValueError(f"{name} cannot be read as a picture: {cause}") from error
    grey.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.BILINEAR)
    return np.array(grey)


def open_file(path: str | PathLike[str] | BinaryIO) -> BinaryIO | nullcontext[BinaryIO]:
    """A file for a `with` block, which closes it only if we opened it."""
    if isinstance(path, str | PathLike):
        return Path(path).expanduser().open("rb")
    return nullcontext(path)


def brightness(picture: Image.Image) -> Array:
    """Any kind of pixel as one number. Transparent parts contrast with the rest."""
    if picture.mode.startswith(("I", "F")):  # over 8 bits, which Pillow would clip
        deep = np.asarray(picture, np.float32)
        return deep / (deep.max() or 1)
    if not picture.has_transparency_data:
        return np.asarray(picture.convert("L"), np.float32) / 255
    both = np.asarray(picture.convert("RGBA").convert("LA"), np.float32) / 255
    grey, alpha = both[..., 0], both[..., 1]
    backing = float((alpha * grey).sum() <= alpha.sum() / 2)
    flattened: Array = alpha * grey + (1 - alpha) * backing
    return flattened
