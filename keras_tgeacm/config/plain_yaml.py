"""Reads YAML as plain values of the kinds that JSON has, within limits."""

from typing import Any

import yaml

from keras_tgeacm.errors import UserError

MAX_DEPTH = 32
_MAX_REPEATED_VALUES = 10_000
_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = {_TAG + kind for kind in ("null", "bool", "int", "float", "str", "seq", "map")}


def parse_yaml(text: str | bytes, source: str) -> Any:
    """Returns the value of a YAML document. Dates and keys are read as text.

    Raises:
        UserError: naming `source`, if the YAML is invalid, too deep, or swollen by aliases.
    """
    try:
        loader = yaml.SafeLoader(text)
        root = loader.get_single_node()
        if root is None:
            return None
        _make_plain(root, max_values=len(text) + _MAX_REPEATED_VALUES)
        return loader.construct_document(root)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{source}, line {line}: {error.problem}") from None
    except yaml.YAMLError:
        raise UserError(f"{source}: not UTF-8 text. Save it as UTF-8.") from None
    except RecursionError:
        raise UserError(f"{source}: nested too deeply") from None
    except ValueError, LookupError, OverflowError:  # Such as `!!int ten`.
        raise UserError(f"{source}: a number or truth value cannot be read") from None


def _make_plain(root: yaml.Node, max_values: int) -> None:
    """Retags dates and keys as text, and checks the document as its aliases would expand it."""
    pending, seen = [(root, 0)], 1
    while pending:
        node, depth = pending.pop()
        if node.tag == f"{_TAG}timestamp":
            node.tag = f"{_TAG}str"
        children = node.value if isinstance(node, yaml.SequenceNode) else []
        if isinstance(node, yaml.MappingNode):
            children = [value for _, value in node.value]
            for key, _ in node.value:
                if key.tag != f"{_TAG}merge":
                    key.tag = f"{_TAG}str"
        seen += len(children)
        if node.tag not in _PLAIN_TAGS:
            raise _problem(node, f"values of the kind {node.tag.removeprefix(_TAG)} are not read")
        if depth > MAX_DEPTH:
            raise _problem(node, "nested too deeply")
        if seen > max_values:
            raise _problem(node, "aliases repeat too many values")
        pending += [(child, depth + 1) for child in children]


def _problem(node: yaml.Node, message: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=message, problem_mark=node.start_mark)
