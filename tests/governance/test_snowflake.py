import csv
import io
import json
from itertools import permutations

import pytest
from support.estates import Estate, found, skipped
from support.snowflake import SHOP, column, dependency, foreign_key, primary_key, table

HEADER = "TABLE_CATALOG,TABLE_SCHEMA,TABLE_NAME,COLUMN_NAME,DATA_TYPE"


@pytest.fixture
def snowflake(cli):
    return Estate(cli, "snowflake")


def as_csv(rows, heading=str, null="", **dialect):
    keys = list(dict.fromkeys(key for row in rows for key in row))
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n"} | dialect)
    writer.writerows([map(heading, keys), *([null if row.get(key) is None else row[key] for key in keys] for row in rows)])
    return text.getvalue()


FORMS = {
    "CSV": as_csv,
    "byte-order mark": lambda rows: "\ufeff" + as_csv(rows, quoting=csv.QUOTE_ALL),
    "UTF-16 and tabs": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "CRLF": lambda rows: as_csv(rows, lineterminator="\r\n"),
    "semicolons": lambda rows: "sep=;\n" + as_csv(rows, delimiter=";"),
    "headings in lower case": lambda rows: as_csv(rows, str.lower).rstrip("\n"),
    "headings as words": lambda rows: as_csv(rows, lambda key: f" {key.replace('_', ' ').title()} "),
    "empty rows": lambda rows: "\n,,\n" + as_csv(rows, lineterminator="\n\n , ,\n  \n"),
    "title": lambda rows: 'Export of the 5" shop; March, 2025\n\n' + as_csv(rows),
    "NULL spelled out": lambda rows: as_csv([row | {"DELETED": None} for row in rows], null="NULL"),
    "joined exports": lambda rows: as_csv(rows[:1]) + as_csv(rows),
    "pages, reversed": lambda rows: (rows[:0:-1], as_csv(rows[:2])),
    "several statements": lambda rows: [[{"status": "Statement executed successfully."}], rows[:1], rows[1:]],
    "JSON lines after a warning": lambda rows: "UserWarning: bad permissions\n" + "\n".join(map(json.dumps, rows)),
}


def outcome(snowflake, artifacts):
    (snowflake.cli.folder / "coremodels.db").unlink(missing_ok=True)
    imported, result = snowflake.govern(**artifacts), snowflake.audit(**artifacts)
    return imported, result["fingerprint"], found(result, "Coverage", "Drift", "Conformance"), snowflake.cli("generate", "snowflake").stdout


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_the_same_estate(snowflake, form):
    assert outcome(snowflake, {name: FORMS[form](rows) for name, rows in SHOP.items()}) == outcome(snowflake, SHOP)


def test_import_counts_and_rules(snowflake):
    imported = snowflake.govern(**SHOP)
    assert (imported["datasetsAdded"], imported["lineageEdgesAdded"], imported["lossiness"]) == (3, 1, [])
    result = snowflake.audit(**SHOP | {"columns": as_csv(SHOP["columns"])})
    assert [(f["code"], f["severity"], f["subject"], f["detail"], f["line"]) for f in result["findings"]] == [
        ("table-no-description", "Info", "SHOP.RAW.ORDERS", None, 5),
        ("untyped-fields", "Info", "SHOP.RAW.ORDERS", '"raw.body"', 5),
    ]


@pytest.mark.parametrize("says_it_is_a_view", ["tables", "dependencies"])
def test_a_view_needs_no_key(snowflake, says_it_is_a_view):
    result = snowflake.audit(columns=SHOP["columns"], primary_keys=primary_key("ORDERS", "DAY"), **{says_it_is_a_view: SHOP[says_it_is_a_view]})
    assert [subject for code, subject in found(result, "Conformance") if code == "table-no-primary-key"] == ["SHOP.RAW.BUYERS"]


def test_no_rule_fires_on_what_is_unknown(snowflake):
    assert found(snowflake.audit(columns=SHOP["columns"], tables=SHOP["tables"][:1]), "Conformance") == [("untyped-fields", "SHOP.RAW.ORDERS")]


@pytest.mark.parametrize("artifact", list(SHOP)[1:])
def test_a_missing_artifact_proves_no_change_on_either_side(snowflake, artifact):
    fewer = {name: rows for name, rows in SHOP.items() if name != artifact}
    snowflake.govern(**fewer)
    assert found(snowflake.audit(**SHOP)) == []
    snowflake.govern(**SHOP)
    assert skipped(snowflake.audit(**fewer)) == [artifact]


def test_an_export_without_nullability_proves_no_change(snowflake):
    snowflake.govern(columns=SHOP["columns"])
    assert skipped(snowflake.audit(columns=[row | {"IS_NULLABLE": None} for row in SHOP["columns"]])) == ["columns with IS_NULLABLE"]


