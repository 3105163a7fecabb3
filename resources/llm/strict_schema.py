"""Rewrites a JSON Schema to meet the rules of strict mode, which OpenAI and Anthropic enforce."""

import json
from typing import Any

Schema = dict[str, Any]

LIMITS = ("minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "format")


def strict(schema: Schema, keeps_limits: bool) -> Schema:
    """Requires every field, and allows no other.

    A limit that the server would refuse moves into the description, where the model still reads
    it. The reply is validated against the original.
    """
    refused = () if keeps_limits else LIMITS
    result = {keyword: value for keyword, value in schema.items() if keyword not in refused}
    result.pop("default", None)  # a required field has no use for one
    if hints := [f"{name}: {json.dumps(schema[name])}" for name in refused if name in schema]:
        result["description"] = " ".join([schema.get("description", ""), *hints]).strip()
    for keyword in result.keys() & {"properties", "$defs"}:
        result[keyword] = {name: strict(s, keeps_limits) for name, s in schema[keyword].items()}
    if "items" in schema:
        result["items"] = strict(schema["items"], keeps_limits)
    if "anyOf" in schema:
        result["anyOf"] = [strict(part, keeps_limits) for part in schema["anyOf"]]
    if "const" in schema:
        result["enum"] = [result.pop("const")]
    if "properties" in schema:
        result |= {"required": list(schema["properties"]), "additionalProperties": False}
    return {"$ref": schema["$ref"]} if "$ref" in schema else result


def fixed_keys(keys: list[str], value: Schema) -> Schema:
    """The keywords that give a dictionary exactly these keys. Strict mode allows no open one."""
    properties = dict.fromkeys(keys, value)
    return {"properties": properties, "required": keys, "additionalProperties": False}


def numbered_keys(count: int, value: Schema) -> Schema:
    return fixed_keys([str(number) for number in range(1, count + 1)], value)
