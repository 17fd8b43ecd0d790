"""JAX, with the gather, both passes and the update compiled into one step."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.example_libraries import optimizers

from .work import EXAMPLES, Job, read_input

rng = np.random.default_rng(0)
images, labels = map(jnp.asarray, read_input("train"))
Params = list[jax.Array]


def dense_layers(params: Params, x: jax.Array, key: jax.Array | None) -> jax.Array:
    x = x.reshape(len(x), -1)
    for W, b in zip(params[:-2:2], params[1:-2:2]):
        x = jax.nn.relu(x @ W + b)
        if key is not None:
            key, mask_key = jax.random.split(key)
            x = 2 * x * jax.random.bernoulli(mask_key, 0.5, x.shape)
    return x @ params[-2] + params[-1]


def mlp(params: Params, x: jax.Array, step: int) -> jax.Array:
    return dense_layers(params, x, None)


def wide_cnn(params: Params, x: jax.Array, step: int) -> jax.Array:
    axes = "NHWC", "HWIO", "NHWC"
    for W, b in params[0:2], params[2:4]:
        x = jax.lax.conv_general_dilated(x, W, (1, 1), "SAME", dimension_numbers=axes)
        N, H, _, C = x.shape
        x = jax.nn.relu((x + b).reshape(N, H // 2, 2, H // 2, 2, C).max(axis=(2, 4)))
    return dense_layers(params[4:], x, jax.random.key(step))


def epoch(
    net: Callable[..., jax.Array],
    optimizer: optimizers.Optimizer,
    batch_size: int,
) -> Job:
    init, update, get_params = optimizer
    start, n = read_input(net.__name__), EXAMPLES[net.__name__]
    state, steps = init([jnp.asarray(p) for p in start]), 0

    def loss(params: Params, x: jax.Array, t: jax.Array, i: int) -> jax.Array:
        return -jax.nn.log_softmax(net(params, x, i))[jnp.arange(len(t)), t].mean()

    @partial(jax.jit, donate_argnums=0)
    def step(state: Any, i: int, x: jax.Array, t: jax.Array, chosen: jax.Array) -> Any:
        return update(
            i, jax.grad(loss)(get_params(state), x[chosen], t[chosen], i), state
        )

    def job() -> None:
        nonlocal state, steps
        for chosen in rng.permutation(n).reshape(-1, batch_size):
            state, steps = step(state, steps, images, labels, chosen), steps + 1
        jax.block_until_ready(state)

    return job


def mlp_steps() -> Job:
    return epoch(mlp, optimizers.momentum(0.1, 0.9), 200)


def wide_cnn_steps() -> Job:
    return epoch(wide_cnn, optimizers.adam(1e-4), 50)
