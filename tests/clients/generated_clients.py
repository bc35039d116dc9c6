"""Sends every example through the two clients that openapi_check.py has generated, to the service at `argv[1]`."""

import importlib
import json
import sys
import urllib.request

URL = sys.argv[1]


def plain(value):
    """Leave out what a client may write differently: null fields, and times."""
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items() if item is not None and not name.endswith("_at")}
    return [plain(item) for item in value] if isinstance(value, list) else value


def call(path, body=None):
    with urllib.request.urlopen(URL + path, body and json.dumps(body).encode()) as reply:
        return json.load(reply)


for package in "first", "second":
    models = importlib.import_module(f"{package}.models")
    for example in call("/v1/examples")["examples"]:
        request = example["request"] | {"budget": example["request"].get("budget", {}) | {"time_ms": 50}}
        sent = models.JobRequest.from_dict(request).to_dict()
        assert plain(sent) == plain(request), (package, example["name"])
        assert sent["problem"].get("weight", "") is not None, (package, example["name"])
        job = call("/v1/jobs?wait=60", sent)
        assert job["status"] == "succeeded", (package, example["name"])
        assert plain(models.Job.from_dict(job).to_dict()) == plain(job), (package, example["name"])
