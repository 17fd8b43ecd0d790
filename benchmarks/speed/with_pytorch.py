"""PyTorch at its best ordinary settings: channels-last, fused optimisers, no loader."""

import time
from functools import partial
from itertools import count

import torch
from torch import nn
from torch.optim import SGD, Adadelta, Adam

from book import pytorch_networks as networks

from .work import EXAMPLES, GOAL, MAX_EPOCHS, MLP_SIZES, Job, read_input

x, t, x_test, t_test = map(torch.from_numpy, read_input("train") + read_input("test"))
x, x_test = x.movedim(3, 1), x_test.movedim(3, 1)


def channels_last(net: nn.Module) -> nn.Module:
    return net.to(memory_format=torch.channels_last)


def mlp_steps() -> Job:
    net, n = networks.mlp(MLP_SIZES), EXAMPLES["mlp"]
    optimizer = SGD(net.parameters(), 0.1, 0.9, fused=True)
    return partial(networks.train_epoch, net, optimizer, x[:n], t[:n], 200)


def rbm_steps() -> Job:
    rbm, v = networks.RBM(784, 400), x[: EXAMPLES["rbm"]].flatten(1)

    @torch.inference_mode()
    def job() -> None:
        for chosen in torch.randperm(len(v)).split(100):
            rbm.step(v[chosen], 0.05)

    return job


def small_cnn_steps() -> Job:
    net, n = channels_last(networks.small_cnn()), EXAMPLES["small_cnn"]
    optimizer = Adam(net.parameters(), 1e-3, fused=True)
    return partial(networks.train_epoch, net, optimizer, x[:n], t[:n], 64)


def wide_cnn_steps() -> Job:
    net, n = channels_last(networks.wide_cnn()), EXAMPLES["wide_cnn"]
    optimizer = Adam(net.parameters(), 1e-4, fused=True)
    return partial(networks.train_epoch, net, optimizer, x[:n], t[:n], 50)


def mlp_predict() -> Job:
    return partial(networks.predict, networks.mlp(MLP_SIZES), x_test, 1000)


def small_cnn_predict() -> Job:
    return partial(networks.predict, channels_last(networks.small_cnn()), x_test, 128)


def wide_cnn_predict() -> Job:
    return partial(
        networks.predict, channels_last(networks.wide_cnn()), x_test[:2000], 128
    )


def time_to_goal() -> Job:
    """The network and recipe of mnist/main.py in the pytorch/examples repository."""
    seeds = count()
    standard, standard_test = ((images - 0.1307) / 0.3081 for images in (x, x_test))

    def job() -> float:
        torch.manual_seed(next(seeds))
        net = channels_last(nn.Sequential(
            nn.Conv2d(1, 32, 3), nn.ReLU(), nn.Conv2d(32, 64, 3), nn.ReLU(),
            nn.MaxPool2d(2), nn.Dropout(0.25), nn.Flatten(),
            nn.Linear(9216, 128), nn.ReLU(), nn.Dropout(0.5), nn.Linear(128, 10),
        ))  # fmt: skip
        optimizer, seconds = Adadelta(net.parameters()), 0.0
        for epoch in range(MAX_EPOCHS):
            optimizer.param_groups[0]["lr"] = 0.7**epoch
            start = time.perf_counter()
            networks.train_epoch(net, optimizer, standard, t, 64)
            seconds += time.perf_counter() - start
            predicted = networks.predict(net, standard_test, 128).argmax(dim=1)
            if (predicted == t_test).double().mean() >= GOAL:
                return seconds
        return torch.inf

    return job