@pytest.mark.parametrize("nothing", [[], "", "\n"])
def test_no_rows_is_no_keys_and_no_lineage(snowflake, nothing):
    snowflake.govern(**SHOP)
    assert found(snowflake.audit(**SHOP | dict.fromkeys(["primary_keys", "foreign_keys", "dependencies"], nothing))) == [
        ("constraint-relaxed", "SHOP.RAW.ORDERS"), ("key-changed", "SHOP.RAW.BUYERS"), ("key-changed", "SHOP.RAW.ORDERS"),
        ("lineage-removed", "SHOP.RAW.DAILY"),
    ]  # fmt: skip


def test_keys_that_reach_the_limit_of_show_speak_only_of_the_tables_that_they_name(snowflake):
    snowflake.govern(**SHOP)
    cut = primary_key("BUYERS", "NAME") * 9_999 + primary_key("ORDERS", "BUYER")
    result = snowflake.audit(**SHOP | {"primary_keys": as_csv(cut)})
    assert found(result) == [("check-skipped", "snowflake-account"), ("key-changed", "SHOP.RAW.BUYERS")]
    assert "10,000 rows" in result["lossiness"][0]["explanation"]


def test_two_foreign_keys_to_one_table_stay_apart(snowflake):
    keys = foreign_key("T", "AB", "U", "XY") + foreign_key("T", "CD", "U", "XY")
    columns = [column("T", name) for name in "ABCD"] + [column("U", name) for name in "XY"]
    snowflake.govern(columns=columns, foreign_keys=keys)
    named = [row | {"fk_name": name} for row, name in zip(keys, "ffgg")]
    assert found(snowflake.audit(columns=columns, foreign_keys=named[::-1])) == []
    assert found(snowflake.audit(columns=columns, foreign_keys=keys[:2])) == [("constraint-relaxed", "SHOP.RAW.T")]


def test_lineage_joins_relations_and_passes_through_functions(snowflake):
    rows = [
        dependency("ORDERS", "F", ("TABLE", "FUNCTION")), dependency("F", "F", ("FUNCTION", "FUNCTION")), dependency("F", "DAILY", ("FUNCTION", "VIEW")),
        dependency("BUYERS", "DAILY", ("STAGE", "VIEW")), dependency("ELSE", "WHERE"), dependency("DAILY", "OUTSIDE", ("VIEW", "MATERIALIZED VIEW")),
        dependency("KEYS", "S", ("INTEGRATION", "STAGE")) | {"REFERENCED_DATABASE": None, "REFERENCED_SCHEMA": None},
    ]  # fmt: skip
    snowflake.govern(columns=SHOP["columns"], dependencies=rows)
    findings = snowflake.audit(columns=SHOP["columns"], dependencies=[])["findings"]
    assert sorted(f["detail"] for f in findings if f["code"] == "lineage-removed") == [
        "SHOP.RAW.DAILY → SHOP.RAW.OUTSIDE", "SHOP.RAW.ORDERS → SHOP.RAW.DAILY"
    ]  # fmt: skip


def test_a_dropped_twin_never_shadows_the_live_table(snowflake):
    gone = "2024-05-06 07:08:09.000 -0700"
    rows = ["SHOP,RAW,T,ID,NUMBER,", f"SHOP,RAW,T,ID,TEXT,{gone}", f"SHOP,RAW,T,OLD,TEXT,{gone}"]
    snowflake.govern(columns=f"{HEADER}\nSHOP,RAW,T,ID,NUMBER\nSHOP,INFORMATION_SCHEMA,VIEWS,X,TEXT\n")
    for order in permutations(rows):
        result = snowflake.audit(columns="\n".join([HEADER + ",DELETED", *order]), tables=[table("T", DELETED=gone), table("T", "Live")])
        assert result["findings"] == []


def typed(kind, precision=None, scale=None, length=None, seconds=None):
    return {"DATA_TYPE": kind, "NUMERIC_PRECISION": precision, "NUMERIC_SCALE": scale, "CHARACTER_MAXIMUM_LENGTH": length, "DATETIME_PRECISION": seconds}


