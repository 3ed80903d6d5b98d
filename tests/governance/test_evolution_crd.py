"""CustomResourceDefinitions: stored objects must still fit, and keep their fields."""

import json

import pytest

from support.apis import TEXT, edited, enum, record, verdicts
from support.oracles import validator

KEEPS = "x-kubernetes-preserve-unknown-fields"
RULE = {"rule": "self.copies > 0", "message": "None left"}
SPEC = record(
    copies={"type": "integer"},
    state=enum("in", "out"),
    tags={"type": "array", "items": TEXT},
    port={"x-kubernetes-int-or-string": True},
    extra={"type": "object", KEEPS: True},
    labels={"type": "object", "additionalProperties": TEXT},
) | {"x-kubernetes-validations": [RULE]}


def definition(kind):
    schema = {"openAPIV3Schema": record(metadata={"type": "object"}, spec=SPEC)}
    versions = [
        {"name": "v1", "served": True, "storage": True, "subresources": {"status": {}}, "schema": schema},
        {"name": "v0", "served": False, "storage": False, "schema": schema},
    ]
    names = {"kind": kind, "plural": kind.lower() + "s"}
    spec = {"group": "example.org", "scope": "Namespaced", "names": names, "versions": versions}
    return json.loads(
        json.dumps({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec})
    )


BOOK = definition("Book")
ROOT = "spec versions #0 schema openAPIV3Schema properties"
FIELDS = f"{ROOT} spec properties"


@pytest.mark.parametrize(
    ("path", "value", "expected"),
    [
        (f"{FIELDS} copies", None, ("field-removed", "Book.v1.spec.copies")),
        (f"{FIELDS} state enum", ["in"], ("enum-narrowed", "Book.v1.spec.state")),
        (f"{FIELDS} state enum", ["in", "out", "lost"], None),
        (f"{FIELDS} shelf", TEXT, None),
        (f"{ROOT} spec required", ["copies"], ("field-now-required", "Book.v1.spec.copies")),
        (f"{FIELDS} port", {"type": "integer"}, ("field-type-narrowed", "Book.v1.spec.port")),
        (f"{FIELDS} tags x-kubernetes-list-type", "set", ("constraint-tightened", "Book.v1.spec.tags")),
        (f"{FIELDS} tags x-kubernetes-list-type", "atomic", None),
        (f"{FIELDS} extra {KEEPS}", None, ("field-type-drift", "Book.v1.spec.extra")),
        (f"{FIELDS} labels", record(shelf=TEXT), ("constraint-tightened", "Book.v1.spec.labels")),
        (f"{ROOT} metadata", record(name=TEXT), None),
        (f"{ROOT} spec x-kubernetes-validations #0 rule", "self.copies > 1", ("definition-changed", "Book.v1.spec")),
        (f"{ROOT} spec x-kubernetes-validations #0 message", "All out", None),
        (f"{ROOT} spec x-kubernetes-validations", None, None),
        ("spec scope", "Cluster", ("definition-changed", "Book.v1")),
        ("spec names shortNames", ["bk"], None),
        ("spec versions #0 served", False, ("operation-removed", "Book.v1")),
        ("spec versions #0 subresources", None, ("operation-removed", "Book.v1")),
        ("spec versions #1", None, None),
    ],
)
def test_each_change_has_its_verdict(cli, path, value, expected):
    assert verdicts(cli, BOOK, edited(BOOK, path, value)) == ([("Error", *expected)] if expected else [])


@pytest.mark.parametrize(("rule", "is_same"), [
    ('self.state=="in"\n  || self.state in [ "a b" ]', True),
    ("self.state == 'in' || self.state in ['ab']", False),
    ("self.state == 'in' || self.statein ['a b']", False),
])  # fmt: skip
def test_the_layout_of_a_rule_is_no_change(cli, rule, is_same):
    path = f"{ROOT} spec x-kubernetes-validations #0 rule"
    old = edited(BOOK, path, "self.state == 'in' || self.state in ['a b']")
    assert verdicts(cli, old, edited(BOOK, path, rule)) == (
        [] if is_same else [("Error", "definition-changed", "Book.v1.spec")]
    )


def test_a_default_fills_a_required_field(cli):
    new = edited(edited(BOOK, f"{FIELDS} shelf", TEXT | {"default": "A"}), f"{ROOT} spec required", ["shelf"])
    assert verdicts(cli, BOOK, new) == []


def test_a_file_may_hold_several_beside_other_objects(cli):
    def manifest(*kinds):
        return "".join(f"---\n{json.dumps(one)}\n" for one in [{"kind": "Namespace"}, *map(definition, kinds)])

    cli.write("old/all.yaml", manifest("Book", "Map"))
    cli.write("new/all.yaml", manifest("Book"))
    for side in ("old", "new"):
        cli.write(f"{side}/others.yaml", f"kind: Service\n---\nkind: Deployment\nreplicas: {side}\n")
    found = cli("diff", "old", "new", "--format", "json").json["findings"]
    assert [(one["code"], one["subject"]) for one in found if one["severity"] != "Info"] == [
        ("operation-removed", "Map.v1")
    ]


def test_a_version_converts_with_a_record_of_its_rules(cli):
    result = cli(
        "transform", cli.write("book.json", BOOK), "--to", "jsonschema", "--root", "Book.v1", "--format", "json"
    ).json
    accepts = validator(result["schema"]).is_valid
    assert [accepts({"spec": {"port": port}}) for port in (80, "http", True)] == [True, True, False]
    assert any("self.copies > 0" in loss["explanation"] for loss in result["lossiness"])
