"""A server that speaks just enough of three providers' APIs to play `script`."""

import json
import os
import re
import uuid
from http.server import BaseHTTPRequestHandler

from tests.clients.script import NewFile, Shell, next_action

_LAST_WORDS = "I have stopped."


def _objects(value):
    """Every JSON object in a request, in order."""
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _objects(inner)


def _text(value):
    """Every string in a part of a request, in order."""
    if isinstance(value, dict | list):
        return "\n".join(map(_text, value.values() if isinstance(value, dict) else value))
    return value if isinstance(value, str) else ""


def _action(request, is_a_result):
    results = [_text(each) for each in _objects(request) if is_a_result(each)]
    return next_action(_text(request), results)


def _anthropic(request):
    has_a_shell = any(tool["name"] == "Bash" for tool in request.get("tools", ()))
    action = has_a_shell and _action(request, lambda each: each.get("type") == "tool_result")
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": _LAST_WORDS}
    if action:
        name, given = "Bash", action._asdict()
        if isinstance(action, NewFile):
            folder = re.search(r"orking directory: (\S+)", _text(request))[1]
            name = "Write"
            given = {"file_path": os.path.join(folder, action.path), "content": action.text}
        block = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    opening = {"id": f"msg_{uuid.uuid4().hex}", "type": "message", "role": "assistant"}
    opening |= {"model": request["model"], "content": [], "usage": usage}
    reason = "tool_use" if action else "end_turn"
    yield {"type": "message_start", "message": opening}
    yield {"type": "content_block_start", "index": 0, "content_block": block}
    yield {"type": "content_block_delta", "index": 0, "delta": delta}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}
    yield {"type": "message_stop"}


def _openai(request):
    """Codex offers its tools as functions of a JavaScript tool, `exec`."""
    action = _action(request, lambda each: str(each.get("type")).endswith("call_output"))
    item = {"type": "message", "role": "assistant"}
    item["content"] = [{"type": "output_text", "text": _LAST_WORDS}]
    if action:
        if isinstance(action, Shell):
            call = f"exec_command({json.dumps({'cmd': action.command})})"
        else:
            patch = f"*** Begin Patch\n*** Add File: {action.path}\n+{action.text}\n*** End Patch"
            call = f"apply_patch({json.dumps(patch)})"
        item = {"type": "custom_tool_call", "name": "exec", "call_id": uuid.uuid4().hex}
        item["input"] = f"text((await tools.{call}).output ?? '')"
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    yield {"type": "response.output_item.done", "item": item}
    yield {"type": "response.completed", "response": {"id": uuid.uuid4().hex, "usage": usage}}


def _google(request):
    part = {"text": _LAST_WORDS}
    if "json" in request.get("generationConfig", {}).get("responseMimeType", ""):
        # The client asks which model should take the request.
        part = {"text": json.dumps({"complexity_reasoning": "Routine.", "complexity_score": 1})}
    elif action := _action(request, lambda each: "functionResponse" in each):
        name, given = "run_shell_command", action._asdict()
        if isinstance(action, NewFile):
            name, given = "write_file", {"file_path": action.path, "content": action.text}
        part = {"functionCall": {"name": name, "args": given}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        routes = {"/messages": _anthropic, "/responses": _openai, "Content": _google}
        path = self.path.partition("?")[0]
        provider = next((routes[ending] for ending in routes if path.endswith(ending)), None)
        if provider is None:
            return self.send_error(404)
        events = list(provider(request))
        kind, body = "application/json", json.dumps(events[0])
        if not path.endswith(":generateContent"):
            named = (f"event: {event['type']}\n" if "type" in event else "" for event in events)
            kind = "text/event-stream"
            body = "".join(
                f"{n}data: {json.dumps(e)}\n\n" for n, e in zip(named, events, strict=True)
            )
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        return self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass
