"""Save a model's parameters, and load them into a model of the same architecture.

The file is an `.npz` of plain arrays, so opening one cannot run code. It holds
`format_version`, `architecture` (a line of text per layer) and `param_0`, `param_1`...
"""

from collections.abc import Sequence
from itertools import zip_longest
from os import PathLike
from pathlib import Path

import numpy as np

from ..arrays import Array, Model
from ..files import replacing
from .convolution import Conv2D
from .layers import Dropout, Sequential
from .pooling import MaxPool2D

FORMAT_VERSION = 1


def save_weights(path: str | PathLike[str], model: Model | Sequence[Model]) -> None:
    """Save a network, a layer, an RBM or a list of RBMs, whole or not at all."""
    layers = layers_of(model)
    params = [param for layer in layers for param in layer.params]
    if not all(np.isfinite(param).all() for param in params):
        raise ValueError(f"{path} was not written: the weights contain NaN or infinity")
    with replacing(path) as file:
        np.savez(
            file,
            allow_pickle=False,
            format_version=FORMAT_VERSION,
            architecture=np.array([describe(layer) for layer in layers], str),
            **{f"param_{i}": param for i, param in enumerate(params)},
        )


def load_weights(path: str | PathLike[str], model: Model | Sequence[Model]) -> None:
    """Copy saved parameters into `model`. After an error, the model is unchanged."""
    architecture, saved = read_weights(Path(path))
    layers = layers_of(model)
    ours = [describe(layer) for layer in layers]
    for in_file, in_model in zip_longest(architecture, ours, fillvalue="nothing"):
        if in_file != in_model:
            raise ValueError(
                f"{path} is for a different architecture: where it has {in_file}, "
                f"the model has {in_model}"
            )
    params = [param for layer in layers for param in layer.params]
    if [array.shape for array in saved] != [param.shape for param in params]:
        raise ValueError(f"{path} is damaged: its arrays do not fit its architecture")
    for array, param in zip(saved, params):
        if not np.can_cast(array.dtype, param.dtype):
            raise ValueError(
                f"{path} holds {array.dtype} weights, but the model's are "
                f"{param.dtype}; for float64, load into as_float64(model)"
            )
    for array, param in zip(saved, params):
        param[...] = array  # in place, so an optimiser that holds them still works


def read_weights(path: Path) -> tuple[list[str], list[Array]]:
    """The architecture and the parameters in a file."""
    with path.open("rb") as file:
        try:
            arrays = dict(np.lib.npyio.NpzFile(file, allow_pickle=False))
            version = int(arrays.pop("format_version"))
            if version == FORMAT_VERSION:
                architecture = [str(line) for line in arrays.pop("architecture")]
                saved = [np.asarray(arrays[f"param_{i}"]) for i in range(len(arrays))]
                return architecture, saved
        except Exception as error:  # a broken archive fails in a dozen different ways
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise ValueError(
                f"{path} is damaged, or was not written by save_weights: {cause}"
            ) from error
    raise ValueError(
        f"{path} is in format {version}, and this digitbook reads format "
        f"{FORMAT_VERSION}; upgrade digitbook"
    )


def layers_of(model: Model | Sequence[Model]) -> list[Model]:
    """The layers in order, without Dropout, which plays no part in a prediction."""
    parts = model.layers if isinstance(model, Sequential) else model
    if isinstance(parts, Sequence) and not isinstance(parts, str):
        return [layer for part in parts for layer in layers_of(part)]
    if not hasattr(parts, "params"):
        raise TypeError(f"expected a model with `params`, not {type(parts).__name__}")
    return [] if isinstance(parts, Dropout) else [parts]


def describe(layer: Model) -> str:
    """What must match for weights to mean the same. Saved files hold this text."""
    details = ["×".join(map(str, param.shape)) for param in layer.params]
    if isinstance(layer, Conv2D):
        details += [f"stride {layer.stride}", f"padding {layer.padding}"]
    if isinstance(layer, MaxPool2D):
        details += [f"size {layer.size}", f"stride {layer.stride}"]
    return f"{type(layer).__name__}({', '.join(details)})"
