"""What a model's SQL proves, with an old catalog or none, and who is broken by it."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from support import outside
from support.dbt import SETTINGS, run_dbt
from support.manifests import audit, column, govern, model
from support.models import Document, built, drift, project, query, short
from support.product import BINARY, ROOT, Cli
from support.repository import Repository

TYPES = {"id": "integer", "note": "text"}
BOTH = "select id, note from #t"
REMOVED = [("field-removed", "m.note")]
UNKNOWN = [("not-compared", "m")]
OLD = built(t=TYPES, m=TYPES)


def diff(cli: Cli, old: Document, new: Document, *options: str) -> Document:
    done = cli("diff", cli.write("old.json", old), cli.write("new.json", new), *options, "--format", "json")
    assert done.status == (done.json["errorCount"] > 0), done.stdout
    return done.json


def with_macro(body: str) -> Document:
    node = query("m", "select {{ columns() }} from #t")
    node["model.shop.m"]["depends_on"]["macros"] = ["macro.shop.columns"]
    macros = {"macro.shop.columns": {"macro_sql": "{{ inner() }}", "depends_on": {"macros": ["macro.shop.inner"]}}}
    return project(node) | {"macros": macros | {"macro.shop.inner": {"macro_sql": body}}}


CASES = {
    "dropped": ([project(m=BOTH)], [project(m="select id from #t")], REMOVED),
    "dropped, still documented": ([project(m=BOTH)], [project(query("m", "select id from #t", "note"))], REMOVED),
    "dropped, old catalog": ([project(m=BOTH), OLD], [project(m="select id from #t", day=2), OLD], REMOVED),
    "dropped, new catalog of the old table": ([project(m=BOTH), OLD], [project(m="select id from #t"), OLD], REMOVED),
    "never selected": ([project(query("m", "select id from #t", "note"))], [project(m="select id from #t")], []),
    "added by a hook": (
        [project(m="select id from #t"), OLD],
        [project(m="select id from #t where id > 0", day=2), OLD],
        [],
    ),
    "rewritten": ([project(m=BOTH)], [project(m="with x as (select note, ID from #t) select * from x")], []),
    "another letter case": (
        [project(m=BOTH)],
        [project(m='select id, note as "Note" from #t')],
        [*REMOVED, ("field-unmapped", "m.Note")],
    ),
    "cast, old catalog": (
        [project(m=BOTH), OLD],
        [project(m="select id::text, note from #t", day=2), OLD],
        [("field-type-drift", "m.id")],
    ),
    "dropped from its own subquery": (
        [project(m=f"with x as ({BOTH}) select id, note from x")],
        [project(m="with x as (select id from #t) select id, note from x")],
        [("downstream-broken", "m")],
    ),
    "a star over the unknown, changed": (
        [project(m="select * from #t")],
        [project(m="select *, 1 as n from #t where false")],
        [("field-unmapped", "m.n"), *UNKNOWN],
    ),
    "a star over the unknown, respelled": (
        [project(m="select * from #t")],
        [project(m="{{ config(a='}}') }}SELECT *\r\nFROM #t -- all")],
        [],
    ),
    "a star that is spelled out": (
        [project(m="select * from #t")],
        [project(query("m", "select id from #t"))],
        [("field-unmapped", "m.id"), *UNKNOWN],
    ),
    "Jinja, changed": ([project(m="select {{ a() }}")], [project(m="select {{ b() }}")], UNKNOWN),
    "Jinja, changed and built": ([project(m="select {{ a() }}"), OLD], [project(m="select {{ b() }}"), OLD], []),
    "Jinja, now compiled": (
        [project(m="select {{ a() }}")],
        [project(query("m", "select {{ a() }}", compiled="select 1 as id"))],
        [],
    ),
    "a macro of a macro changed": ([with_macro("id, note")], [with_macro("id")], UNKNOWN),
    "a macro is respelled": ([with_macro("id, note")], [with_macro("id,\n note {# both #}")], []),
}


@pytest.mark.parametrize(("before", "after", "expected"), CASES.values(), ids=CASES)
def test_what_the_sql_proves(
    cli: Cli, before: list[Document], after: list[Document], expected: list[tuple[str, str]]
) -> None:
    govern(cli, *before)
    assert drift(audit(cli, *before).json) == []
    assert drift(audit(cli, *after).json) == expected
    artifacts = ["manifest.json", *["catalog=catalog.json"] * (len(after) - 1)]
    assert cli("accept", "dbt", *artifacts, "--all", "--reason", "Meant").status == 0
    assert [one for one in audit(cli, *after).json["findings"] if one["section"] != "Conformance"] == []


READERS = {
    "named": "select upper(note) as loud from @m",
    "filtered": "select id\nfrom @m\nwhere note > ''",
    "unused": "with x as (select id, note from @m) select id from x",
    "starred": "select * from @m",
    "behind": "select note from @starred",
    "unharmed": "select id, 'note' as label from @m",
}


def test_a_dropped_column_breaks_those_that_name_it(cli: Cli) -> None:
    board = {"exposure.shop.board": {"owner": {"name": "sales"}, "depends_on": {"nodes": ["model.shop.named"]}}}
    result = diff(cli, project(board, m=BOTH, **READERS), project(board, m="select id from #t", **READERS))
    broken = [("downstream-broken", name) for name in ("behind", "filtered", "named", "unused")]
    assert drift(result) == [*broken, *REMOVED, ("field-removed", "starred.note")]
    by_subject = {short(one["subject"]): one for one in result["findings"]}
    assert (by_subject["filtered"]["file"], by_subject["filtered"]["line"]) == ("models/filtered.sql", 3)
    assert {"model.shop.named.loud", "model.shop.filtered", "model.shop.behind.note"} < set(
        by_subject["m.note"]["impact"]
    )
    assert by_subject["m.note"]["owners"] == ["sales"]
    assert "unharmed" not in json.dumps(result)
    assert "model.shop.named.loud<br>dbt" in result["markdown"]


def test_a_reader_that_was_mended_is_not_named(cli: Cli) -> None:
    result = diff(
        cli,
        project(m=BOTH, r="select id from @m where note > ''"),
        project(m="select id from #t", r="select id from @m"),
    )
    assert [one["impact"] for one in result["findings"] if one["severity"] == "Error"] == [[]]


def test_accepting_a_removal_does_not_mend_its_reader(cli: Cli) -> None:
    govern(cli, project(m=BOTH, r="select note from @m"))
    changed = project(m="select id from #t", r="select note from @m")
    assert (
        cli(
            "accept", "dbt", cli.write("new.json", changed), "--subject", "model.shop.m.note", "--reason", "Meant"
        ).status
        == 0
    )
    assert drift(audit(cli, changed).json) == [("downstream-broken", "r")]


def test_an_uncompiled_reader_keeps_the_lineage_of_its_baseline(cli: Cli) -> None:
    jinja = "select {{ loud('note') }} from @m"
    govern(cli, project(query("r", jinja, compiled="select upper(note) as loud from dw.prod.m"), m=BOTH))
    assert ("downstream-broken", "r") in drift(audit(cli, project(r=jinja, m="select id from #t")).json)


def test_a_baseline_with_nothing_of_the_sql_stays_green_and_learns_it(cli: Cli) -> None:
    govern(cli, project(model("m", "id", "stale", reads=["source.shop.raw.t"])))
    read = project(query("m", BOTH, "id", "stale"))
    assert drift(audit(cli, read).json) == []
    added = govern(cli, read)
    assert (added["fieldsAdded"], added["lineageEdgesAdded"]) == (1, 1)
    assert drift(audit(cli, read).json) == []
    assert drift(audit(cli, project(query("m", "select id from #t", "id", "stale"))).json) == REMOVED


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ({}, {"database": "sandbox", "schema": "ann", "alias": "ann_m"}, []),
        ({}, {"alias": "m_2"}, ["relation-moved"]),
        ({"config": {"schema": "a"}}, {"config": {"schema": "b"}}, ["relation-moved"]),
        (*({"config": {"schema": one}, "unrendered_config": {"schema": "{{ var('s') }}"}} for one in "ab"), []),
        ({}, {"config": {"materialized": "ephemeral"}}, ["relation-moved"]),
        ({"access": "public"}, {"access": "private"}, ["access-withdrawn"]),
        ({"access": "private"}, {"access": "public"}, []),
        ({}, {"version": 1, "latest_version": 1}, []),
        ({"version": 1, "latest_version": 1}, {"version": 1, "latest_version": 2}, ["relation-moved"]),
    ],
)
def test_relations_and_access(cli: Cli, before: Document, after: Document, expected: list[str]) -> None:
    result = diff(cli, project(query("m", BOTH, **before)), project(query("m", BOTH, **after)))
    assert [code for code, _ in drift(result)] == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("numeric(9,2)", "int64", [("field-type-drift", "m.s")]),
        (
            "struct<a int64, b array<struct<c string, d date>>>",
            "STRUCT<b ARRAY<STRUCT<c STRING>>, A INT64>",
            [("field-removed", "m.s.b.d")],
        ),
        ("struct<a int64>", "struct<a int64>", []),
        ("struct<a int64>", "struct<a date>", [("field-type-drift", "m.s.a")]),
    ],
)
def test_contracted_types(cli: Cli, before: str, after: str, expected: list[tuple[str, str]]) -> None:
    old, new = (
        project(query("m", "select s from #t", column("s", kind), contract=True), adapter="bigquery")
        for kind in (before, after)
    )
    assert drift(diff(cli, old, new)) == expected


def test_a_member_of_a_struct_has_its_own_readers(cli: Cli) -> None:
    readers = {"city": "select s.city from @m", "zip": "select x.s.zip from @m x"}
    old, new = (
        project(adapter="bigquery", m=f"select struct({members}) as s from #t", **readers)
        for members in ("city, zip", "city")
    )
    assert drift(diff(cli, old, new)) == [("downstream-broken", "zip"), ("field-removed", "m.s.zip")]


def test_protect(cli: Cli) -> None:
    def errors(*others: Document, **more: object) -> int:
        old, new = (project(query("m", sql, **more), *others) for sql in (BOTH, "select id from #t"))
        return diff(cli, old, new, "--protect", "public,exposed")["errorCount"]

    assert (errors(), errors(access="public")) == (0, 1)
    assert errors({"exposure.shop.board": {"depends_on": {"nodes": ["model.shop.m"]}}}) == 1
    assert (errors(query("r", "select id from @m")), errors(query("r", "select note from @m"))) == (0, 1)
    assert errors(query("r", "select {{ a() }} from @m")) == 1
    assert cli("diff", "old.json", "new.json", "--protect", "all").status == 2


def test_a_partial_catalog_is_not_green(cli: Cli) -> None:
    govern(cli, project(m=BOTH), OLD)
    assert drift(audit(cli, project(m=BOTH), OLD | {"errors": ["denied"]}).json) == [("not-compared", "catalog")]


def test_accept_keeps_the_place_the_annotations_and_the_other_lines(cli: Cli) -> None:
    def version(sql: str, text: str, **place: str) -> str:
        described = [column(name, description=text) for name in ("id", "day")]
        return cli.write(
            "manifest.json",
            project(query("m", sql, *described, **place), query("other", "select 1 as id", *described, **place)),
        )

    def lines(of: str) -> list[str]:
        return [line for line in (cli.folder / "g.jsonl").read_text().splitlines() if f'"model.shop.{of}' in line]

    graph = ["--graph", "g.jsonl"]
    cli("import", "dbt", version("select id, day, note from #t", "Old"), *graph)
    cli("annotate", "model.shop.m.id", "--description", "Ours", *graph)
    others = lines("other")
    changed = version("select id, day from #t", "New", database="sandbox", schema="ann")
    assert cli("accept", "dbt", changed, "--subject", "model.shop.m", "--reason", "Meant", *graph).status == 0
    own = "".join(lines("m"))
    assert (lines("other"), '"Ours"' in own, '"New"' in own, "sandbox" in own) == (others, True, True, False)


def test_the_pipeline_with_the_real_dbt(cli: Cli) -> None:
    orders = "select id, total, status from {{ source('raw', 'orders') }}"
    files = {
        ".gitignore": "target\nlogs\n.user.yml\n",
        "models/sources.yml": "sources: [{name: raw, tables: [{name: orders}]}]",
        "models/orders.sql": "{{ config(materialized='ephemeral') }}\n" + orders,
        "models/open_orders.sql": "select id\nfrom {{ ref('orders') }}\nwhere status = 'open'",
        "models/totals.sql": "select id, total from {{ ref('orders') }}",
    }
    repository = Repository(cli)
    parsed = run_dbt(cli.folder / "analytics", files, "parse")
    repository.commit()
    cli.write("analytics/models/orders.sql", files["models/orders.sql"].replace(", status", ""))
    path = os.pathsep.join([str(Path(BINARY).parent), str(outside.folder("COREMODELS_DBT_BIN")), os.environ["PATH"]])
    done = subprocess.run(
        [ROOT / "ci-examples/pipelines/dbt-gate", "HEAD", "--format", "github"],
        cwd=cli.folder / "analytics",
        env=os.environ | SETTINGS | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 1, done.stderr
    assert [line.split("::")[1] for line in done.stdout.splitlines()] == [
        "error file=analytics/models/open_orders.sql,line=3,col=1,title=downstream-broken",
        "error file=analytics/models/orders.sql,line=1,col=1,title=field-removed",
    ]
    assert "totals" not in done.stdout
    compiled = json.loads((cli.folder / "analytics/target/manifest.json").read_text())
    assert "__dbt__cte__orders" in compiled["nodes"]["model.shop.open_orders"]["compiled_code"]
    assert drift(diff(cli, parsed, compiled)) == [
        ("downstream-broken", "open_orders"),
        ("field-removed", "orders.status"),
    ]
