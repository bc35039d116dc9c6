"""The Redis that `deepen serve` runs: when its memory or its disk is full, and after a power cut."""

import os
import sys

import psutil
import pytest

from service.data_folder import DataFolder
from tests.running import TINY, answer, problem_document, serving, until


def large_problem(seed):
    return {"type": "graph", "edges": [[f"{seed}{os.urandom(500_000).hex()}", "b", 1]]}


def test_it_refuses_more_when_full_and_survives_zeros_at_the_end_of_its_log(tmp_path):
    with serving(tmp_path, workers=0, DEEPEN_MAX_REDIS_MB="8") as service:
        job, refs = service.submit({"problem": TINY}), []
        while (reply := service.post("/v1/problems", large_problem(len(refs)))).ok:
            refs.append(reply.json()["id"])
            assert len(refs) < 8
        assert "full" in problem_document(reply, 503)["detail"]
        assert service.delete(f"/v1/problems/{refs.pop()}").ok
    log_file = max((path for path in (tmp_path / "data").rglob("*.aof")), key=lambda path: path.stat().st_mtime)
    with log_file.open("ab") as file:
        file.write(b"*3\r\n$3\r\nSET\r\n$1" + bytes(2_500_000))
    with serving(tmp_path, workers=0) as service:
        assert service.job(job) == job and "2,500,000 bytes" in service.process.log
        assert {entry["id"] for entry in answer(service.get("/v1/problems"))["problems"]} == set(refs)


@pytest.mark.parametrize("content", [b"", b"*1\r\n$4\r\n\0\0\0\0\r\n", b"REDIS0009\xff\1\2\3\4\5\6\7\0"])
def test_a_sound_log_is_left_alone(tmp_path, content):
    (tmp_path / "appendonly.aof").write_bytes(content)
    assert DataFolder(tmp_path).prepare() and [file.read_bytes() for file in tmp_path.iterdir()] == [content]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process's files")
def test_it_waits_for_room_with_one_message(tmp_path):
    with serving(tmp_path, workers=0) as service:
        job, supervisor = service.submit({"problem": TINY}), service.process.family()[0]
        for process in supervisor, psutil.Process(int((tmp_path / "data" / "redis.pid").read_text())):
            process.rlimit(psutil.RLIMIT_FSIZE, (500_000, psutil.RLIM_INFINITY))
        problem_document(service.post("/v1/problems", large_problem(0)), 503)
        until(lambda: "Redis cannot write" in service.process.log)
        problem_document(service.post("/v1/jobs", {"problem": TINY}), 503)
        supervisor.rlimit(psutil.RLIMIT_FSIZE, (psutil.RLIM_INFINITY,) * 2)
        until(lambda: service.post("/v1/problems", large_problem(1)).ok)
        assert service.job(job) == job
        assert [service.process.log.count(text) for text in ("Redis cannot write", "A part died")] == [1, 1]
