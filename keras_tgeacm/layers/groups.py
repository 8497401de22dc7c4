"""Products of hypotheses with the prompts that they share, with no copy of a prompt for each."""

import tensorflow as tf


def multiply(rows: tf.Tensor, prompts: tf.Tensor, transpose: bool) -> tf.Tensor:
    """`rows @ prompts` over the last two of four axes, where each row has a prompt of its own."""
    if not transpose:
        return tf.matmul(rows, prompts)
    # A CPU is slow to transpose an operand, so that is the smaller one.
    return tf.transpose(tf.matmul(prompts, rows, transpose_b=True), [0, 1, 3, 2])


class Groups:
    """The rows in groups of equal size that each read one prompt. A popular prompt has several."""

    def __init__(self, sources: tf.Tensor, heads: int = 1) -> None:
        rows = tf.range(tf.size(sources))
        distinct, prompt = tf.unique(sources)
        counts = tf.math.unsorted_segment_sum(tf.ones_like(rows), prompt, tf.size(distinct))
        self.size = -(-tf.maximum(tf.size(rows), 1) // tf.maximum(tf.size(distinct), 1))
        order = tf.math.top_k(-prompt, tf.size(rows)).indices
        rank = tf.math.invert_permutation(order)
        rank -= tf.gather(tf.cumsum(counts, exclusive=True), prompt)
        groups = -(-counts // self.size)
        group = tf.gather(tf.cumsum(groups, exclusive=True), prompt) + rank // self.size
        total = tf.reduce_sum(groups)
        self.sources = tf.math.unsorted_segment_max(sources, group, total)
        # For each row and head, its place among `[groups, heads, size]`; and the reverse.
        cells = (group[:, None] * heads + tf.range(heads)) * self.size + (rank % self.size)[:, None]
        self.cells = tf.reshape(cells, [-1])
        self.members = tf.scatter_nd(
            self.cells[:, None], tf.range(tf.size(cells)), [total * heads * self.size]
        )

    def multiply(self, rows: tf.Tensor, prompts: tf.Tensor, transpose: bool) -> tf.Tensor:
        """`rows @ prompts[sources]` over the last two of four axes."""
        count, heads, queries, inner = tf.unstack(tf.shape(rows))
        grouped = _take(tf.reshape(rows, [1, count * heads, queries * inner]), self.members)
        grouped = tf.reshape(grouped, [-1, heads, self.size * queries, inner])
        product = multiply(grouped, tf.gather(prompts, self.sources), transpose)
        outer = tf.shape(product)[3]
        product = _take(tf.reshape(product, [1, -1, queries * outer]), self.cells)
        return tf.reshape(product, [count, heads, queries, outer])


def _take(table: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
    """Gathers along the second axis, where, unlike the first, the gradient is a dense tensor."""
    return tf.gather(table, places, axis=1)
