"""What a file is for, as far as its path tells."""

import re

VENDORED = re.compile(r"(^|/)(_?vendor(ed)?|third[_-]?party|_?extern|site-packages|node_modules)/")
GENERATED = re.compile(r"_pb2(_grpc)?\.pyi?$")
TEST_FILE = re.compile(r"(^|/)(test_[^/]*|[^/]*_tests?)\.py$")
TEST_FOLDERS = {"tests", "__tests__", "unit_tests", "integration_tests"}
# Test folders only if they hold tests: a library may ship helpers for its users' tests under these names.
MAYBE_TEST_FOLDERS = {"test", "testing"}
TEST_FRAMEWORKS = ("pytest", "unittest", "django.test", "rest_framework.test", "hypothesis")

SCRIPT_FOLDERS = {"scripts", "script", "bin", "tools", "examples", "example", "samples", "docs", "doc", "benchmarks"}
# They build, test or document the project, and say nothing about what starts it.
TOOL_FILES = re.compile(r"(^|/)(setup|noxfile|conf|fabfile|tasks|dodo|hatch_build|sitecustomize|versioneer)\.py$")

PROGRAM_FILES = re.compile(
    r"(^|/)(__main__|manage|wsgi|asgi|gunicorn\.conf|gunicorn_config|locustfile|lambda_function|function_app)\.py$"
)
LOOSE_PROGRAM_FILES = re.compile(r"(^|/)(main|app|application|server|run|handler|index)\.py$")
