"""The blocks in which each word is read with the two that are `dilation` away. Each is a model from `Rows`."""

import numpy as np
from thinc.api import Dropout, Linear, Model, Relu, chain

from .layers import OPS, Backprop, Rows, branch_output, initialize_layers, named, sum_rows


def build_convolution(name: str, width: int, dilation: int) -> Model:
    """The word and each neighbour have a matrix of their own."""
    neighbours: Model = Model("neighbours", _with_neighbours, attrs={"dilation": dilation})
    hidden = named(f"{name}.in", Relu(width, 3 * width))
    return named(name, chain(neighbours, hidden, Dropout(0.0), branch_output(f"{name}.out", width, width)))


def _with_neighbours(model: Model, rows: Rows, is_train: bool) -> tuple[np.ndarray, Backprop]:
    dilation = model.attrs["dilation"]
    padded, places = rows.padded(dilation)
    sides = places[rows.wanted, None] + (-dilation, 0, dilation)

    def backprop(dY: np.ndarray) -> np.ndarray:
        return sum_rows(len(padded), sides.ravel(), dY.reshape(sides.size, -1))[places]

    return padded.take(sides, axis=0).reshape(len(sides), -1), backprop


def build_light_convolution(name: str, width: int, dilation: int) -> Model:
    """The neighbours share one matrix, and `sides` says how much each unit takes from the left and from the right."""
    layers = [named(f"{name}.{own}", Linear(width, width)) for own in ("own", "neighbour")]
    layers.append(branch_output(f"{name}.out", width, width))
    return Model(name, _light, init=_initialize, layers=layers, params={"sides": None}, attrs={"dilation": dilation})


def _initialize(model: Model, X: object = None, Y: object = None) -> None:
    initialize_layers(model)
    model.set_param("sides", OPS.asarray_f(np.random.normal(0, 0.6, (2, model.layers[0].get_dim("nO"))).tolist()))


def _light(model: Model, rows: Rows, is_train: bool) -> tuple[np.ndarray, Backprop]:
    (own_layer, neighbour_layer, out_layer), step = model.layers, model.attrs["dilation"]
    left, right = np.asarray(model.get_param("sides"))
    hidden, backprop_own = own_layer(rows.data, is_train)
    passed, backprop_neighbour = neighbour_layer(rows.data, is_train)
    if len(rows.lengths) > 1:
        texts = np.arange(len(rows.lengths)).repeat(rows.lengths)
        are_neighbours = (texts[step:] == texts[:-step])[:, None]
        left, right = left * are_neighbours, right * are_neighbours
    hidden[step:] += passed[:-step] * left
    hidden[:-step] += passed[step:] * right
    Y, backprop_out = out_layer(OPS.relu(hidden, inplace=True)[rows.wanted], is_train)

    def backprop(dY: np.ndarray) -> np.ndarray:
        d_hidden, d_passed = np.zeros((2, *hidden.shape), dtype="float32")
        d_hidden[rows.wanted] = backprop_out(dY)
        d_hidden *= hidden > 0
        d_passed[:-step] += d_hidden[step:] * left
        d_passed[step:] += d_hidden[:-step] * right
        d_sides = np.array([d_hidden[step:] * passed[:-step], d_hidden[:-step] * passed[step:]])
        model.inc_grad("sides", (d_sides * are_neighbours if len(rows.lengths) > 1 else d_sides).sum(axis=1))
        return backprop_own(d_hidden) + backprop_neighbour(d_passed)

    return Y, backprop
