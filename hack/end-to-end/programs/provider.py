"""Enough of an OIDC provider for the login proxy to start, and a backend that repeats the token and the cookies."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

ISSUER = "http://echo.opendatahub:8080"
ENDPOINTS = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path == "/echo":
            body = f"{self.headers['X-Forwarded-Access-Token']} {self.headers['Cookie']}"
        else:
            body = json.dumps({"issuer": ISSUER} | {key: f"{ISSUER}/{path}" for key, path in ENDPOINTS.items()})
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body.encode())


ThreadingHTTPServer(("", 8080), Handler).serve_forever()
