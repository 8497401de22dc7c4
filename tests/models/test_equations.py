"""Each model's losses against the NumPy in tests/reference.py."""

import numpy as np
import pytest
import tensorflow as tf
from scipy.special import expit as sigmoid
from scipy.special import log_softmax, logsumexp, softmax
from scipy.stats import norm

from keras_tgeacm import build_model
from keras_tgeacm.layers.noise import Noise
from tests import reference as ref
from tests.support import first_batch, randomize, tiny, write_toy_lexicon

ROWS = (0, 13, 31)
NO_NOISE = {"model__dropout": 0, "model__post_dropout": 0}
AS_PUBLISHED = {"model__copying": False, "text__context_turns": 0}


@pytest.fixture
def case(toy_corpus):
    """A model with random weights, a batch, its terms, and the checked rows without padding."""

    def make(preset, training=True, **changes):
        overrides = tiny(preset, **NO_NOISE | AS_PUBLISHED | changes)
        model = randomize(build_model(preset, toy_corpus, overrides), spread=0.3)
        batch = first_batch(toy_corpus, model)
        terms = model.loss_terms(batch, Noise(batch.seed, training))
        rows = [
            (r, *(np.trim_zeros(ids[r].numpy()) for ids in (batch.post, batch.reply))) for r in ROWS
        ]
        assert len({len(post) for _, post, _ in rows}) > 1
        return model, batch, terms, rows

    return make


def assert_terms(terms, row, **expected):
    found = {name: float(terms[name].total[row]) for name in expected}
    assert found == pytest.approx(expected, rel=2e-4, abs=1e-5)


@pytest.mark.parametrize("training", [True, False])
def test_tgeacm(case, training):
    model, batch, terms, rows = case("paper/tgeacm", training, model__layers=2, model__alpha=0.3)
    words, sentiment, semantic = (
        ref.value(layer.table)
        for layer in (
            model.embedding,
            model.selector.sentiment_embedding,
            model.selector.semantic_embedding,
        )
    )
    for row, post, reply in rows:
        feeling = ref.self_attention(model.selector.network.prior_encoder, sentiment[post])
        meaning = ref.self_attention(model.selector.network.intermediate_encoder, semantic[post])
        target = ref.self_attention(model.selector.network.recognition_encoder, semantic[reply])
        prior_hidden, prior = ref.fuse(model.selector.network.prior_fusion, feeling, meaning)
        target_hidden, recognized = ref.fuse(
            model.selector.network.recognition_fusion, target, meaning
        )
        # Training feeds the recognition network's vector, and nothing else ever does.
        emotion = ref.linear(model.emotion_embedding, recognized if training else prior)
        states, hidden = ref.gru_run(model.encoder, words[post])
        bias = ref.linear(model.attention_bias, emotion)
        costs = ref.decode_costs(model, words.__getitem__, states, hidden, reply, emotion, bias)
        projected = [
            sigmoid(ref.linear(model.selector.network.kl_projection, h))
            for h in (prior_hidden, target_hidden)
        ]
        perceived = sigmoid(ref.linear(model.selector.network.post_prediction, feeling))
        assert_terms(
            terms,
            row,
            nll=costs.sum(),
            post_loss=ref.cross_entropy(batch.post_emotion[row].numpy(), perceived),
            prior_loss=ref.cross_entropy(batch.reply_emotion[row].numpy(), prior),
            recognition_loss=ref.cross_entropy(batch.reply_emotion[row].numpy(), recognized),
            kl=ref.bernoulli_kl(*projected),
            kl_emotions=ref.bernoulli_kl(recognized, prior),
        )
    weights = {name: term.weight for name, term in terms.items() if term.weight is not None}
    emotional = dict.fromkeys(["post_loss", "prior_loss", "recognition_loss", "kl"], 0.3)
    assert weights == pytest.approx({"nll": 0.7 / model.blueprint.mean_reply_length, **emotional})


def test_eacm_has_no_recognition_network(case):
    model, _, terms, _ = case("eacm")
    assert not hasattr(model.selector.network, "recognition_encoder")
    assert {name for name, term in terms.items() if term.weight} == {
        "nll",
        "post_loss",
        "prior_loss",
    }


@pytest.mark.parametrize("trains", [True, False])
def test_the_kl_reaches_the_recognition_network_only_if_asked(case, trains):
    model, batch, _, _ = case("paper/tgeacm", model__kl_trains_recognition=trains)
    with tf.GradientTape() as tape:
        kl = model.loss_terms(batch, Noise(batch.seed, True))["kl"].total
    gates = [
        model.selector.network.prior_fusion.gate.kernel.value,
        model.selector.network.recognition_fusion.gate.kernel.value,
    ]
    assert [each is not None for each in tape.gradient(kl, gates)] == [True, trains]


