"""An OpenAI-compatible server that answers at once, so that all the time measured is ours."""

import asyncio
import json
import re
from contextlib import suppress

_ANSWER = (
    "Claro, se lo digo ahora mismo. Según nuestros documentos, eso se tramita en la secretaría "
    "del centro. ¿Necesita algo más?"
)
_OBJECTS = {"requests": [], "summary": "Pregunta por cuotas y matrícula.", "ready": True}


def _respond(body: bytes) -> str:
    request = json.loads(body or "{}")
    if request.get("stream"):
        events = [{"choices": [{"delta": {"content": f"{word} "}}]} for word in _ANSWER.split()]
        lines = [*map(json.dumps, events), "[DONE]"]
        return "".join(f"data: {line}\n\n" for line in lines)
    fields = request.get("response_format", {}).get("json_schema", {}).get("schema", {})
    content = json.dumps({name: _OBJECTS[name] for name in fields.get("properties", ())})
    return json.dumps({"data": [], "choices": [{"message": {"content": content}}]})


async def _serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    with suppress(asyncio.IncompleteReadError, ConnectionError):
        while True:
            head = await reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"content-length: (\d+)", head, re.IGNORECASE)
            body = _respond(await reader.readexactly(int(length[1]) if length else 0)).encode()
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
    writer.close()


async def main() -> None:
    server = await asyncio.start_server(_serve, "127.0.0.1", 0)
    print(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1", flush=True)
    await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(main())
