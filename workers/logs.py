"""Logs as one JSON object a line, on standard error. A record's `extra` fields become members of the object."""

import logging
import os

import orjson

from workers.timestamps import timestamp

STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonFormatter(logging.Formatter):
    def __init__(self, part: str) -> None:
        super().__init__()
        self.part = part

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": timestamp(int(record.created * 1e6)),
            "level": record.levelname.lower(),
            "part": self.part,
            "pid": record.process,
            "message": _encodable(record.getMessage()),
        }
        entry |= {name: value for name, value in vars(record).items() if name not in STANDARD_FIELDS}
        if record.exc_info:
            entry["traceback"] = _encodable(self.formatException(record.exc_info))
        return orjson.dumps(entry, default=str).decode()


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def configure(part: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter(part))
    level = logging.getLevelNamesMapping().get(os.environ.get("DEEPEN_LOG_LEVEL", "").upper(), logging.INFO)
    logging.basicConfig(handlers=[handler], level=level, force=True)
    logging.captureWarnings(True)
    logging.getLogger("rq.worker").setLevel(logging.WARNING)
