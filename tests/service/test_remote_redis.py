"""A worker on another host has only a URL, with a password and TLS."""

import shutil
import subprocess

import pytest

from service.private_redis import find_program
from tests.running import TINY, Process, free_port, serving, until

PASSWORD = "only/for@tests"


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_the_service_runs_on_a_redis_with_a_password_and_tls(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1".split()
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --requirepass {PASSWORD}".split()
    redis = Process(tmp_path, find_program(), *options, "--tls-cert-file", certificate, "--tls-key-file", key)
    try:
        until(lambda: "Ready to accept" in redis.log or redis.popen.poll() is not None)
        if "Bad directive" in redis.log:
            pytest.skip("this Redis was built without TLS")
        url = f"rediss://:only%2Ffor%40tests@127.0.0.1:{port}/3?ssl_ca_certs={certificate}"
        with serving(tmp_path, DEEPEN_REDIS_URL=url) as service:
            assert service.run({"problem": TINY})["result"]["cost"] == 2
            commands = [word for process in service.process.family() for word in process.cmdline()]
            assert not any("tests" in text and "only" in text for text in [*commands, *service.process.log.split()])
    finally:
        redis.kill()
