"""A small HTTP client for a real server on this machine, shaped like Django's test client so that `Form` can use it."""

from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

from tests.forms import Form


@dataclass
class Response:
    status_code: int
    headers: HTTPMessage
    text: str


class WebClient:
    def __init__(self, address, headers=None):
        self.host, self.headers, self.cookies = urlsplit(address).netloc, headers or {}, SimpleCookie()

    def get(self, url):
        return self.request("GET", url)

    def post(self, url, data):
        return self.request("POST", url, urlencode(data, doseq=True))

    def request(self, method, url, body=None):
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        headers = {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"} | self.headers
        connection = HTTPConnection(self.host, timeout=120)
        try:
            connection.request(method, url, body, headers)
            response = connection.getresponse()
            for header in response.headers.get_all("Set-Cookie", ()):
                self.cookies.load(header)
            return Response(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def sign_in(self, username="admin", password="password"):
        Form(self, "/admin/login/").set(username=username, password=password).save()
        return self
