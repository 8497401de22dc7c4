"""Which emotions of a distribution the chats name."""

from collections.abc import Mapping

_REAL_SHARE = 0.2
_MOST_NAMED = 6


def leading_emotions(shares: Mapping[str, float]) -> dict[str, float]:
    """The strongest emotion, then those with a fifth of the whole or half of its share."""
    ranked = sorted(shares.items(), key=lambda item: -item[1])[:_MOST_NAMED]
    least = min(_REAL_SHARE, ranked[0][1] / 2)
    return {name: share for name, share in ranked if round(share, 2) >= least}
