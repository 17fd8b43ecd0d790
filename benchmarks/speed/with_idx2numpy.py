"""The idx2numpy package."""

import gzip

import idx2numpy

from .work import GZIPPED, RAW, Job


def read_raw() -> Job:
    path = str(RAW)
    return lambda: idx2numpy.convert_from_file(path)


def read_gzip() -> Job:
    def job() -> object:
        with gzip.open(GZIPPED) as file:
            return idx2numpy.convert_from_file(file)

    return job
