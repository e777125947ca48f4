"""A model on loopback for the real coding agents, which want their replies streamed. It makes scripted tool calls."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

USAGE = {"input_tokens": 10, "output_tokens": 10}


def messages(name, arguments, number):
    block = {"type": "tool_use", "id": f"toolu_{number}", "name": name, "input": {}}
    delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
    if not name:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "m", "content": []}
    yield {"type": "message_start", "message": message | {"usage": USAGE}}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": "tool_use" if name else "end_turn"}, "usage": USAGE}
    yield {"type": "message_stop"}


def responses(name, arguments, number):
    item = {"type": "function_call", "call_id": f"call_{number}", "name": name, "arguments": json.dumps(arguments)}
    if not name:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    yield {"type": "response.created", "response": {"id": f"resp_{number}"}}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": USAGE | {"total_tokens": 20}}}


def completions(name, arguments, number):
    function = {"name": name, "arguments": json.dumps(arguments)}
    calls = [{"index": 0, "id": f"call_{number}", "type": "function", "function": function}]
    delta = {"role": "assistant"} | ({"tool_calls": calls} if name else {"content": "Done."})
    chunk = {"id": f"chat_{number}", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    yield chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls" if name else "stop"}]}


FORMATS = {"/v1/messages": messages, "/v1/responses": responses, "/v1/chat/completions": completions}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, events = self.server, FORMATS.get(self.path.partition("?")[0])
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if not events:
            return self.send_error(404)
        server.requests.append({"key": self.headers["x-api-key"] or self.headers["authorization"], **request})
        name, arguments = server.script.pop(0) if server.script and request.get("tools") else ("", {})
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in events(name, arguments, len(server.requests)):
            heading = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{heading}data: {json.dumps(event)}\n\n".encode())
        return self.wfile.write(b"data: [DONE]\n\n" if events is completions else b"")

    def log_message(self, *_):
        pass


@contextmanager
def streaming_model(*script):
    """Each step is a tool's name and its arguments. After the last, the model says that it is done."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.url = list(script), [], f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
