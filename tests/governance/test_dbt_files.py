"""A dbt project that is read from its own files gets the verdict of its manifests, or `not-compared`."""

import json
import shutil

import pytest

from support.dbt import run_dbt
from support.monorepo import errors_of, write_all
from support.repository import Repository

PROJECT = {
    "dbt_project.yml": """name: shop
profile: shop
vars: {tax: total, live: true}
models:
  shop:
    marts: {+schema: marts, +materialized: table}
""",
    "models/sources.yml": """sources:
  - name: raw
    tables: [{name: orders, columns: [{name: id, data_tests: [unique]}]}, {name: spare}]
exposures:
  - {name: board, type: dashboard, owner: {name: finance}, depends_on: ["ref('revenue')"]}
""",
    "models/orders.sql": "select id, status, total, note from {{ source('raw', 'orders') }}\n",
    "models/notes.sql": "select id, note from {{ ref('orders') }}\n",
    "models/taxed.sql": "select {{ cents(var('tax')) }} as cents from {{ ref('orders') }}\n",
    "models/maybe.sql": "{{ config(enabled=var('live')) }} select 1 as id\n",
    "models/aliased.sql": "{{ config(alias='shown', tags=['a', 'b']) }} select 1 as id\n",
    "models/lands.sql": "select * from {{ ref('countries') }}\n",
    "models/people_v1.sql": "select 1 as id, 'x' as fax\n",
    "models/people_v2.sql": "select 1 as id\n",
    "models/marts/revenue.sql": "select sum(total) as revenue from {{ ref('orders') }}\n",
    "models/marts/sums.sql": "select 1 as id\n",
    "models/properties.yml": """models:
  - name: orders
    description: Orders
    columns:
      - {name: id, data_tests: [not_null, unique]}
      - name: status
        data_tests: [{accepted_values: {arguments: {values: [open, paid]}}}]
  - name: notes
    columns:
      - name: id
        data_tests: [{relationships: {arguments: {to: "ref('orders')", field: id}}}]
  - name: revenue
    config: {access: public, contract: {enforced: true}}
    columns: [{name: revenue, data_type: bigint}]
  - name: people
    latest_version: 1
    columns: [{name: id}, {name: fax}]
    versions: [{v: 1}, {v: 2, columns: [{include: all, exclude: [fax]}]}]
""",
    "macros/money.sql": "{% macro cents(x) %}{{ times(x, 100) }}{% endmacro %}\n"
    "{% macro times(x, n) %}{{ x }} * {{ n }}{% endmacro %}\n{% macro unused() %}1{% endmacro %}\n",
    "seeds/countries.csv": "code,name\nfr,France\n",
    "snapshots/history.sql": "{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all') }}\n"
    "select id, status from {{ ref('orders') }}\n{% endsnapshot %}\n",
}
SETUP = {
    "coremodels.yaml": "estates: {dbt: {artifacts: {manifest: target/manifest.json}}}",
    ".gitignore": "target\nlogs\n.user.yml\n",
}
YAML = "models/properties.yml"
# Each a file, a text in it, what takes its place, and an error that it gives. dbt can parse all of them at once.
BREAKS = [
    ("models/orders.sql", ", note", "", "downstream-broken model.shop.notes"),
    ("models/aliased.sql", "'shown'", "'seen'", "relation-moved model.shop.aliased"),
    ("models/people_v2.sql", "as id", "as key", "field-removed model.shop.people.v2.id"),
    ("models/sources.yml", ", {name: spare}", "", "dataset-removed source.shop.raw.spare"),
    ("dbt_project.yml", "+schema: marts", "+schema: gold", "relation-moved model.shop.sums"),
    (YAML, "not_null, ", "", "field-now-optional model.shop.orders.id"),
    (YAML, "access: public", "access: protected", "access-withdrawn model.shop.revenue"),
    (YAML, "enforced: true", "enforced: false", "contract-removed model.shop.revenue"),
    (YAML, "latest_version: 1", "latest_version: 2", "relation-moved model.shop.people.v1"),
    ("macros/money.sql", "{{ x }} * ", "{{ x }}, ", "not-compared model.shop.taxed"),
    ("snapshots/history.sql", ", status", "", "field-removed snapshot.shop.history.status"),
]
# Those that a parsed manifest tells otherwise, or not at all.
OTHER_BREAKS = [
    ("seeds/countries.csv", "code,name", "code,title", "field-removed model.shop.lands.name"),
    ("dbt_project.yml", "tax: total", "tax: id", "not-compared model.shop.taxed"),
    ("dbt_project.yml", "live: true", "live: false", "not-compared model.shop.maybe"),
    ("dbt_project.yml", "+schema: marts", "+enabled: no", "dataset-removed model.shop.sums"),
    ("dbt_project.yml", "vars:", "model-paths: [other]\nvars:", "dataset-removed model.shop.orders"),
    ("dbt_project.yml", "vars:", "data_tests: {+enabled: false}\nvars:", "not-compared dbt_project.yml:data_tests"),
    ("macros/money.sql", "unused", "generate_schema_name", "not-compared macro.shop.generate_schema_name"),
    ("macros/money.sql", "{{ times", "{{ config(alias='x') }}{{ times", "not-compared model.shop.taxed"),
    ("models/notes.sql", "select", "{{ config(**var('x')) }} select", "not-compared model.shop.notes"),
    (YAML, "unique]", "{unique: {enabled: '{{ target.name == 1 }}'}}]", "not-compared model.shop.orders"),
    ("packages.yml", "1.0.0", "2.0.0", "not-compared packages.yml:a/b"),
]
HARMLESS = [
    ("models/orders.sql", "select id,", "-- the orders\nSELECT id, 1 as one,"),
    ("models/aliased.sql", "'b'", "'c'"),
    ("models/taxed.sql", "select", "{# a comment #}\nselect"),
    (YAML, "Orders", "All orders"),
    ("macros/money.sql", "%}1{%", "%}2{%"),
    ("seeds/countries.csv", "France\n", "France\nde,Germany\n"),
    ("dbt_project.yml", "vars: {", "vars: {other: 1, "),
    ("packages.yml", "}]", "}, {package: c/d, version: 1.0.0}]"),
]