@pytest.mark.parametrize("feed_context", [False, True])
def test_seq2seq_emb(case, feed_context):
    model, batch, terms, rows = case(
        "seq2seq-emb", model__layers=2, model__emotion_dropout=0, model__feed_context=feed_context
    )
    words = ref.value(model.embedding.table)
    for row, post, reply in rows:
        emotion = ref.value(model.emotion_embedding.kernel)[batch.reply_label[row]]
        encoded = ref.gru_run(model.encoder, words[post])
        costs = ref.decode_costs(model, words.__getitem__, *encoded, reply, emotion)
        assert_terms(terms, row, nll=costs.sum())


def test_ecm(case):
    model, batch, terms, rows = case("ecm", model__layers=2, model__emotion_dropout=0)
    words, decoder, output = ref.value(model.embedding.table), model.decoder, model.output_layer
    lists = model.blueprint.facts["emotion_words"]
    assert [[model.text.vocabulary.words[w] for w in each] for each in lists] == [
        [],
        ["awful"],
        ["lovely"],
    ]
    assert any(lists[batch.reply_label[row]] for row in ROWS)
    for row, post, reply in rows:
        label = int(batch.reply_label[row])
        states, hidden = ref.gru_run(model.encoder, words[post])
        emotion = ref.value(model.emotion_embedding.kernel)[label]
        memory, nll, gate_loss = ref.value(model.internal.initial.kernel)[label], 0, 0
        for previous, word in zip([ref.START, *reply[:-1]], reply, strict=True):
            context = ref.attend(decoder.attention, states, hidden[-1])
            readers = np.concatenate([words[previous], hidden[-1], context])
            read = sigmoid(ref.linear(model.internal.read_gate, readers)) * memory
            inputs = np.concatenate([words[previous], emotion, read, context])
            hidden = ref.gru_step(decoder.gru, inputs, hidden)
            memory = sigmoid(ref.linear(model.internal.write_gate, hidden[-1])) * memory
            context = ref.attend(decoder.attention, states, hidden[-1])
            features = ref.linear(decoder.combination, np.concatenate([hidden[-1], context]))
            alpha = sigmoid(ref.linear(output.gate, features))[0] if lists[label] else 0
            if word in lists[label]:
                logits = ref.linear(output.emotional, features)[np.isin(output.words, lists[label])]
                kind, within = alpha, log_softmax(logits)[sorted(lists[label]).index(word)]
            else:
                generic = ref.word_log_probabilities(output.generic, features, lists[label])
                kind, within = 1 - alpha, generic[word]
            nll, gate_loss = nll - np.log(kind) - within, gate_loss - np.log(kind)
        assert_terms(terms, row, nll=nll, gate_loss=gate_loss, memory_left=np.sum(memory**2))


@pytest.mark.parametrize("importance", ["uniform", "global", "local"])
def test_ar_s2s(case, tmp_path, importance):
    model, _, terms, rows = case(
        "paper/ar-s2s",
        model__vad_lexicon=write_toy_lexicon(tmp_path),
        model__importance=importance,
        model__importance_smoothing=0.1,
        model__affect_embedding=0.5,
        model__affect_attention=0.7,
        model__affect_objective=2,
    )
    vocabulary, words = model.text.vocabulary, ref.value(model.embedding.table)
    ratings = {"awful": [-2, 3, -1.5], "lovely": [2, 1, 1], "fine": [1, 0, 0.5]}
    vad = np.array([ratings.get(word, [0, 0, 0]) for word in vocabulary.words])
    affective = np.concatenate([words, 0.5 * vad], axis=1)
    weights = 1 + 2 * np.linalg.norm(vad, axis=1)
    for row, post, reply in rows:
        p = vocabulary.frequencies[post]
        local = np.log(1 / (p + 1e-8))
        mu = {"uniform": p**0, "global": 0.1 / (0.1 + p), "local": local / local.sum()}[importance]
        beta = np.vstack(
            [np.zeros(3), np.tanh(ref.linear(model.affect.modifier, words[post[:-1]]))]
        )
        eta = 0.7 * np.sum((mu[:, None] * (1 + beta) * vad[post]) ** 2, axis=1)
        encoded = ref.gru_run(model.encoder, affective[post])
        costs = ref.decode_costs(model, affective.__getitem__, *encoded, reply, outside=eta)
        weighted = costs @ (len(weights) * weights[reply] / weights.sum())
        assert_terms(terms, row, nll=costs.sum(), affective_loss=weighted)


