"""buf's four categories on proto2, proto3 and editions, and buf.yaml."""

import json
import os
import random
import re

import pytest

from support import edits_protobuf, outside
from support.apis import above_info
from support.product import proto
from support.protos import EDITION, PROTO2
from support.repository import Repository

PROTO3 = re.sub(r" \[.*\]|  (option|extensions|reserved legacy).*\n|(?s:extend .*)", "", EDITION)
PROTO3 = PROTO3.replace('edition = "2023"', 'syntax = "proto3"').replace("SMALL = 3", "SMALL = 0")
CASES = int(os.environ.get("COREMODELS_BUF_CASES", "120"))


def errors(run):
    return [finding for finding in above_info(run) if finding["severity"] == "Error"]


@pytest.mark.parametrize("text", [PROTO2, PROTO3, EDITION], ids=["proto2", "proto3", "edition"])
def test_seeded_edits_get_the_verdict_of_buf_in_each_category(cli, text):
    buf = outside.folder("COREMODELS_TOOLS_BIN") / "buf"
    seeded = random.Random(11)
    pairs = {}
    for case in range(CASES):
        own = text.replace("shop.v1", f"shop.case{case}")
        pairs[f"{case}.proto"] = seeded.sample(
            [own, edits_protobuf.edited(own, seeded, edits_protobuf.WiderEditor)[0]], 2
        )
    for category in ["file", "package", "wire-json", "wire"]:
        verdicts = edits_protobuf.broken_rules(buf, cli.folder, pairs, category.upper().replace("-", "_"))
        pairs = {name: pairs[name] for name in verdicts}
        ours = {name: set() for name in verdicts}
        for finding in errors(cli("diff", "old", "new", "--rules", category, "--format", "json")):
            ours[finding["file"].rpartition("/")[2]].add(re.search(r"\((\w+)\)$", finding["detail"])[1])
        wrong = {
            name: (ours[name], rules, set(pairs[name][0].splitlines()) ^ set(pairs[name][1].splitlines()))
            for name, rules in verdicts.items()
            if bool(ours[name]) != bool(rules) or not (ours[name] <= rules or "FILE_SAME_PACKAGE" in rules)
        }
        assert not wrong, f"{category}: {wrong}"
        assert 10 < sum(map(bool, verdicts.values())) < len(verdicts) - 10


def test_a_message_may_move_within_its_package_unless_files_count(cli):
    size, crate = "message Size { int32 depth = 1; }", "message Crate { string name = 1; }"
    cli.write("old/a.proto", proto(f"package p; {size} {crate}"))
    cli.write("new/a.proto", proto(f"package p; {crate}"))
    cli.write("new/b.proto", proto(f"package p; {size}"))
    assert [cli("diff", "old", "new", "--rules", rules).status for rules in ("file", "package", "wire")] == [1, 0, 0]
    cli.write("new/b.proto", proto(f"package p; {size.replace('int32', 'string')}"))
    (finding,) = errors(cli("diff", "old", "new", "--rules", "wire", "--format", "json"))
    assert (finding["subject"], finding["file"]) == ("Size.depth", "new/b.proto")


@pytest.mark.parametrize(
    ("breaking", "status"),
    [
        ({}, 1),
        ({"use": ["WIRE"]}, 0),
        ({"except": ["FIELD_SAME_NAME"]}, 1),
        ({"except": ["FIELD_SAME_NAME", "FIELD_SAME_JSON_NAME"]}, 0),
        ({"ignore": ["proto/size"]}, 0),
        ({"ignore": ["proto/crate"]}, 1),
        ({"ignore_only": {"FILE": ["proto/size/size.proto"]}}, 0),
        ({"ignore_unstable_packages": True}, 0),
        ({"use": ["WIER"]}, 2),
    ],
)
def test_buf_yaml_gives_the_rules_and_the_import_roots(cli, breaking, status):
    cli.write("buf.yaml", json.dumps({"version": "v2", "modules": [{"path": "proto"}], "breaking": breaking}))
    cli.write(
        "proto/crate/crate.proto", proto('import "size/size.proto"; message Crate { size.v1beta1.Size size = 1; }')
    )
    cli.write("proto/size/size.proto", proto("package size.v1beta1; message Size { int32 depth = 1; }"))
    Repository(cli).commit()
    cli("import", "schema", "proto")
    cli.write("proto/size/size.proto", proto("package size.v1beta1; message Size { int32 height = 1; }"))
    assert cli("diff", "--against", "HEAD", "proto").status == status
    assert cli("diff", "--against", "HEAD", "proto/crate/crate.proto").status == status
    assert cli("audit", "schema", "proto").status == status
    assert cli("audit", "schema", "proto", "--rules", "wire").status == status // 2 * 2


def test_version_1_of_buf_yaml_has_no_rule_on_defaults(cli):
    for side, default in [("old", 1), ("new", 2)]:
        cli.write(f"{side}/a.proto", f"message A {{ optional int32 a = 1 [default = {default}]; }}")
    assert cli("diff", "old", "new").status == 1
    cli.write("new/buf.yaml", "version: v1\n")
    assert cli("diff", "old", "new").status == 0
