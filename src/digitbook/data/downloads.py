"""Fetch MNIST's look-alikes once, and keep them in the user's cache folder."""

import os
from pathlib import Path
from typing import NamedTuple

import pooch


class Source(NamedTuple):
    mirrors: tuple[str, ...]
    sha256: tuple[str, ...]  # of each of FILES


FILES = (
    "train-images-idx3-ubyte.gz",
    "train-labels-idx1-ubyte.gz",
    "t10k-images-idx3-ubyte.gz",
    "t10k-labels-idx1-ubyte.gz",
)
SOURCES = {
    # By Han Xiao, Kashif Rasul and Roland Vollgraf; MIT licence.
    "fashion-mnist": Source(
        (
            "https://storage.googleapis.com/tensorflow/tf-keras-datasets/",
            "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
        ),
        (
            "3aede38d61863908ad78613f6a32ed271626dd12800ba2636569512369268a84",
            "a04f17134ac03560a47e3764e11b92fc97de4d1bfaf8ba1a3aa29af54cc90845",
            "346e55b948d973a97e58d2351dde16a484bd415d4595297633bb08f03db6a073",
            "67da17c76eaffca5446c3361aaab5c3cd6d1c2608764d35dfb1850b086bf8dd5",
        ),
    ),
    # By the Center for Open Data in the Humanities; CC BY-SA 4.0.
    "kmnist": Source(
        ("http://codh.rois.ac.jp/kmnist/dataset/kmnist/",),
        (
            "51467d22d8cc72929e2a028a0428f2086b092bb31cfb79c69cc0a90ce135fde4",
            "e38f9ebcd0f3ebcdec7fc8eabdcdaef93bb0df8ea12bee65224341c8183d8e17",
            "edd7a857845ad6bb1d0ba43fe7e794d164fe2dce499a1694695a792adfac43c5",
            "20bb9a0ef54c7db3efc55a92eef5582c109615df22683c380526788f98e42a1c",
        ),
    ),
}


def download(name: str) -> Path:
    """The folder with a dataset's four files, after fetching any that it lacks."""
    folder = Path(os.environ.get("DIGITBOOK_DATA") or pooch.os_cache("digitbook"), name)
    mirrors, checksums = SOURCES[name]
    for file, checksum in zip(FILES, checksums):
        failures = []
        for mirror in mirrors:
            try:  # pooch keeps a download only once its checksum is right
                pooch.retrieve(mirror + file, checksum, file, folder, progressbar=True)
                break
            except (OSError, ValueError) as error:
                failures.append(f"  {mirror}{file}: {error}")
        else:
            raise ConnectionError(
                "\n".join([f"could not download {name}:", *failures])
                + f"\nIf you are offline, fetch {', '.join(FILES)} from {mirrors[-1]} "
                f"on another computer and put them in {folder}, or put them in any "
                "folder and pass that to load_dataset."
            )
    return folder
