"""Turn a photograph, scan or drawing of one digit into an image like MNIST's."""

from os import PathLike
from typing import BinaryIO

from ..arrays import Array


def read_digit(path: str | PathLike[str] | BinaryIO) -> Array:
    """The digit in a picture, as float32 `(28, 28, 1)`: white ink on black.

    `path` may also be an open binary file. A blank page raises ValueError, and so
    does a file that is not a picture.
    """
    # Late, because these load SciPy and Pillow.
    from .photos.framing import centre_by_mass, fit_to_box, thicken
    from .photos.marks import pick_digit
    from .photos.opening import open_grey
    from .photos.paper import darkness
    from .photos.ruling import erase_ruling

    grey = open_grey(path)
    ink = erase_ruling(darkness(grey))
    strokes = thicken(pick_digit(ink))
    return centre_by_mass(fit_to_box(strokes))
