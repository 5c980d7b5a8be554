"""The same script behind an OpenAI-compatible server on loopback, for a real `serve`."""

import json
import select
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.script import Crash, Hold, Script

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class _Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        self._send_json({"data": [{"id": MODEL}]})

    def do_POST(self):
        script = self.server.script
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind = (
            "stream" if body.get("stream") else "json" if "response_format" in body else "prefill"
        )
        asked = script.note(body["messages"], kind)
        try:
            if self.server.down:
                self.send_error(503)
            elif kind == "stream":
                self._stream(script.pieces(asked))
            elif kind == "json":
                schema = body["response_format"]["json_schema"]["schema"]
                if "requests" in schema["properties"] and script.json_held:
                    script.json_held.wait()
                self._send_completion(json.dumps(script.json_for(asked, schema)))
            else:
                self._send_completion(".")
        except ConnectionError:
            asked.aborted = True
        asked.over = True

    def _stream(self, pieces):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for piece in pieces:
            if piece is Crash:
                return
            if isinstance(piece, Hold):
                while not piece.wait(0.005):
                    if select.select([self.connection], [], [], 0)[0]:
                        raise ConnectionError
            else:
                self._event({"choices": [{"delta": {"content": piece}}]})
        self._event({"choices": [{"delta": {}, "finish_reason": "stop"}]})
        usage = {"prompt_tokens": 500, "completion_tokens": len(pieces)}
        self._event(
            {"choices": [], "usage": usage | {"prompt_tokens_details": {"cached_tokens": 320}}}
        )
        self.wfile.write(b"data: [DONE]\n\n")

    def _event(self, event):
        self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def _send_completion(self, text):
        self._send_json({"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})

    def _send_json(self, value):
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@contextmanager
def model_server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.down = Script(), False
        server.environment = {
            "CENTRALITA_ENGINE": "openai",
            "CENTRALITA_ENGINE_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "CENTRALITA_MODEL": MODEL,
        }
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
