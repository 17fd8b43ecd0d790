"""How each result is trained and scored. The appendix prints each docstring."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

import digitbook as db
from digitbook import Sequential, Split
from digitbook.arrays import Array
from digitbook.boltzmann.likelihood import base_biases, log_mean_exp
from digitbook.training.loop import Objective


class Score(NamedTuple):
    value: float
    standard_error: float


def percent_wrong(net: Sequential, held_out: Split) -> Score:
    error = 1 - db.accuracy(net, held_out)
    return Score(100 * error, 100 * math.sqrt(error * (1 - error) / len(held_out[1])))


def train_with_adam(
    objective: Objective,
    net: Sequential,
    train: Split,
    rng: Generator,
    *,
    epochs: int,
    peak: float,
    l2: float = 0,
) -> None:
    steps = db.count_steps(len(train.labels), epochs=epochs, batch_size=64)
    optimizer = db.Adam(net.params, db.warmup_linear_decay(peak, steps), l2=l2)
    db.train(objective, optimizer, train, steps=steps, batch_size=64, rng=rng)


def linear(train: Split, held_out: Split, rng: Generator) -> Score:
    """Softmax regression. SGD for 30 epochs, batch 100, rate 0.1 with cosine decay,
    momentum 0.9, L2 0.0001."""
    net = db.mlp([784, 10], rng=rng)
    db.fine_tune(net, train, rng=rng, epochs=30, lr=0.1, l2=1e-4)
    return percent_wrong(net, held_out)


def mlp(train: Split, held_out: Split, rng: Generator) -> Score:
    """784-300-100-10, ReLU, dropout 0.2. SGD for 40 epochs, batch 200, rate 0.2 with
    cosine decay, momentum 0.9, L2 0.00002."""
    net = db.mlp([784, 300, 100, 10], rng=rng, dropout=0.2)
    db.fine_tune(net, train, rng=rng, epochs=40, lr=0.2, batch_size=200, l2=2e-5)
    return percent_wrong(net, held_out)


def small_cnn(train: Split, held_out: Split, rng: Generator) -> Score:
    """The small CNN. Adam for 6 epochs, batch 64, warming up to 0.004 and then
    decaying, L2 0.0001."""
    net = db.small_cnn(rng=rng)
    objective = db.classification(net)
    train_with_adam(objective, net, train, rng, epochs=6, peak=4e-3, l2=1e-4)
    return percent_wrong(net, held_out)


def small_cnn_distorted(train: Split, held_out: Split, rng: Generator) -> Score:
    """The small CNN, with fresh affine distortions in every batch. Adam for 18 epochs,
    batch 64, warming up to 0.004 and then decaying, L2 0.00002."""
    net = db.small_cnn(rng=rng)
    objective = db.classification(net, augment=db.distort)
    train_with_adam(objective, net, train, rng, epochs=18, peak=4e-3, l2=2e-5)
    return percent_wrong(net, held_out)


def wide_cnn(train: Split, held_out: Split, rng: Generator) -> Score:
    """The wide CNN from a He start. Adam for 4 epochs, batch 64, warming up to 0.0015
    and then decaying."""
    net = db.wide_cnn(rng=rng, start=db.he_normal, bias=0)
    train_with_adam(db.classification(net), net, train, rng, epochs=4, peak=1.5e-3)
    return percent_wrong(net, held_out)


def dbn(train: Split, held_out: Split, rng: Generator) -> Score:
    """784-500-500-2000-10. Each RBM: CD-1 for 10 epochs, rate 0.05, momentum 0.9, L2
    0.0002. Then 30 epochs of SGD, rate 0.5 with cosine decay, momentum 0.9, and dropout
    0.2 on the pixels and 0.1 on each hidden layer. Batch 100 throughout."""
    sizes = [784, 500, 500, 2000]
    rbms = db.pretrain(sizes, train.images, rng=rng, lr=0.05, momentum=0.9, l2=2e-4)
    net = Sequential(db.Dropout(0.2), db.to_classifier(rbms, rng=rng, dropout=0.1))
    db.fine_tune(net, train, rng=rng, epochs=30, lr=0.5)
    return percent_wrong(net, held_out)


def rbm(train: Split, held_out: Split, rng: Generator) -> Score:
    """500 hidden units. PCD-1 for 70 epochs, batch 100, SGD warming up to 0.1 and then
    decaying. A pixel is 1 with probability equal to its brightness, drawn afresh for
    every training batch and once for the held-out images. AIS: 100 runs of 10,000
    temperatures, from the training set's pixel means."""
    model = db.RBM(784, 500, rng=rng)
    model.params[1][:] = base_biases(model, train.images)
    pcd = db.contrastive_divergence(model, persistent=True)

    def objective(batch: Sequence[Array], rng: Generator) -> tuple[float, list[Array]]:
        return pcd([db.bernoulli(batch[0], rng)], rng)

    steps = db.count_steps(len(train.labels), epochs=70, batch_size=100)
    optimizer = db.SGD(model.params, db.warmup_linear_decay(0.1, steps, warmup=0.01))
    db.train(objective, optimizer, train, steps=steps, batch_size=100, rng=rng)

    runs = db.ais_runs(model, rng=rng, data=train.images)
    resampled = [log_mean_exp(rng.choice(runs, len(runs))) for _ in range(1000)]
    v = db.bernoulli(held_out.images, np.random.default_rng(0))  # alike for all seeds
    log_p = -model.free_energy(v).astype(np.float64) - log_mean_exp(runs)
    return Score(
        float(log_p.mean()), math.sqrt(log_p.var() / len(v) + np.var(resampled))
    )
