"""An export picks a search that has every part that a request needs."""

import pytest

from keras_tgeacm.config.decoding import DecodingOptions
from keras_tgeacm.decoding.row_options import ALL_FEATURES, features_in, option_columns, suffices

NUMBERS = sorted(ALL_FEATURES & set(DecodingOptions.model_fields) - {"top_p"})


@pytest.mark.parametrize(
    "changes",
    [{"search": "beam"}, {"search": "sample"}, {"top_p": 0.5}, *({name: 1} for name in NUMBERS)],
)
def test_a_search_suffices_only_with_the_part_that_an_option_switches_on(changes):
    options = DecodingOptions(**changes)
    [needed] = features_in(options)
    columns = option_columns(options, 2)
    assert suffices(frozenset({needed}), columns) and suffices(ALL_FEATURES, columns)
    assert not suffices(ALL_FEATURES - {needed}, columns)
