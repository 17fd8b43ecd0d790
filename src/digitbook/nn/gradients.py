"""A list of gradients that knows which parameters it is for."""

from collections.abc import Iterable, Sequence

from ..arrays import Array


class Gradients(list[Array]):
    """One gradient for each parameter. A parameter listed twice gets the sum."""

    def __init__(self, params: Sequence[Array], grads: Sequence[Array]) -> None:
        totals: dict[int, Array] = {}
        for p, g in zip(params, grads, strict=True):
            totals[id(p)] = totals[id(p)] + g if id(p) in totals else g
        super().__init__(totals.values())
        self.params = once_each(params)


def once_each(params: Iterable[Array]) -> list[Array]:
    """The same arrays in the same order, without repeats."""
    return list({id(p): p for p in params}.values())


def check_same_model(params: Sequence[Array], grads: Sequence[Array]) -> None:
    """Refuse to apply one model's gradients to another's parameters."""
    if isinstance(grads, Gradients) and set(map(id, params)) - {*map(id, grads.params)}:
        raise ValueError(
            "the optimiser holds the parameters of one model, and these gradients are "
            "for another. After you rebuild a model or replace its arrays, make a new "
            "optimiser from its `params`, and a new objective. (If you do mean to use "
            "another model's gradients, pass list(grads).)"
        )
