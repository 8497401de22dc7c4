"""The matrix products that training cannot do without, and how fast this machine multiplies."""

import timeit
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import tensorflow as tf

from keras_tgeacm.runtime import LANES
from tools.peers.ours import as_the_peers
from tools.peers.workload import Workload

_MATRIX_SIDE = 2000  # Rows of 2,048 collide in the cache, which halves the rate on Zen 3.


def peak_rate() -> float:
    """Operations a second in a large float32 product in each lane at once, at the best of twenty.

    NumPy's product would flatter us: on some processors it reaches half of TensorFlow's.
    """
    matrix = tf.ones((_MATRIX_SIDE, _MATRIX_SIDE))
    with ThreadPoolExecutor(LANES) as lanes:

        def multiply() -> None:
            list(lanes.map(tf.matmul, [matrix] * LANES, [matrix] * LANES))

        return LANES * 2 * _MATRIX_SIDE**3 / min(timeit.repeat(multiply, number=1, repeat=20))


def operations_per_pair(preset: str, workload: Workload) -> float:
    """Of the GRUs, attention's projections and the softmax, on real tokens only."""
    own = as_the_peers(preset).model
    units, words = own.units, len(workload.special_ids) + len(workload.words)
    replies = np.concatenate([batch.reply[batch.reply != 0] for batch in workload.train])
    post_tokens = sum(np.count_nonzero(batch.post) for batch in workload.train)

    def encoder(units: int, layers: int) -> int:
        return 3 * units * (own.embedding_units + units * (2 * layers - 1)) + units**2

    per_post_token = encoder(units, own.layers)
    per_reply_token = per_post_token + 2 * units**2
    if own.name == "tgeacm":
        selector = encoder(own.selector_units or units, own.selector_layers or own.layers)
        per_post_token += 2 * selector
        per_reply_token += selector
    edges = [*(own.cutoffs if own.softmax == "adaptive" else ()), words]
    products = post_tokens * per_post_token + len(replies) * (per_reply_token + units * edges[0])
    for narrow, first, end in zip(own.tail_units, edges, edges[1:], strict=False):
        in_tail = np.count_nonzero((replies >= first) & (replies < end))
        products += in_tail * narrow * (units + end - first)
    # A product is two operations, and the gradient takes two more products.
    return 6 * products / sum(len(batch.post) for batch in workload.train)
