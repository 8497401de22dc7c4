"""Replies from a TF Serving process, over its REST protocol. TensorFlow is not imported."""

import json
import math
import re
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import requests

from keras_tgeacm.decoding.answers import Outputs
from keras_tgeacm.decoding.export_format import Columns
from keras_tgeacm.decoding.responder import Responder
from keras_tgeacm.errors import UserError
from keras_tgeacm.serving.configuration import MODEL_NAME

_MODEL_PATH = re.compile(r".*/v1/models/[^/:]+(/versions/\d+|/labels/[^/:]+)?", re.IGNORECASE)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
_QUOTED_CHARACTERS = 500


class ServerError(UserError):
    """The server was out of reach, too slow, or answered with an error."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status, if there was an answer."""


class Client(Responder):
    """A served export, with the `reply`, `score` and `rank` of a local model.

    `url` is a server, as `http://localhost:8501`, or one model on it, as
    `http://localhost:8501/v1/models/tgeacm/versions/2`. A request is given up when the server
    stays silent for `timeout` seconds.
    """

    def __init__(self, url: str, timeout: float = 30.0) -> None:
        if not 0 < timeout < math.inf:
            raise UserError(f"the time-out must be a number of seconds above 0, not {timeout}")
        self.url = _model_url(url)
        self.timeout = timeout
        self._session = requests.Session()
        # A proxy in the environment would be sent the posts meant for this machine.
        self._session.trust_env = urlsplit(self.url).hostname not in _THIS_MACHINE
        described = self._predict("describe", post=[""])
        try:
            self.adopt(json.loads(described[0]))
        except UserError:
            raise
        except LookupError, TypeError, ValueError:
            raise ServerError(f"{self.url} serves no export that this version can read") from None

    def run(self, signature: str, inputs: Columns) -> Outputs:
        outputs = self._predict(signature, **inputs)
        return {name: np.asarray(values) for name, values in outputs.items()}

    def _predict(self, signature: str, **inputs: list[Any]) -> Any:
        """Calls a signature, and returns its outputs by name, or its only output without one."""
        request = json.dumps({"signature_name": signature, "inputs": inputs}, ensure_ascii=False)
        answer = self._post(request.encode(errors="ignore"))  # Drops halves of surrogate pairs.
        text = answer.content.decode(errors="replace")
        fields = _json_object(text)
        if answer.status_code == 200 and "outputs" in fields:
            return fields["outputs"]
        reason = " ".join(str(fields.get("error", text))[:_QUOTED_CHARACTERS].split())
        raise ServerError(f"{self.url} answered {answer.status_code}: {reason}", answer.status_code)

    def _post(self, body: bytes) -> requests.Response:
        try:
            return self._session.post(
                f"{self.url}:predict",
                data=body,
                headers={"Content-Type": "application/json"},
                timeout=self.timeout,
                allow_redirects=False,
            )
        except requests.Timeout:
            raise ServerError(f"{self.url} did not answer in {self.timeout:g} s") from None
        except requests.RequestException as error:
            raise ServerError(
                f"no answer from {self.url}: {_first_cause(error)}. "
                "Is TF Serving running, with its REST interface on that port?"
            ) from error


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def _model_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        path = parts.path.rstrip("/").removesuffix(":predict") or f"/v1/models/{MODEL_NAME}"
        valid = is_url(url.strip()) and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not (valid and _MODEL_PATH.fullmatch(path)) or parts.query or "@" in parts.netloc:
        raise UserError(
            "a served model's URL looks like http://localhost:8501 "
            f"or http://localhost:8501/v1/models/{MODEL_NAME}, with no password or query"
        )
    return f"{parts.scheme}://{parts.netloc}{path}"


def _json_object(text: str) -> dict[str, Any]:
    """Parses a JSON object. Anything else, such as a proxy's error page, gives an empty one."""
    try:
        value = json.loads(text)  # Unlike orjson, it reads the server's NaN and -Infinity.
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _first_cause(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error
