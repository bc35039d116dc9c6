"""`make check-openapi`: holds a running service to its OpenAPI document, and compiles TypeScript types made from it.

It is outside `make test` because it takes minutes and needs Node.js. Name `typescript` or `schemathesis` to run one.
`EXAMPLES` sets how many requests are generated for each route.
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
        # Otherwise a request would have to spell out every field that has a default.
        ["npx", "openapi-typescript", "openapi.yaml", "--output", "api.ts", "--default-non-nullable=false"],
        ["npx", "tsc", "--strict", "--noEmit", "--target", "es2022", "--moduleResolution", "bundler", "usage.ts"],
    )
    return all(subprocess.run(step, cwd=folder).returncode == 0 for step in steps)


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
    checks = [check for check in (typescript, schemathesis) if check.__name__ in (sys.argv[1:] or [check.__name__])]
    # This service has no webhook secret, so it refuses every generated URL and calls none.
    with tempfile.TemporaryDirectory() as folder, serving(folder, DEEPEN_MAX_TIME_MS="100") as service:
        failed = [check.__name__ for check in checks if not check(service, Path(folder))]
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
