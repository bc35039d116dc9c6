"""A Redis that somebody else runs: TLS, permissions, options in its URL, failovers."""

import contextlib
import re
import shutil
import socket
import subprocess
import threading
from importlib import resources

import pytest
import redis
from click.testing import CliRunner

from service.cli import main
from service.private_redis import find_program
from tests.running import TINY, Process, RedisServer, answer, busy, free_port, serving, until
from workers import rq_adapter
from workers.limits import BadSetting
from workers.store import blobs
from workers.store.checks import PROBES, check_access, check_url
from workers.store.connection import RedisStore

PASSWORD = "only/for@tests"


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_the_service_runs_on_a_redis_with_a_password_and_tls(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --requirepass {PASSWORD}".split()
    server = Process(tmp_path, find_program(), *options, "--tls-cert-file", certificate, "--tls-key-file", key)
    try:
        until(lambda: "Ready to accept" in server.log or server.popen.poll() is not None)
        if "Bad directive" in server.log:
            pytest.skip("this Redis was built without TLS")
        url = f"rediss://:only%2Ffor%40tests@127.0.0.1:{port}/3?ssl_ca_certs={certificate}"
        with serving(tmp_path, DEEPEN_REDIS_URL=url) as service:
            assert service.run({"problem": TINY})["result"]["cost"] == 2
            commands = [word for process in service.process.family() for word in process.cmdline()]
            assert not any("tests" in text and "only" in text for text in [*commands, *service.process.log.split()])
    finally:
        server.kill()


def user_url(server, rules):
    server.client.execute_command(*f"ACL SETUSER few reset resetchannels on >word {rules}".split())
    return server.url.replace("//", "//few:word@")


@pytest.mark.parametrize(
    ("rules", "named", "remedy"),
    [
        ("~* +@all", "the channels deepen:*", "&deepen:*"),
        ("~deepen:* &* +@all", "the keys rq:*", "~rq:*"),
        ("~* &* +@all -@scripting -lpos", "the commands EVAL, EVALSHA, LPOS", "+eval +evalsha +lpos"),
    ],
)
def test_missing_permissions_are_named_with_their_remedy(store, redis_server, rules, named, remedy):
    url = user_url(redis_server, rules)
    for command in "serve", "api":
        result = CliRunner().invoke(main, [command, "--port", str(free_port()), "--redis-url", url])
        assert result.exit_code == 1 and named in result.output and result.output.endswith(f"USER {remedy}\n")
    check_access(user_url(redis_server, f"{rules} {remedy}"))
    assert redis_server.client.dbsize() == 0


def test_a_worker_names_a_wrong_password_and_leaves(parts):
    parts.redis.url = user_url(parts.redis, "").replace("word", "guess")
    worker = parts.worker()
    assert worker.popen.wait() == 1 and "password" in worker.log
    assert "Traceback" not in worker.log and "guess" not in worker.log


def test_every_command_of_the_script_is_checked_at_the_start():
    script = "".join(file.read_text() for file in (resources.files("workers.store") / "lua").iterdir())
    script += rq_adapter.lua_source()
    used = set(re.findall(r"redis\.p?call\('(\w+)'", script))
    assert len(used) > 20 and used <= {probe[0] for probe in PROBES}


@pytest.mark.parametrize(
    ("url", "named"),
    [
        ("redis://:secret@localhost/0?socket_timout=1", "socket_timout"),
        ("redis://:secret@localhost/0?socket_timeout=soon", "socket_timeout"),
        ("redis://:secret@localhost/0?ssl_ca_certs=ca.pem", "ssl_ca_certs"),
        ("redis://:secret@localhost/jobs", "database"),
        ("redis://:secret@localhost?decode_responses=true", "decode_responses"),
        ("redis://:secret/word@localhost", "percent-encoded"),
    ],
)
def test_a_mistake_in_the_url_is_named(url, named):
    with pytest.raises(BadSetting, match=named) as refusal:
        check_url(url)
    assert "secret" not in str(refusal.value)


def test_a_script_that_meets_a_full_redis_says_so(store, redis_server):
    redis_server.client.config_set("maxmemory", 1)
    try:
        with pytest.raises(redis.OutOfMemoryError):
            blobs.upload(store, b"content")
    finally:
        redis_server.client.config_set("maxmemory", 0)


def test_the_errors_of_redis_6_are_recognised(store):
    wrapped = "ERR Error running script (call to f_0): @user_script:1: @user_script: 1: -"
    for text, kind in ("OOM command not allowed", redis.OutOfMemoryError), ("READONLY You", redis.ReadOnlyError):
        with pytest.raises(kind):
            store.redis.eval("return {err = ARGV[1]}", 0, wrapped + text)


class Endpoint:
    """An address whose new connections go to the port in `target`, as those of a managed Redis do."""

    def __init__(self, target):
        self.target, self.listener = target, socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self.listener.accept()[0]:
                far = socket.create_connection(("127.0.0.1", self.target))
                for ends in (near, far), (far, near):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        with source, contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def pair(tmp_path_factory):
    """A primary, its replica, and an address that leads to the primary."""
    old, new = (RedisServer(tmp_path_factory.mktemp("redis")) for _ in range(2))
    endpoint = Endpoint(old.port)
    old.client.config_set("repl-diskless-sync-delay", 0)
    new.client.replicaof("127.0.0.1", old.port)
    until(lambda: new.client.info("replication")["master_link_status"] == "up")
    yield old, new, endpoint
    endpoint.listener.close()
    for server in old, new:
        server.process.kill()


def test_every_process_follows_a_failover_with_the_urls_options_and_the_least_permissions(tmp_path, pair):
    old, new, endpoint = pair
    rules = "~deepen:* ~rq:* &deepen:* +select +client|setname +multi " + " ".join(f"+{probe[0]}" for probe in PROBES)
    for server in old, new:
        user_url(server, rules)
    url = f"redis://few:word@127.0.0.1:{endpoint.port}/2?client_name=ours&protocol=3&health_check_interval=1"
    with serving(tmp_path, DEEPEN_REDIS_URL=url) as service:
        ref = answer(service.post("/v1/problems", TINY), 201)["id"]
        assert service.run({"problem": {"ref": ref}})["status"] == "succeeded"  # Now the children are connected too.
        running = service.running(service.submit(busy(600_000)))
        written = old.client.info("replication")["master_repl_offset"]
        until(lambda: new.client.info("replication")["slave_repl_offset"] >= written)

        # The old primary follows nobody, so whoever stays with it reads stale data and hears no news.
        old.client.replicaof("127.0.0.1", free_port())
        new.client.replicaof("NO", "ONE")
        until(lambda: service.post("/v1/jobs", {"problem": TINY}).status_code == 503)
        endpoint.target = new.port

        until(lambda: service.post(f"/v1/jobs/{running['id']}/stop").ok)
        assert service.finish(running)["status"] == "succeeded"
        ref = answer(service.post("/v1/problems", TINY | {"edges": [["a", "b", 5]]}), 201)["id"]
        assert service.run({"problem": {"ref": ref}})["result"]["cost"] == 5
        until(lambda: new.client.pubsub_numsub("deepen:news")[0][1] == 1)
        ours = [client for client in new.client.client_list() if client["user"] == "few"]
        assert len(ours) >= 4 and {(client["name"], client["db"]) for client in ours} == {("ours", "2")}
        assert "Traceback" not in service.process.log


def test_a_primary_that_falls_silent_costs_one_command(pair):
    old, new, endpoint = pair
    store = RedisStore(f"redis://127.0.0.1:{endpoint.port}?socket_timeout=1")
    pool = store.redis.connection_pool
    for connection in [pool.get_connection() for _ in range(3)]:
        pool.release(connection)
    old.process.family()[0].suspend()
    new.client.replicaof("NO", "ONE")
    endpoint.target = new.port
    with pytest.raises(redis.TimeoutError):
        store.redis.ping()
    for connection in [store.redis.connection_pool.get_connection() for _ in range(3)]:
        connection.send_command("PING")
        assert connection.read_response() == b"PONG"
