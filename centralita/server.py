"""Run Daphne with the runtime on its event loop."""

import asyncio
import gc
import signal
from collections.abc import Callable

from daphne.endpoints import build_endpoint_description_strings
from daphne.server import Server, twisted_loop

from agents.addresses import remember_server_url
from agents.retell.frames import MAX_FRAME_BYTES
from centralita.asgi import build_application
from centralita.runtime import Runtime


class CannotListen(Exception):
    pass


def serve(
    runtime: Runtime,
    host: str,
    port: int,
    *,
    on_listening: Callable[[str], None],
    on_ready: Callable[[str], None],
) -> None:
    """Returns after a signal to stop. The callbacks get the local address."""
    starting: list[asyncio.Task[None]] = []

    async def start() -> None:
        try:
            url = _local_url(*server.listening_addresses[0])
            remember_server_url(url)
            on_listening(url)
            await runtime.start()
            # A full collection of the models' objects would stop the loop, and pongs with it.
            gc.freeze()
            on_ready(url)
        except Exception:
            server.stop()
            raise

    server = Server(
        build_application(runtime),
        endpoints=build_endpoint_description_strings(host=host, port=port),
        signal_handlers=False,
        websocket_max_message_size=MAX_FRAME_BYTES,
        websocket_max_frame_size=MAX_FRAME_BYTES,
        ready_callable=lambda: starting.append(twisted_loop.create_task(start())),
    )
    for number in (signal.SIGINT, signal.SIGTERM):
        twisted_loop.add_signal_handler(number, _stop_once, server)
    # Stopping drops the sockets with no close frame, the one ending that makes Retell redial.
    server.run()
    for task in starting:
        task.cancel()
    twisted_loop.run_until_complete(runtime.close())
    gc.unfreeze()
    if not starting:
        raise CannotListen
    if starting[0].done() and not starting[0].cancelled():
        starting[0].result()


def _stop_once(server: Server) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        # `make` passes on a signal that we have had already; the record must still be written.
        twisted_loop.add_signal_handler(number, lambda: None)
    server.stop()


def _local_url(host: str, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
