"""A changelog in XML, YAML or JSON says which steps run, and in which order."""

import json
import shutil
from xml.sax.saxutils import quoteattr

import pytest
import yaml

from support.repository import Repository
from support.verdicts import verdict

FORMATTED = "--liquibase formatted sql\n--changeset a:1\n"
DROP = {"changeSet": {"id": "9", "author": "a", "changes": [{"dropColumn": {"tableName": "t", "columnName": "c"}}]}}


def as_xml(entry):
    ((name, body),) = entry.items()
    attributes = "".join(f" {key}={quoteattr(str(value).lower() if value is True else value)}"
                         for key, value in body.items() if key != "changes")  # fmt: skip
    return f"<{name}{attributes}>\n{''.join(map(as_xml, body.get('changes', [])))}</{name}>\n"


WRITERS = {
    "xml": lambda entries: as_xml(
        {"databaseChangeLog": {"xmlns": "http://www.liquibase.org/xml/ns/dbchangelog", "changes": entries}}
    ),
    "yaml": lambda entries: yaml.safe_dump({"databaseChangeLog": entries}),
    "json": lambda entries: json.dumps({"databaseChangeLog": entries}, indent=1),
}
MASTER = [
    {"include": {"file": "../tables/t.sql", "relativeToChangelogFile": True}},
    {"includeAll": {"path": "classpath:/db/changelog/releases/"}},
    {
        "changeSet": {
            "id": "3",
            "author": "a",
            "changes": [
                {"sqlFile": {"path": "db/changelog/a.sql"}},
                {"rollback": {"changes": [{"sqlFile": {"path": "db/changelog/undo.sql"}}]}},
            ],
        }
    },
]


@pytest.fixture(params=WRITERS)
def write_master(cli, request):
    def write(entries):
        text = WRITERS[request.param](entries)
        cli.write(f"db/changelog/master.{request.param}", "\ufeff" + text.replace("\n", "\r\n"))
        return f"master.{request.param}"

    cli.write("db/tables/t.sql", FORMATTED + "CREATE TABLE t (a int);")
    cli.write("db/changelog/releases/v1/rename.sql", FORMATTED + "ALTER TABLE t RENAME a TO b;")
    cli.write("db/changelog/a.sql", "ALTER TABLE t RENAME b TO c;")
    cli.write("db/changelog/undo.sql", "DROP TABLE t;")
    write(MASTER)
    Repository(cli).commit()
    return write


def since_main(cli):
    return verdict(cli("diff", "--against", "main", "db", "--source-vendor", "postgres", "--format", "json"))


def test_steps_run_in_the_order_of_the_changelog(cli, write_master):
    assert list(cli("transform", "db", "--to", "jsonschema").json["properties"]) == ["c"]
    assert since_main(cli) == []


def test_a_new_step_may_stand_anywhere(cli, write_master):
    cli.write("db/changelog/releases/v0/add.sql", FORMATTED + "ALTER TABLE t ADD d int;")
    assert since_main(cli) == []
    cli.write("db/changelog/drop.sql", "ALTER TABLE t DROP c;")
    write_master([*MASTER, {"include": {"file": "drop.sql"}}])
    assert since_main(cli) == ["Error field-removed t.c"]


def test_what_is_no_sql_is_not_compared(cli, write_master):
    name = write_master([*MASTER, DROP])
    assert since_main(cli) == [f"Error not-compared {name}::a:9"]
    write_master([*MASTER, {"include": {"file": "elsewhere.xml"}}])
    assert since_main(cli) == [f"Error not-compared {name}::elsewhere.xml"]
    write_master(MASTER)
    cli.write("db/changelog/releases/v2.yml", WRITERS["yaml"]([DROP]))
    assert since_main(cli) == ["Error not-compared releases/v2.yml::a:9"]


def test_a_step_that_leaves_the_changelog_is_gone(cli, write_master):
    write_master(MASTER[:2])
    assert "Error migration-edited a.sql" in since_main(cli)


def test_a_changeset_beside_formatted_sql(cli):
    cli.write("old/1.sql", FORMATTED + "CREATE TABLE t (a int, c int);")
    shutil.copytree(cli.folder / "old", cli.folder / "new")
    cli.write("new/2.xml", WRITERS["xml"]([DROP]))
    assert verdict(cli("diff", "old", "new", "--format", "json")) == ["Error not-compared 2.xml"]