def edited(files, edits):
    files = dict(files)
    for file, old, new, *_ in edits:
        assert old in files[file]
        files[file] = files[file].replace(old, new)
    return files


def errors(cli, *options):
    return {f"{code} {subject}" for _, code, subject in errors_of(cli, *options)[1]}


@pytest.fixture
def files(cli):
    files = PROJECT | SETUP | {"packages.yml": "packages: [{package: a/b, version: 1.0.0}]"}
    write_all(cli, files)
    Repository(cli).commit()
    return files


@pytest.mark.parametrize("edit", BREAKS + OTHER_BREAKS, ids=lambda edit: edit[3])
def test_a_break_is_red(cli, files, edit):
    write_all(cli, edited(files, [edit]))
    assert edit[3] in errors(cli)


def test_harmless_edits_and_other_line_ends_are_green(cli, files):
    write_all(cli, {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in edited(files, HARMLESS).items()})
    assert errors(cli) == set()


def test_a_fault_in_a_file_is_located(cli, files):
    cli.write(YAML, "models: [")
    run = cli("diff", "--against", "HEAD")
    assert run.status == 2 and run.stderr.startswith(f"{YAML}:")


def test_the_findings_are_those_of_dbt_s_own_manifests(cli, tmp_path_factory):
    more = [(YAML, "open, paid", "open, paid, lost"), (YAML, "field: id", "field: total")]
    manifests = []
    for version in (PROJECT, edited(PROJECT, BREAKS + more)):
        folder = tmp_path_factory.mktemp("dbt")
        run_dbt(folder, version, "parse")
        manifests.append(folder / "target/manifest.json")
    write_all(cli, PROJECT | SETUP)
    Repository(cli).commit()
    write_all(cli, version)

    def findings(report):
        return sorted((one["code"], one["subject"], one["severity"], one["message"]) for one in report["findings"])

    own = cli("diff", "--against", "HEAD", "--format", "json").json["estates"][0]
    assert findings(own) == findings(cli("diff", *manifests, "--format", "json").json)

    # Compiled code settles what the files leave open, unless it is that of other files.
    for manifest in manifests:
        document = json.loads(manifest.read_text())
        document["nodes"]["model.shop.taxed"]["compiled_code"] = "select 1 as cents"
        manifest.write_text(json.dumps(document))
    shutil.copytree(manifests[1].parent, cli.folder / "target")
    assert errors(cli) - errors(cli, "--old", f"manifest={manifests[0]}") == {"not-compared model.shop.taxed"}
    cli.write("models/taxed.sql", "select {{ cents('id') }} as other")
    assert "not-compared model.shop.taxed" in errors(cli, "--old", f"manifest={manifests[0]}")
