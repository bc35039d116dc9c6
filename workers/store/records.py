"""A job as Redis holds it, and as a caller sees it."""

from dataclasses import dataclass

from workers.store.connection import check_format
from workers.timestamps import timestamp

STATUSES = ("queued", "running", "succeeded", "failed", "cancelled")
# What it takes to show a job. The request is left out: it may be large.
SHOWN_FIELDS = (
    *("format", "owner", "status", "priority", "settled", "metadata", "attempts"),
    *("created", "started", "finished", "expires", "result", "stats", "warnings", "error"),
)


@dataclass(frozen=True)
class JobRecord:
    id: str
    fields: dict[str, bytes]

    def __post_init__(self) -> None:
        check_format(self.fields["format"])

    def text(self, name: str) -> str:
        return self.fields.get(name, b"").decode()

    @property
    def status(self) -> str:
        return self.text("status")

    @property
    def done(self) -> bool:
        return "finished" in self.fields

    def json(self) -> bytes:
        """Join the stored pieces of JSON without parsing them: a result may run to many megabytes."""
        fields = self.fields
        members = [
            b'"id":"%b","status":"%b"' % (self.id.encode(), fields["status"]),
            fields["settled"][1:-1],
            b'"priority":"%b","metadata":%b,"attempts":%b'
            % (fields["priority"], fields["metadata"], fields["attempts"]),
        ]
        for event in "created", "started", "finished", "expires":
            moment = f'"{timestamp(int(fields[event]))}"' if event in fields else "null"
            members.append(f'"{event}_at":{moment}'.encode())
        for name, absent in ("result", b"null"), ("stats", b"null"), ("warnings", b"[]"), ("error", b"null"):
            members.append(b'"%b":%b' % (name.encode(), fields.get(name, absent)))
        return b"{%b}" % b",".join(members)


@dataclass(frozen=True)
class BatchRecord:
    id: str
    done: bool
    job_ids: list[str]
