"""What training ends with: a few replies, and whether the model reads its conversations."""

import itertools
import math
from collections.abc import Iterable

from keras_tgeacm.corpus.pairs import Pair
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.evaluation.recall import WordOverlap, recall_1_of_10

_PAIRS = 200
_SAMPLES = 5
_CHANCE = 0.1


def verdict(model: Responder, valid: Iterable[Pair]) -> str:
    """Returns sample replies to validation posts, and a judgement by recall."""
    pairs = list(itertools.islice(valid, _PAIRS))
    distinct = list({pair.post: pair for pair in pairs}.values())
    shown = distinct[:: max(1, len(distinct) // _SAMPLES)][:_SAMPLES]
    lines = ["Sample replies:"]
    for reply in model.reply([p.post for p in shown], context=[p.context for p in shown]):
        lines += [f"  {_printable(reply.post)}", f"    [{reply.chosen}] {_printable(reply.text)}"]
    recall = recall_1_of_10(model, pairs)
    overlap = recall_1_of_10(WordOverlap(model.context_turns), pairs)
    if recall is None or overlap is None:
        return "\n".join([*lines, "No verdict: that needs ten validation conversations."])
    lines.append(
        f"It picks a conversation's own reply out of ten {recall:.0%} of the time, on "
        f"{len(pairs)} validation pairs. Chance gets 10%, and counting shared words {overlap:.0%}."
    )
    return "\n".join([*lines, f"Verdict: {judgement(recall, overlap, len(pairs))}"])


def judgement(recall: float, overlap: float, count: int) -> str:
    """Differences within two standard errors do not count."""

    def margin(share: float) -> float:
        return 2 * math.sqrt(share * (1 - share) / count)

    if recall <= _CHANCE + margin(_CHANCE):
        return "no better than chance. Expect replies that ignore the message."
    if recall < overlap - margin(overlap):
        return "better than chance, but worse than counting words. Expect many beside the point."
    if recall <= overlap + margin(overlap):
        return "about as good as counting words, which takes no training. Judge by the replies."
    return "it reads the conversation better than counting words does."


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)
