"""The HTTP plumbing that the API and the chat page share: sockets, access, bodies and errors."""

import contextlib
import errno
import ipaddress
import secrets
import socket
import threading
from collections.abc import Iterator, Mapping
from typing import Any

import pydantic
import uvicorn
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from keras_tgeacm.errors import UserError

LOOPBACK = "127.0.0.1"
MAX_BODY_BYTES = 1 << 20

_DRAIN_SECONDS = 60
_KEEP_ALIVE_SECONDS = 75  # Longer than clients keep a connection, so that they close it first.


class Refusal(HTTPException):
    """An HTTP error with the `code` and `param` of the OpenAI protocol's error object."""

    def __init__(
        self,
        status: int,
        message: str,
        code: str | None = None,
        param: str | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(status, message, headers)
        self.code = code
        self.param = param


def new_app() -> FastAPI:
    """Returns an app without routes or telemetry, whose errors have the OpenAI protocol's shape."""
    return FastAPI(
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        exception_handlers={HTTPException: _error_response, UserError: _error_response},
    )


def require_access(request: Request, api_key: str | None = None) -> None:
    """Refuses a request that lacks the key or, if there is none, names another host.

    A web page can reach loopback through a name of its own that it points there (DNS rebinding).
    """
    if api_key:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        is_right = secrets.compare_digest(given.strip().encode("latin-1"), api_key.encode())
        if not (is_right and scheme.lower() == "bearer"):
            raise Refusal(
                401,
                "Send the API key in the header 'Authorization: Bearer KEY'.",
                "invalid_api_key",
                headers={"WWW-Authenticate": "Bearer"},
            )
    elif not _is_loopback(request.url.hostname or ""):
        raise Refusal(403, "A server without an API key answers only as localhost or 127.0.0.1.")


async def read_body[Body: pydantic.BaseModel](request: Request, schema: type[Body]) -> Body:
    """Parses a JSON body. One that is too large is refused before the rest of it is read."""
    _require_small(int(request.headers.get("content-length", 0)))
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            _require_small(len(body))
        return schema.model_validate_json(body)
    except ClientDisconnect:
        raise Refusal(400, "The request ended before its body did.") from None
    except pydantic.ValidationError as error:
        problem = error.errors(include_input=False)[0]
    param = ".".join(map(str, problem["loc"])) or None
    reason = problem["msg"].removeprefix("Value error, ")
    raise Refusal(400, f"{param}: {reason}" if param else reason, param=param)


def error_body(error: Exception) -> dict[str, Any]:
    """The OpenAI protocol's error object."""
    refusal = _as_refusal(error)
    kinds = {429: "rate_limit_error", 500: "server_error", 502: "server_error"}
    fields = {
        "message": refusal.detail,
        "type": kinds.get(refusal.status_code, "invalid_request_error"),
        "param": getattr(refusal, "param", None),
        "code": getattr(refusal, "code", None),
    }
    return {"error": fields}


class Listener:
    """A bound port, taken before a model is loaded so that a busy one is reported at once.

    The first free one of `ports` is taken; port 0 lets the system choose.
    """

    def __init__(self, *ports: int, host: str = LOOPBACK, api_key: str | None = None) -> None:
        try:
            family, kind, protocol, _, address = socket.getaddrinfo(
                LOOPBACK if host == "localhost" else host, 0, type=socket.SOCK_STREAM
            )[0]
        except socket.gaierror, UnicodeError:
            raise UserError(f"--host {host!r} is not an address of this machine.") from None
        if not api_key and not _is_loopback(str(address[0])):
            raise UserError(
                f"other machines can reach {host}, so it needs an API key: set TGEACM_API_KEY."
            )
        self.socket = socket.socket(family, kind, protocol)
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # For quick restarts.
        for port in ports:
            try:
                self.socket.bind((address[0], port, *address[2:]))
                return
            except OSError as error:
                failure = error
        self.socket.close()
        if failure.errno == errno.EADDRINUSE:
            raise UserError(f"port {port} is already in use. Choose another with --port.")
        raise UserError(f"cannot listen on {host}, port {port}: {failure.strerror}.")

    @property
    def url(self) -> str:
        host, port, *_ = self.socket.getsockname()
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def serve(self, app: FastAPI) -> None:
        """Serves until SIGINT or SIGTERM, answers the requests under way, and raises the signal."""
        _server(app).run([self.socket])

    @contextlib.contextmanager
    def serving(self, app: FastAPI) -> Iterator[str]:
        """Serves in a thread for the length of a `with` block, and yields the URL."""
        server = _server(app)
        thread = threading.Thread(target=server.run, args=[[self.socket]])
        self.socket.listen()
        thread.start()
        try:
            yield self.url
        finally:
            server.should_exit = True
            thread.join()


def _server(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # A URL can hold a message.
        proxy_headers=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=_DRAIN_SECONDS,
    )
    return uvicorn.Server(config)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _require_small(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise Refusal(413, f"A request may hold {MAX_BODY_BYTES:,} bytes.", "request_too_large")


async def _error_response(_: Request, error: Exception) -> JSONResponse:
    refusal = _as_refusal(error)
    return JSONResponse(error_body(refusal), refusal.status_code, refusal.headers)


def _as_refusal(error: Exception) -> HTTPException:
    return error if isinstance(error, HTTPException) else Refusal(400, str(error))
