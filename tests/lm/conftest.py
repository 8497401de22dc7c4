import functools
import json
from pathlib import Path

import pytest

from tools.tiny_backbone import write_backbone


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """A function from a kind of backbone to the folder of a tiny random one."""
    return functools.cache(lambda kind: write_backbone(kind, tmp_path_factory.mktemp(kind)))


@pytest.fixture(scope="session")
def reference():
    """What `tools/lm_reference.py` computed with Transformers."""
    return json.loads(Path(__file__).with_name("reference.json").read_text())
