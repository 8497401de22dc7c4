"""A backbone's chat template, reduced to the token ids that stand between the turns."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from keras_tgeacm.lm.architecture import Unsupported

_TURN = "TGEACM_TURN"


@dataclass(frozen=True)
class ChatTemplate:
    """The template runs once, in a sandbox, on placeholders. Users' text never meets it."""

    before_first_user: list[int]
    before_first_assistant: list[int]
    after_user: list[int]
    after_assistant: list[int]
    after_post: list[int]
    """Ends the user's last turn and opens the reply."""

    @classmethod
    def render(
        cls, config: Mapping[str, Any], tokenizer: Mapping[str, Any], system_prompt: str
    ) -> Self:
        """From the contents of `tokenizer_config.json` and `tokenizer.json`."""
        from tokenizers import Tokenizer

        encoder = Tokenizer.from_str(json.dumps(tokenizer))

        def between(*roles: str) -> list[list[int]]:
            parts = _rendered(config, system_prompt, roles).split(_TURN)
            if len(parts) != len(roles) + 1:
                raise Unsupported("its chat template drops or repeats turns")
            return [encoder.encode(part, add_special_tokens=False).ids for part in parts]

        first, after_user, after_assistant, last = between("user", "assistant", "user")
        closers = {tuple(part[:1]) for part in (after_user, after_assistant, last)}
        if len(closers) > 1 or not closers <= {(t["id"],) for t in tokenizer["added_tokens"]}:
            raise Unsupported("its chat template does not end each turn with one special token")
        return cls(first, between("assistant", "user")[0], after_user, after_assistant, last)


def _rendered(config: Mapping[str, Any], system_prompt: str, roles: tuple[str, ...]) -> str:
    if not isinstance(config.get("chat_template"), str):
        raise Unsupported("it has no chat template (is there an -Instruct version?)")
    messages = [{"role": "system", "content": system_prompt}]
    messages += [{"role": role, "content": _TURN} for role in roles]
    tokens = {
        name: value["content"] if isinstance(value, dict) else value
        for name, value in config.items()
        if name.endswith("_token") and isinstance(value, str | dict)
    }
    # These are Transformers' options. Its `generation` tag only marks the assistant's text.
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    source = re.sub(r"(\{%-?\s*(?:end)?)generation\b", r"\1with", config["chat_template"])
    try:
        return sandbox.from_string(source).render(
            messages=messages,
            add_generation_prompt=True,
            enable_thinking=False,
            raise_exception=_refuse,
            **tokens,
        )
    except jinja2.TemplateError as error:
        raise Unsupported(f"its chat template fails ({error})") from error


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)
