"""`make check-openapi`: holds a running service to its OpenAPI document, and tries clients that are generated from it.

It is outside `make test` because it takes minutes and needs Node.js and Java. Name `typescript`, `python_clients` or
`schemathesis` to run one. `EXAMPLES` sets how many requests are generated for each route.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import orjson

from service.catalogue import list_examples
from tests.running import serving

NODE_PACKAGES = ("openapi-typescript@7", "typescript@5")
PYTHON_PACKAGES = ("openapi-python-client==0.29.1", "openapi-generator-cli==7.26.0", "python-dateutil", "urllib3")
USAGE = """
import type {{ components, paths }} from "./api";

type JobRequest = NonNullable<paths["/v1/jobs"]["post"]["requestBody"]>["content"]["application/json"];

export const examples: JobRequest[] = {examples};

// @ts-expect-error
export const unknownType: JobRequest = {{ problem: {{ type: "maze" }} }};
// @ts-expect-error
export const wrongField: JobRequest = {{ problem: {{ type: "graph", edges: 5, start: "a", goal: "b" }} }};

export function move({{ status, result }}: components["schemas"]["Job"]): string | null | undefined {{
  return status === "succeeded" && result && "move" in result ? result.move : null;
}}
"""


def typescript(service, folder):
    """Every example must be a well-typed request, and wrong ones must not be."""
    if not shutil.which("npm"):
        sys.exit("The TypeScript check needs Node.js, and npm is not on the PATH.")
    examples = [example["request"] for example in list_examples()["examples"]]
    (folder / "openapi.yaml").write_bytes(service.get("/openapi.yaml").content)
    (folder / "usage.ts").write_text(USAGE.format(examples=orjson.dumps(examples, option=orjson.OPT_INDENT_2).decode()))
    steps = (
        ["npm", "install", "--silent", "--no-audit", "--prefix", ".", *NODE_PACKAGES],
        ["npx", "openapi-typescript", "openapi.yaml", "--output", "api.ts"],
        ["npx", "tsc", "--strict", "--noEmit", "--target", "es2022", "--moduleResolution", "bundler", "usage.ts"],
    )
    return all(subprocess.run(step, cwd=folder).returncode == 0 for step in steps)


def python_clients(service, folder):
    """The clients of both common generators must send every example, and read every reply, unchanged."""
    (folder / "openapi.yaml").write_bytes(service.get("/openapi.yaml").content)
    tools = folder / "generators" / "bin"
    steps = (
        [sys.executable, "-m", "venv", tools.parent],
        [tools / "pip", "install", "--quiet", *PYTHON_PACKAGES],
        [tools / "openapi-python-client", *"generate --path openapi.yaml --meta none --output-path first".split()],
        [tools / "openapi-generator-cli", *"generate -i openapi.yaml -g python --package-name second".split()],
        [tools / "python", Path(__file__).with_name("generated_clients.py"), service.url],
    )
    environment = os.environ | {"PATH": f"{tools}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": str(folder)}
    return all(
        subprocess.run(step, cwd=folder, env=environment, stdout=subprocess.DEVNULL).returncode == 0 for step in steps
    )


def schemathesis(service, folder):
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.yaml", "--url", service.url]
    options = [
        "--max-examples",
        os.environ.get("EXAMPLES", "25"),
        "--seed",
        "1",
        "--request-timeout",
        "90",
        "--no-shrink",
        "--continue-on-failure",
    ]
    options += ["--phases", "examples,fuzzing"]  # The other phases are not bounded by the number of examples.
    # No schema can say that a start must be one of the graph's nodes, so a request that fits may still be 422.
    return (
        subprocess.run([*command, *options, "--exclude-checks", "positive_data_acceptance"], cwd=folder).returncode == 0
    )


def main():
    checks = [
        check
        for check in (typescript, python_clients, schemathesis)
        if check.__name__ in (sys.argv[1:] or [check.__name__])
    ]
    # This service has no webhook secret, so it refuses every generated URL and calls none.
    with tempfile.TemporaryDirectory() as folder, serving(folder, DEEPEN_MAX_TIME_MS="100") as service:
        failed = [check.__name__ for check in checks if not check(service, Path(folder))]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
