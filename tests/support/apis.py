"""Small API descriptions, and what `diff` says of two."""

import json

TEXT = {"type": "string"}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def record(*required, **properties):
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def enum(*values):
    return {"type": "string", "enum": list(values)}


def body(schema):
    return {"content": {"application/json": {"schema": schema}}}


def operation(takes=None, gives=None, **keys):
    reply = {"description": "ok"} | (body(gives) if gives is not None else {})
    return {"responses": {"200": reply}} | ({"requestBody": body(takes)} if takes is not None else {}) | keys


def description(paths, version="3.0.3", **schemas):
    info = {"title": "Library", "version": "1"}
    return {"openapi": version, "info": info, "paths": paths, "components": {"schemas": schemas}}


def both_ways(schema, version="3.0.3", **schemas):
    """`Book` is sent by PUT /books and received by GET /books."""
    paths = {"/books": {"put": operation(takes=ref("Book")), "get": operation(gives=ref("Book"))}}
    return description(paths, version, Book=schema, **schemas)


def edited(document, path, value=None):
    """With `value` at the path, whose steps are parted by blanks; with none, without what is there."""
    result = holder = json.loads(json.dumps(document))
    *steps, last = (int(step[1:]) if step.startswith("#") else step for step in path.split())
    for step in steps:
        holder = holder[step]
    if value is None:
        del holder[last]
    else:
        holder[last] = value
    return result


def above_info(run):
    assert run.status in (0, 1), run.stdout + run.stderr
    found = [finding for finding in run.json["findings"] if finding["severity"] != "Info"]
    assert any(finding["severity"] == "Error" for finding in found) == bool(run.status)
    return found


def diff(cli, old, new, *options):
    return above_info(cli("diff", cli.write("old.json", old), cli.write("new.json", new), "--format", "json", *options))


def verdicts(cli, old, new):
    return [(finding["severity"], finding["code"], finding["subject"]) for finding in diff(cli, old, new)]


def broken(cli, old, new):
    """The directions that have an error."""
    return {finding["direction"] for finding in diff(cli, old, new) if finding["severity"] == "Error"}
