"""Bad Wi-Fi on loopback: a relay that delays, holds back or cuts what passes through it."""

import asyncio
import threading
from contextlib import contextmanager, suppress


class SlowLink:
    """`up_s` delays what the client sends, and `down_s` what it gets. Change them at any time."""

    def __init__(self, target_port):
        self.up_s = self.down_s = 0
        self.holding = False  # nothing gets through, and nothing is lost
        self.cut = False  # connections end, and new ones too
        self._target_port = target_port

    async def _relay(self, reader, writer):
        with suppress(OSError, asyncio.CancelledError):
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._target_port)
            ways = [
                self._pump(reader, far_writer, "up_s"),
                self._pump(far_reader, writer, "down_s"),
            ]
            tasks = [asyncio.create_task(each) for each in (*ways, self._until_cut())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                far_writer.close()
        writer.close()

    async def _until_cut(self):
        while not self.cut:
            await asyncio.sleep(0.01)

    async def _pump(self, reader, writer, delay):
        loop, queue = asyncio.get_running_loop(), asyncio.Queue()

        async def take():
            with suppress(OSError):
                while data := await reader.read(65536):
                    queue.put_nowait((loop.time() + getattr(self, delay), data))
            queue.put_nowait((0, b""))

        taking = asyncio.create_task(take())
        try:
            while (item := await queue.get())[1]:
                await asyncio.sleep(max(item[0] - loop.time(), 0))
                while self.holding:
                    await asyncio.sleep(0.01)
                if not self.cut:
                    writer.write(item[1])
        finally:
            taking.cancel()


@contextmanager
def slow_link(target_port):
    """The link, whose `port` leads to the target's."""
    link, started, done = SlowLink(target_port), threading.Event(), threading.Event()

    async def run():
        server = await asyncio.start_server(link._relay, "127.0.0.1", 0)
        link.port = server.sockets[0].getsockname()[1]
        started.set()
        await asyncio.to_thread(done.wait)
        server.close()

    thread = threading.Thread(target=lambda: asyncio.run(run()), daemon=True)
    thread.start()
    started.wait()
    try:
        yield link
    finally:
        done.set()
        thread.join()