def test_types_are_compared_by_meaning(snowflake):
    pairs = [
        *((typed(name), typed("NUMBER", 38, 0), None) for name in ("INT", "bigint", "NUMBER", "DECIMAL(38, 0)", "BYTEINT")),
        *((typed(name), typed("TEXT", length=16777216), None) for name in ("VARCHAR", "STRING", "VARCHAR(134217728)")),
        *((typed(name), typed("FLOAT"), None) for name in ("DOUBLE", "REAL", "FLOAT4", "DOUBLE PRECISION")),
        (typed("VARCHAR(1000)"), typed("TEXT", length="1,000"), None),
        (typed("NUMERIC(10,2)"), typed("NUMBER", "10.0", "2.0E+00"), None),
        (typed("DATETIME"), typed("TIMESTAMP_NTZ", seconds=9), None),
        (typed("VARBINARY"), typed("BINARY", length=8388608), None),
        (typed("INT"), typed("NUMBER", 38, 2), "field-type-widened"),
        (typed("NUMBER", 10, 0), typed("NUMBER", 38, 0), "field-type-widened"),
        (typed("NUMBER", 12, 2), typed("NUMBER", 10, 2), "field-type-narrowed"),
        (typed("TEXT", length=5), typed("TEXT", length=9), "constraint-relaxed"),
        (typed("INT"), typed("TEXT"), "field-type-drift"),
        (typed("OBJECT"), typed("ARRAY"), "field-type-drift"),
        (typed("FILE"), typed("VARIANT"), "field-type-drift"),
        (typed("TIMESTAMP_NTZ"), typed("TIMESTAMP_TZ"), "field-type-drift"),
        (typed("TIMESTAMP_LTZ"), typed("TIMESTAMP_TZ"), "definition-changed"),
        ({"IS_NULLABLE": "NO"}, {"IS_NULLABLE": "YES"}, "field-now-optional"),
        (typed("VARIANT"), typed("VARIANT") | {"IS_NULLABLE": "NO"}, "field-now-required"),
    ]
    before, after = ([column("T", f"C{at}") | pair[side] for at, pair in enumerate(pairs)] for side in (0, 1))
    snowflake.govern(columns=before)
    assert found(snowflake.audit(columns=after)) == sorted((code, f"SHOP.RAW.T.C{at}") for at, (_, _, code) in enumerate(pairs) if code)


def test_names_keep_their_case(snowflake):
    snowflake.govern(columns=[column("T", "a"), column("T", "A"), column("t.x", "NULL")])
    assert found(snowflake.audit(columns=as_csv([column("T", "A"), column("t.x", "NULL")]))) == [("field-removed", "SHOP.RAW.T.a")]


@pytest.mark.parametrize(
    "artifact, content, line, cause",
    [
        ("columns", "", 1, "empty"),
        ("columns", "Title\n" + HEADER.replace(",DATA_TYPE", "") + "\nD,S,T,C\n", 2, "no column DATA_TYPE"),
        ("columns", SHOP["tables"], 2, "no column COLUMN_NAME, DATA_TYPE"),
        ("columns", f"{HEADER}\nD,S,T,C,TEXT\nD,S,T,,TEXT\n", 3, "no COLUMN_NAME"),
        ("columns", f"{HEADER}\nD,S,T,C,NUMBER(9,2)\n", 2, "6 values"),
        ("columns", f'{HEADER},COMMENT\nD,S,T,C,TEXT,"open\nD,S,T,E,TEXT,\n', 2, "never closed"),
        ("columns", f'{HEADER},COMMENT\nD,S,T,C,TEXT,5" disk\n', 2, "double quote"),
        ("columns", f"{HEADER},COMMENT\nD,S,T,C,NUM", 2, "cut short"),
        ("columns", f"{HEADER},DATA_TYPE\n", 1, "Two columns"),
        ("columns", f"{HEADER}\nD,S,T,C,TEXT\nD,S,T,C,DATE\n", 3, "listed twice"),
        ("columns", f"{HEADER},CHARACTER_MAXIMUM_LENGTH\nD,S,T,C,TEXT,1.68E+07\n", 2, "whole number"),
        ("columns", f"{HEADER},IS_NULLABLE\nD,S,T,C,TEXT,perhaps\n", 2, "YES or NO"),
        ("columns", json.dumps(SHOP["columns"])[:-1], 1, "not valid JSON"),
        ("primary_keys", {"code": "390114", "message": "Token expired"}, 3, "Token expired"),
        ("primary_keys", "002003 (02000): SQL compilation error:\nDatabase 'X' does not exist\n", 1, "If its query failed"),
        ("primary_keys", {"level": "error", "message": "no network"}, 1, "If its query failed"),
        ("primary_keys", SHOP["foreign_keys"], 2, "not the artifact 'primary_keys'"),
    ],
)
def test_bad_input_is_refused_where_it_is(snowflake, artifact, content, line, cause):
    error = snowflake.refusal(**SHOP | {artifact: content})
    assert cause in error["message"] and (error["file"], error["line"]) == (artifact + ".txt", line)
    assert not (snowflake.cli.folder / "coremodels.db").exists()
