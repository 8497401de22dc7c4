"""What a CPU can check of decoding on a GPU."""

import pytest
import tensorflow as tf
from tensorflow.python.framework import kernels

from keras_tgeacm import build_model
from tests.support import tiny


@pytest.mark.skipif(not tf.test.is_built_with_cuda(), reason="TensorFlow lists no GPU kernels")
@pytest.mark.parametrize("preset", ["tgeacm", "ecm", "transformer"])
def test_every_op_on_floats_in_the_search_loop_has_a_gpu_kernel(preset, toy_corpus):
    model = build_model(preset, toy_corpus, tiny(preset, training__precision="mixed_float16"))
    graph = tf.function(
        lambda: model(tf.constant(["cat"])), autograph=False
    ).get_concrete_function()
    searches = [
        body.node_def
        for body in graph.graph.as_graph_def().library.function
        if any(node.op == "TopKV2" for node in body.node_def)
    ]
    assert searches
    small = {dtype.as_datatype_enum for dtype in (tf.float16, tf.float32, tf.int8)}
    used = {
        (node.op, name, node.attr[name].type)
        for nodes in searches
        for node in nodes
        for name in ("T", "Tparams", "dtype")
        if name in node.attr and node.attr[name].type in small
    }

    def has_kernel(op, name, dtype):
        return any(
            kernel.device_type in ("GPU", "DEFAULT")
            and all(
                dtype in c.allowed_values.list.type for c in kernel.constraint if c.name == name
            )
            for kernel in kernels.get_registered_kernels_for_op(op).kernel
        )

    assert [each for each in used if not has_kernel(*each)] == []
