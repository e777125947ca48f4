"""GitHub's OpenAPI description: what a request may say, and what a reply must hold."""

import json
import re
from functools import cache

from openapi_schema_validator import OAS30Validator

from tests.support.made import made

BLANKS = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


@cache
def description():
    return json.loads(made("build/github-openapi.json").read_bytes())


def resolved(node):
    while "$ref" in node:
        _, _, kind, name = node["$ref"].split("/")
        node = description()["components"][kind][name]
    return node


@cache
def _templates():
    patterns = {
        template: re.sub(r"{[\w-]+}", "[^/]+", template.replace("{ref}", ".+")) for template in description()["paths"]
    }
    return sorted(patterns.items(), key=lambda pair: pair[0].count("{"))


class Operation:
    def __init__(self, method, path):
        paths = description()["paths"]
        known = (paths[each] for each, pattern in _templates() if re.fullmatch(pattern, path))
        self._spec = next((methods[method.lower()] for methods in known if method.lower() in methods), None)
        assert self._spec, f"GitHub has no {method} {path}"

    def check_request(self, query, body):
        parameters = {each["name"]: each["schema"] for each in map(resolved, self._spec.get("parameters", []))}
        for name, value in query.items():
            _validate(int(value) if value.isdigit() else value, parameters[name])
        if isinstance(body, list) and self._spec["operationId"] == "issues/add-labels":
            body = {"labels": body}  # the schema's own text allows "an `array` of labels directly", as PyGithub sends
        if body is not None:
            schema = _json_schema(self._spec["requestBody"])
            _validate(body, schema)
            assert "properties" not in schema or body.keys() <= schema["properties"].keys(), body

    def reply(self, status, body):
        """The body, with a blank for each required field that it leaves out. The description lists only some errors."""
        response = self._spec["responses"].get(str(status))
        assert response or status >= 400, f"{status} is no reply of {self._spec['operationId']}"
        if not response or not (schema := _json_schema(resolved(response))):
            return body
        body = _filled(body, schema)
        _validate(body, schema)
        return body


def _json_schema(message):
    return message.get("content", {}).get("application/json", {}).get("schema")


def _validate(value, schema):
    validator = OAS30Validator({**schema, "components": description()["components"]})
    faults = [f"{error.json_path}: {error.message}" for error in validator.iter_errors(value)]
    assert not faults, faults


def _filled(value, schema):
    schema = resolved(schema)
    if "allOf" in schema and isinstance(value, dict):
        return _filled(value, schema["allOf"][0])
    if "oneOf" in schema and isinstance(value, dict):
        return _filled(value, schema["oneOf"][-1])
    if isinstance(value, list):
        return [_filled(item, schema["items"]) for item in value]
    if not isinstance(value, dict):
        return value
    properties = schema.get("properties", {})
    whole = {name: _blank(properties[name]) for name in schema.get("required", [])} | value
    return {name: _filled(item, properties[name]) if name in properties else item for name, item in whole.items()}


def _blank(schema):
    schema = resolved(schema)
    if "allOf" in schema:  # `nullable` beside it does not reach the schema within
        return _filled({}, schema["allOf"][0])
    if schema.get("nullable"):
        return None
    if schema.get("format") == "date-time":
        return "2020-01-01T00:00:00Z"
    return schema["enum"][0] if "enum" in schema else BLANKS[schema["type"]]
