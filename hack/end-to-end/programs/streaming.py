"""A model server that sends the start of its answer, and then takes ten minutes over the rest."""

import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        length = len(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"data: {length} bytes\n\n".encode())
        time.sleep(600)


ThreadingHTTPServer(("", 8080), Handler).serve_forever()
