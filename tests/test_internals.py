"""The private names that keras_tgeacm/internals.py relies on still do what it assumes."""

import re
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

from keras_tgeacm import internals
from keras_tgeacm.optimization.strategy import choose_strategy
from keras_tgeacm.optimization.tally import Tally

ROOT = Path(__file__).parents[1]


def test_no_other_module_uses_a_private_name():
    private = re.compile(
        r"keras\.src|tensorflow\.python|__internal__|(?<!self)(?<!cls)\._(?!replace|asdict|fields|_)[a-z]"
    )
    for file in [*ROOT.glob("keras_tgeacm/**/*.py"), *ROOT.glob("baselines/*.py")]:
        source = file.read_text(encoding="utf-8")
        if file.name != "internals.py" and re.search(r"import (keras|tensorflow)\b", source):
            assert not private.search(source), file


def test_a_graph_takes_the_executor_and_stays_apart():
    inner = tf.function(tf.square, experimental_attributes=internals.never_inlined(True))
    graph = inner.get_concrete_function(tf.TensorSpec([]))
    assert graph.function_def.attr["_noinline"].b

    def outer(value):
        with internals.without_graph_optimizer(internals.ONE_THREAD, tracing=False):
            return graph(value)

    traced = tf.function(outer, autograph=False).get_concrete_function(tf.TensorSpec([]))
    [call] = [op for op in traced.graph.get_operations() if "PartitionedCall" in op.type]
    assert call.get_attr("executor_type").decode() == internals.ONE_THREAD
    config = tf.compat.v1.ConfigProto.FromString(call.get_attr("config_proto"))
    assert config.graph_options.rewrite_options.disable_meta_optimizer
    assert traced(tf.constant(3.0)) == 9


def test_adams_moments():
    weight, optimizer = keras.Variable([1.0]), keras.optimizers.Adam(beta_1=0.5, beta_2=0.75)
    optimizer.apply([tf.constant([4.0])], [weight])
    assert [moment.numpy()[0] for moment in internals.adam_moments(optimizer, weight)] == [2, 4]


def test_summed_gradients_are_clipped_once_and_not_summed_again():
    strategy = choose_strategy("mirrored")
    with strategy.scope():
        weight, optimizer = keras.Variable([0.0, 0]), keras.optimizers.SGD(1.0, global_clipnorm=1)
        optimizer.build([weight])
        assert internals.was_built_in_a_scope(keras.Model())
    assert not internals.was_built_in_a_scope(keras.Model())
    members = set(vars(optimizer))
    twin = internals.taking_summed_gradients(optimizer)
    strategy.run(lambda: twin.apply([tf.constant([3.0, 4])], [weight]))
    np.testing.assert_allclose(weight.numpy(), [-0.6, -0.8], rtol=1e-6)
    assert set(vars(optimizer)) == members and int(optimizer.iterations.numpy()) == 1
    assert set(vars(twin)) - members == {"_all_reduce_sum_gradients", "_clip_gradients"}
    assert all(hasattr(optimizer, name) for name in vars(twin))


def test_the_symbolic_build_is_a_method_of_keras():
    model = keras.Model()
    members = set(vars(model))
    internals.skip_symbolic_build(model)
    [name] = set(vars(model)) - members
    assert callable(getattr(keras.Model, name))


def test_callbacks_learn_which_way_a_log_improves():
    class Logged(keras.Model):
        metrics = [Tally()]

    Logged.metrics[0].places(["loss", "nll", "prior_accuracy"])
    for monitor, best in (("val_perplexity", 1), ("val_prior_accuracy", 2)):
        stopping = keras.callbacks.EarlyStopping(monitor, patience=9)
        stopping.set_model(Logged())
        for epoch in (1, 2):
            stopping.on_epoch_end(epoch, {monitor: float(epoch)})
        assert stopping.best == best
