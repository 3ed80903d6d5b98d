"""Conversions with a hint, a guide or a plan."""

from support.product import record

STRING, INTEGER, BOOLEAN = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
PERSON = record("Person", ["id", "first", "last"], id=INTEGER, first=STRING, last=STRING, nick=STRING, active=BOOLEAN)


def mapping(sources, targets, transform=None):
    return {"sourceElementIds": sources.split(), "targetElementIds": targets.split()} | ({"transformName": transform} if transform else {})


def options(cli, hint=None, guide=None):
    given = ["--hint", cli.write("hint.json", hint)] if hint is not None else []
    return given + (["--guide", cli.write("guide.json", guide)] if guide is not None else [])


def convert(cli, source=PERSON, *more, hint=None, guide=None):
    return cli.convert("jsonschema", source, "jsonschema", *options(cli, hint, guide), *more)


def refusal(cli, source=PERSON, *more, hint=None, guide=None):
    run = cli("transform", cli.write("input.json", source), "--to", "jsonschema", *options(cli, hint, guide), *more)
    assert (run.status, run.stdout) == (2, "")
    return run.stderr.splitlines()[0]


def element_pairs(result):
    return [
        (" ".join(step["sourceElementIds"]), " ".join(step["targetElementIds"]), step["origin"])
        for step in result.plan["operations"]
        if step["kind"] == "ElementMapping"
    ]
