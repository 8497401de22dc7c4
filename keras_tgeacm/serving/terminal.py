"""A conversation in the terminal, typed or piped in."""

import contextlib
import re
import sys
from collections import deque
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.text import Text

from keras_tgeacm.decoding.answers import Reply
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError, unknown_name
from keras_tgeacm.serving.mixes import leading_emotions
from keras_tgeacm.text.files import decode_lines

# A Weibo repost begins with "//@", so a slash alone does not make a command.
_COMMAND = re.compile(r"(/[a-z]+)(?:\s+(.*))?", re.IGNORECASE)
_HELP = """\
/emotion NAME   reply with one of: {emotions}
                or with a mix, such as A=0.7,B=0.3; /emotion alone lets the model choose
/strength N     how strongly the emotion shows, 0 to 10; /strength alone is the default
/clear          start a new conversation
/help           this list
/quit           leave, as Ctrl-D does"""


class TerminalChat:
    """Prints one line for each post to standard output, and all else to standard error."""

    def __init__(self, model: Responder, emotion: str | None = None, **options: Any) -> None:
        self.model = model
        self.emotion = emotion
        self.options = options
        self.context: deque[str] = deque(maxlen=model.context_turns)
        self.replies = Console(soft_wrap=True)
        self.notices = Console(stderr=True, soft_wrap=True, markup=False, highlight=False)

    def run(self) -> None:
        """Talks until `/quit` or the end of input. A mistake ends only a piped conversation."""
        typed = sys.stdin.isatty()
        if typed:
            self.notices.print("Type a message, or /help. Ctrl-D leaves.", style="dim")
        for line in map(str.strip, _typed_lines() if typed else _piped_lines()):
            if line.lower() == "/quit":
                return
            try:
                if command := _COMMAND.fullmatch(line):
                    self._obey(command[1].lower(), command[2])
                elif line:
                    self._answer(line)
            except UserError as error:
                if not typed:
                    raise
                self.notices.print(f"error: {error}", style="red")

    def _answer(self, post: str) -> None:
        (reply,) = self.model.reply([post], self.emotion, [list(self.context)], **self.options)
        self.context.extend([post, reply.text])
        self.replies.print(Text.assemble((reply.text, "bold"), (f"  {self._note(reply)}", "dim")))

    def _note(self, reply: Reply) -> str:
        notes = []
        if self.model.takes_emotion:
            notes.append(f"perceived {_in_words(reply.post_emotion)}")
            notes.append(f"chosen {_in_words(reply.response_emotion)}")
        if reply.matched_post is not None:
            matched = repr(reply.matched_post) if reply.matched_post else "nothing"
            notes.append(f"matched {matched}, confidence {reply.confidence:.0%}")
        if reply.cut:
            notes.append("the post was cut to the length that the model reads")
        return f"({'; '.join(notes)})" if notes else ""

    def _obey(self, command: str, value: str | None) -> None:
        if command in ("/emotion", "/strength") and not self.model.takes_emotion:
            raise UserError("this model takes no emotion")
        if command == "/emotion":
            self.model.reply(["你好"], value, max_length=1)  # Only the model can check a mix.
            self.emotion = value
            notice = f"emotion: {value or 'auto'}"
        elif command == "/strength":
            options = self.options | {"emotion_strength": value}
            notice = f"strength: {self.model.default_options.changed(**options).emotion_strength:g}"
            self.options = options
        elif command == "/clear":
            self.context.clear()
            notice = "new conversation"
        elif command == "/help":
            notice = _HELP.format(emotions=", ".join(self.model.emotions))
        else:
            raise UserError(unknown_name("command", command, re.findall(r"(?m)^/\w+", _HELP)))
        self.notices.print(notice, style="dim")


def _in_words(emotions: dict[str, float]) -> str:
    return " + ".join(f"{name} {share:.0%}" for name, share in leading_emotions(emotions).items())


def _typed_lines() -> Iterator[str]:
    with contextlib.suppress(ImportError):  # Windows has line editing without it.
        import readline  # noqa: F401
    try:
        while True:
            yield input("> ")
    except EOFError, KeyboardInterrupt:
        print()


def _piped_lines() -> Iterator[str]:
    """Yields lines as they arrive, so that another program can hold a conversation."""
    stream: Any = sys.stdin.buffer
    while lines := stream.read1(1 << 20):
        yield from decode_lines(lines if lines.endswith(b"\n") else lines + stream.readline())
