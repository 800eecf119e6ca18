"""How the package talks to servers: who it says it is, and when and how long it tries again."""

import html
import re
import time
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx
import tenacity

from ceclcnn.progress import log

BUSY_STATUSES = frozenset({408, 429, 500, 502, 503, 504})
LONGEST_WAIT_SECONDS = 3600
_ERROR_PAGE_BYTES = 16_384
_QUOTED_CHARACTERS = 300
_MARKUP = re.compile(r"<(style|script)\b.*?(?:</\1>|\Z)|<[^<>]*>", re.DOTALL | re.IGNORECASE)


class ServerBusy(httpx.HTTPError):
    """The server cannot answer now, but may later."""

    def __init__(self, reason: str, response: httpx.Response) -> None:
        self.is_rate_limit = response.status_code == httpx.codes.TOO_MANY_REQUESTS
        self.seconds = _seconds(response.headers.get("Retry-After", ""))
        asked = f", retry after {self.seconds:.0f} s" if self.seconds else ""
        super().__init__(reason + asked)


def client(*, contact: str | None = None) -> httpx.Client:
    product = f"ceclcnn/{version('ceclcnn')}" + (f" ({contact})" if contact else "")
    return httpx.Client(
        headers={"User-Agent": f"{product} httpx/{httpx.__version__}"},
        follow_redirects=True,
        timeout=httpx.Timeout(60, connect=10),
    )


def check_status(response: httpx.Response) -> None:
    if response.is_success:
        return
    reason = f"HTTP {response.status_code} {response.reason_phrase}"
    explanation = _explanation(response)  # also frees the connection for the next attempt
    if response.status_code in BUSY_STATUSES:
        raise ServerBusy(reason, response)
    reason += f": {explanation}" if explanation else ""
    raise httpx.HTTPStatusError(reason, request=response.request, response=response)


def retrying(*, attempts: int) -> tenacity.Retrying:
    """Wait 1, 2, 4… seconds between attempts, or as long as the server asks if that is more."""
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(
            (httpx.TransportError, httpx.DecodingError, ServerBusy)
        ),
        wait=_wait,
        stop=tenacity.stop_after_attempt(attempts)
        | tenacity.stop_before_delay(LONGEST_WAIT_SECONDS),
        before_sleep=_announce,
        reraise=True,
    )


def _explanation(response: httpx.Response) -> str:
    """The first words of an error page, safe to print."""
    page = b""
    for block in response.iter_bytes():
        page += block
        if len(page) > _ERROR_PAGE_BYTES:
            break
    text = html.unescape(_MARKUP.sub(" ", page[:_ERROR_PAGE_BYTES].decode(errors="replace")))
    return "".join(filter(str.isprintable, " ".join(text.split())))[:_QUOTED_CHARACTERS]


def _seconds(retry_after: str) -> float:
    """Retry-After holds a number of seconds or a date."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(0.0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return 0.0


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _wait(state: tenacity.RetryCallState) -> float:
    error = _error(state)
    asked = error.seconds if isinstance(error, ServerBusy) else 0.0
    return max(asked, tenacity.wait_exponential(max=60)(state))


def _announce(state: tenacity.RetryCallState) -> None:
    log.info("%s; trying again in %.0f s", _error(state), state.upcoming_sleep)
