"""Takes a form that arrives twice, as after a double click, once.

A submission is known by its sign-in, its address, its fields and the random `_submission` that `forms/submitting.js`
adds. Without scripts the CSRF token stands in for that, as it differs on each page served. Each submission has a file
in the home folder, whose lock makes a repeat wait for the first in any worker, and which then holds the answer.
"""

import hashlib
import json
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Self

from django.conf import settings
from django.contrib.messages.storage.cookie import CookieStorage
from django.core.files import locks
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from cards.disk.sweeping import remove_older_than

View = Callable[[HttpRequest], HttpResponse]

REPEAT_SECONDS = 60
_KEPT_SECONDS = 3600
_ID, _TOKEN, _SECRET = "_submission", "csrfmiddlewaretoken", "submission_secret"
#: The admin's buttons that differ only in the page that follows the save.
_SAVE_BUTTONS = ("_save", "_continue", "_addanother")


def once_per_submission(get_response: View) -> View:
    """Middleware that gives a repeat the first one's answer. It goes between the session's and the messages'."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_form(request):
            return get_response(request)
        content = _content(request)
        if _ID in request.POST:
            vars(request)[_SECRET] = _keyed("secret", content)
            fields = request.POST.copy()
            del fields[_ID]  # Some views refuse a field that they do not know.
            request.POST = fields  # type: ignore[assignment]
        with ExitStack() as stack:
            try:
                file = stack.enter_context(_locked_file(_keyed("file", content).hex()))
            except OSError:  # A full disk is no reason to refuse a form, least of all one that deletes something.
                return get_response(request)
            if answer := Answer.read(file):
                return answer.response()
            response = get_response(request)
            # Signing in or out sets cookies that must not be kept, and being sent to sign in is no success.
            same_session = request.session.session_key == request.COOKIES[settings.SESSION_COOKIE_NAME]
            if same_session and _is_finished(response):
                Answer.of(response).write(file)
            return response

    return middleware


def submission_secret(request: HttpRequest) -> bytes | None:
    """32 random bytes that a repeat of this submission gets too, and that are stored nowhere. None without scripts."""
    return getattr(request, _SECRET, None)


@dataclass(frozen=True)
class Answer:
    at: float
    status: int
    location: str
    content: str
    #: The cookie with the messages. Setting it again shows them once, whether or not the first answer arrived.
    messages: str

    @classmethod
    def of(cls, response: HttpResponse) -> Self:
        cookie = response.cookies.get(CookieStorage.cookie_name)
        location, messages = response.get("Location", ""), cookie.value if cookie else ""
        return cls(time.time(), response.status_code, location, response.text, messages)

    @classmethod
    def read(cls, file: IO[bytes]) -> Self | None:
        """The answer in the file, unless there is none, or it is cut short or too old."""
        file.seek(0)
        try:
            answer = cls(**json.load(file))
        except ValueError:
            return None
        return answer if time.time() - answer.at < REPEAT_SECONDS else None

    def write(self, file: IO[bytes]) -> None:
        with suppress(OSError):  # The form has been taken, and its user must hear so.
            file.truncate(0)
            file.write(json.dumps(asdict(self)).encode())

    def response(self) -> HttpResponse:
        response = HttpResponse(self.content, status=self.status, headers={"Cache-Control": "no-store"})
        if self.location:
            response["Location"] = self.location
        if self.messages:
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(CookieStorage.cookie_name, self.messages, secure=secure, httponly=True, samesite="Lax")
        return response


def _is_form(request: HttpRequest) -> bool:
    """Whether a signed-in browser sent a form as a page. A script's requests and the API's all count."""
    by_script = "HX-Request" in request.headers or "X-Requested-With" in request.headers
    if request.method != "POST" or by_script or request.path.startswith("/api/"):
        return False
    return settings.SESSION_COOKIE_NAME in request.COOKIES and _TOKEN in request.POST


def _is_finished(response: HttpResponse) -> bool:
    """Whether it redirects, or closes an admin's popup. Any other page is a preview or a refusal, and is made anew."""
    context = getattr(response, "context_data", None) or {}
    return response.status_code in (302, 303) or "popup_response_data" in context


def _content(request: HttpRequest) -> str:
    """All that tells this submission from another, as text."""
    ignored = (*_SAVE_BUTTONS, _TOKEN) if _ID in request.POST else _SAVE_BUTTONS
    fields = [(name, values) for name, values in request.POST.lists() if name not in ignored]
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            upload.seek(0)
            files.append((name, upload.name, digest.hexdigest()))
    return json.dumps([request.COOKIES[settings.SESSION_COOKIE_NAME], request.get_full_path(), fields, files])


def _keyed(purpose: str, content: str) -> bytes:
    """A digest that needs the site's secret key, because a form may hold a password."""
    return salted_hmac(f"{__name__}.{purpose}", content, algorithm="sha256").digest()


@contextmanager
def _locked_file(name: str) -> Iterator[IO[bytes]]:
    folder = Path(settings.CARDSITE_HOME) / "submissions"
    folder.mkdir(mode=0o700, exist_ok=True)
    remove_older_than(_KEPT_SECONDS, folder.iterdir())
    with (folder / name).open("a+b", buffering=0) as file:
        locks.lock(file, locks.LOCK_EX)
        try:
            yield file
        finally:
            locks.unlock(file)
