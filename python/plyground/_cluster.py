"""A Dask client, as Rust asks for it: tasks and their answers are text, and Dask does the rest."""

from __future__ import annotations

import pickle
import queue
import uuid
from collections.abc import Sequence
from functools import lru_cache

from . import _core

try:
    import cloudpickle
    from distributed import Client, Future, get_worker
except ImportError as error:
    raise ImportError('a cluster needs Dask: pip install "plyground[cluster]"') from error


class Workers:
    """The workers of a client, for one call."""

    def __init__(self, client: Client, guests: Sequence[object]) -> None:
        if not isinstance(client, Client):
            raise TypeError(f"`client` is a distributed.Client, not {client!r}")
        self._client = client
        self._pending: set[Future[str]] = set()
        self._finished: queue.SimpleQueue[Future[str]] = queue.SimpleQueue()
        self._guests: bytes | Future[bytes] = cloudpickle.dumps(list(guests))
        if any(guests):
            # They may be large, so they are sent once: as a task, which outlives its worker.
            self._guests = client.submit(
                bytes, self._guests, key=f"plyground-players-{uuid.uuid4().hex}"
            )

    def slots(self) -> int:
        """How many tasks can run at once, now."""
        return sum(self._client.nthreads().values())

    def submit(self, task: str) -> None:
        """Hands a task to the scheduler."""
        future = self._client.submit(_work, self._guests, task, key=f"plyground-{uuid.uuid4().hex}")
        self._pending.add(future)
        future.add_done_callback(self._finished.put)

    def receive(self, seconds: float) -> str | None:
        """The answer of any task, if one comes in time."""
        try:
            future = self._finished.get(timeout=seconds)
        except queue.Empty:
            return None
        if future not in self._pending:
            return None
        self._pending.remove(future)
        return str(future.result())

    def close(self) -> None:
        """Gives up the tasks that have no answer yet."""
        pending, self._pending = self._pending, set()
        if pending and self._client.status == "running":
            self._client.cancel(list(pending))


@lru_cache(maxsize=4)
def _unpack(guests: bytes) -> Sequence[object]:
    return list(pickle.loads(guests))


def _work(guests: bytes, task: str) -> str:
    worker = get_worker()
    tasks, key = worker.state.tasks, worker.get_current_task()

    # Dask can't end a task that has begun, but it does mark it.
    def is_cancelled() -> bool:
        return getattr(tasks.get(key), "state", None) == "cancelled"

    return _core.work(task, _unpack(guests), is_cancelled)