def test_cvae(case):
    model, batch, terms, rows = case("cvae", model__emotion_dropout=0, model__importance_samples=3)
    words, noise = ref.value(model.embedding.table), Noise(batch.seed)
    emotions = tf.one_hot(batch.reply_label, 3)
    bounds = model.estimate_nll(model.encode(batch.post, noise), batch.reply, emotions, noise)

    def gaussian(network, inputs):
        moments = ref.linear(network.moments, np.tanh(ref.linear(network.hidden, inputs)))
        mean, log_variance = np.split(moments, 2)
        return norm(mean, np.exp(log_variance / 2))

    for row, post, reply in rows:
        states, summary = ref.bidirectional(model.encoder, words[post])
        emoji = np.tanh(ref.value(model.emotion_embedding.kernel)[batch.reply_label[row]])
        condition = np.concatenate([summary, emoji])
        seen = np.concatenate(
            [ref.bidirectional(model.latent.reply_encoder, words[reply])[1], condition]
        )
        p, q = gaussian(model.latent.prior, condition), gaussian(model.latent.recognition, seen)
        draws = [noise, *map(noise.fork, range(3))]
        latents = [q.mean() + q.std() * draw.normal("latent", 8)[row].numpy() for draw in draws]
        firsts = [np.concatenate([condition, latent]) for latent in latents]
        nlls = [
            ref.decode_costs(
                model, words.__getitem__, states, [ref.linear(model.bridge, f)], reply
            ).sum()
            for f in firsts
        ]
        bag = ref.word_log_probabilities(
            model.latent.bag_output, np.tanh(ref.linear(model.latent.bag_hidden, firsts[0]))
        )
        kl = (
            np.log(p.std() / q.std()) + (q.var() + (q.mean() - p.mean()) ** 2) / (2 * p.var()) - 0.5
        )
        assert_terms(
            terms,
            row,
            reconstruction_nll=nlls[0],
            kl=kl.sum(),
            bag_of_words_loss=-bag[reply[:-1]].sum(),
        )
        weights = [
            np.sum(p.logpdf(z) - q.logpdf(z)) - nll for z, nll in zip(latents, nlls, strict=True)
        ]
        assert float(bounds[row]) == pytest.approx(np.log(3) - logsumexp(weights[1:]), rel=1e-3)


def test_reading_and_copying(case):
    model, batch, terms, rows = case(
        "seq2seq", model__copying=True, text__context_turns=2, model__context_dropout=0
    )
    reader, words = model.reader, ref.value(model.embedding.table)
    assert any(batch.context[row].numpy().any() for row in ROWS)
    for row, post, reply in rows:
        context = np.trim_zeros(batch.context[row].numpy())
        ids = np.concatenate([post, context])
        turns = np.concatenate([0 * post, batch.turns[row, : len(context)]])
        states, hidden = ref.gru_run(model.encoder, words[post])
        itself, before = np.split(ref.linear(reader.word, words[ids]), 2, axis=1)
        values = itself + ref.value(reader.rarity.table)[[int(i).bit_length() for i in ids]]
        values += ref.value(reader.turn.table)[turns] + ref.value(reader.speaker.table)[turns % 2]
        values[1:] += before[:-1] * (turns[1:] == turns[:-1])[:, None]
        values[: len(post)] += ref.linear(reader.post_state, states)
        values = np.tanh(values)
        worth = ref.linear(reader.worth, values).T
        summary = softmax(worth[0]) @ values
        hidden, nll = [h + ref.linear(reader.first_state, summary) for h in hidden], 0
        for previous, word in zip([ref.START, *reply[:-1]], reply, strict=True):
            hidden = ref.gru_step(model.decoder.gru, words[previous], hidden)
            attended = ref.attend(model.decoder.attention, states, hidden[-1])
            features = ref.linear(model.decoder.combination, np.r_[hidden[-1], attended])
            queries = ref.linear(reader.queries, np.r_[features, summary]).reshape(2, -1)
            reading, pointing = queries @ values.T / values.shape[1] ** 0.5 + worth[1:]
            inner = ref.linear(reader.hidden, np.r_[features, summary, softmax(reading) @ values])
            inner = np.maximum(inner, 0)
            features = features + ref.linear(reader.correction, inner)
            shares = softmax(np.r_[ref.linear(reader.sentinel, inner) + 5, pointing])
            generated = np.exp(ref.word_log_probabilities(model.output_layer, features)[word])
            nll -= np.log(shares[0] * generated + shares[1:] @ (ids == word))
        assert_terms(terms, row, nll=nll)
