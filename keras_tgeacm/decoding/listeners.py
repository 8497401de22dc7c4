"""Lets Python hear replies while a graph is still writing them."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence

import numpy as np
import tensorflow as tf

from keras_tgeacm.decoding.requests import Listener

NOBODY = 0

_listeners: dict[int, Listener] = {}
_tickets = itertools.cycle(range(1, 2**31))


@contextlib.contextmanager
def tickets_of(listeners: Sequence[Listener | None]) -> Iterator[list[int]]:
    """Yields a number for each listener, by which a graph can reach it."""
    tickets = [next(_tickets) if listener else NOBODY for listener in listeners]
    known = {ticket: each for ticket, each in zip(tickets, listeners, strict=True) if each}
    _listeners.update(known)
    try:
        yield tickets
    finally:
        for ticket in known:
            del _listeners[ticket]


def tell(tickets: tf.Tensor, texts: tf.Tensor) -> tf.Operation:
    """An op that gives each text to the holder of its ticket. An export cannot hold it."""
    return tf.numpy_function(_tell, [tickets, texts], [])


def _tell(tickets: np.ndarray, texts: np.ndarray) -> None:
    for ticket, text in zip(tickets.tolist(), texts, strict=True):
        if ticket != NOBODY:
            _listeners[ticket](text.decode())
