"""Remembers a batched function's answers, so that no input is worked on twice."""

from collections.abc import Callable, Hashable, Iterable


class Memo[KeyT: Hashable, ValueT]:
    def __init__(self, function: Callable[[list[KeyT]], Iterable[ValueT]]) -> None:
        self._function = function
        self._known: dict[KeyT, ValueT] = {}

    def __call__(self, keys: Iterable[KeyT]) -> list[ValueT]:
        keys = list(keys)
        if new := [key for key in dict.fromkeys(keys) if key not in self._known]:
            self._known.update(zip(new, self._function(new), strict=True))
        return [self._known[key] for key in keys]
