"""Kombu's file transport, mended for a full disk: there it leaves empty files, and each one kills a worker."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

from annotation.whole_files import whole_file


class Channel(filesystem.Channel):
    supports_fanout = False  # Nothing is broadcast, so no table of queues need be kept in a file.

    def _put(self, queue: str, message: dict[str, Any], **_: Any) -> None:  # type: ignore[override]
        with whole_file(Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg")) as file:
            file.write(dumps(message).encode())  # type: ignore[no-untyped-call]


class Transport(filesystem.Transport):
    Channel = Channel
