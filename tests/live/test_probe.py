"""Replies held against the description: `meta.drift`, and `probe` as a gate."""

import pytest

from support.live import BOOK, BOOKS, VARIABLES, Answer, description, list_of, parameter, reading, write_connector


def probe(cli, *options):
    done = cli("probe", "library.yaml", "--format", "json", *options, **VARIABLES)
    assert done.status in (0, 1), done.stderr
    return done.status, [(one["severity"], one["code"], one["subject"]) for one in done.json["findings"]]


def test_a_service_that_keeps_its_word_is_green(cli, connect, library):
    assert "drift" not in connect().execute("books", "list")["meta"]
    assert probe(cli) == (0, [])
    assert {(seen.method, seen.path) for seen in library.seen} == {("GET", "/books")}


@pytest.mark.parametrize(
    "row, code, field",
    [
        (BOOKS[1] | {"pages": "many"}, "field-type-drift", "pages"),
        (BOOKS[1] | {"authors": [{"born": "1900"}]}, "field-type-drift", "authors.born"),
        (BOOKS[1] | {"title": None}, "field-now-optional", "title"),
        (BOOKS[1] | {"state": "lost"}, "enum-widened", "state"),
        (BOOKS[1] | {"pages": 0}, "constraint-relaxed", "pages"),
        ({"id": 2}, "field-removed", "title"),
    ],
)
def test_drift_is_red_and_the_rows_still_come(cli, connect, library, row, code, field):
    library.routes |= {"/books": [BOOKS[0], row, row], "/books/2": row}
    agent = connect()
    page = agent.execute("books", "list")
    assert (len(page["data"]), [(one["code"], one["field"], one["count"]) for one in page["meta"]["drift"]]) == (
        3,
        [(code, field, 2)],
    )
    assert agent.execute("books", "search")["meta"]["drift"] == page["meta"]["drift"]
    assert [one["field"] for one in agent.execute("books", "get", {"id": "2"})["_drift"]] == [field]
    assert probe(cli) == (1, [("Error", code, f"books.{field}")])


@pytest.mark.parametrize("reference", ["#/components/schemas/None", "none.json"])
def test_a_schema_that_is_missing_is_red(cli, library, reference):
    book = {"type": "object", "properties": {"authors": list_of({"$ref": reference})}, "additionalProperties": True}
    write_connector(cli, library, description({"/books": {"get": reading(list_of(book))}}))
    assert probe(cli) == (1, [("Error", "not-compared", "books.authors")])


def test_a_new_field_is_only_told(cli, library):
    write_connector(cli, library)
    library.routes["/books"] = [BOOKS[0] | {"isbn": "1"}]
    assert probe(cli) == (0, [("Info", "field-added", "books.isbn")])


@pytest.mark.parametrize("reply", [{"entries": BOOKS}, BOOKS, {"items": None}, Answer({}, 403), Answer(b"<html>")])
def test_records_that_are_not_where_they_should_be_are_red(cli, library, reply):
    write_connector(
        cli,
        library,
        description({"/books": {"get": reading({"type": "object", "properties": {"items": list_of(BOOK)}})}}),
    )
    library.routes["/books"] = reply
    assert probe(cli)[0] == 1


def test_what_is_not_checked_is_said_and_nothing_checked_is_red(cli, library):
    paths = {"/books": {"get": reading(list_of(BOOK), parameter("shelf", required=True))}}
    write_connector(cli, library, description(paths))
    assert probe(cli) == (1, [("Error", "not-compared", "library"), ("Info", "check-skipped", "books")])
    paths["/loans"] = {"get": reading(list_of(BOOK))}
    library.routes["/loans"] = BOOKS
    write_connector(cli, library, description(paths))
    assert probe(cli) == (0, [("Info", "check-skipped", "books")])
    assert probe(cli, "--entity", "books") == (1, [("Error", "check-skipped", "books")])
    write_connector(cli, library, description(paths), params={"shelf": "A"})
    assert probe(cli, "--entity", "books") == (0, []) and library.seen[-1].query == {"shelf": ["A"]}
    unknown = cli("probe", "library.yaml", "--entity", "boks", **VARIABLES)
    assert unknown.status == 2 and "Did you mean 'books'?" in unknown.stderr


def test_waivers_and_reports_are_an_audit_s(cli, library):
    write_connector(cli, library)
    library.routes["/books"] = [BOOKS[0] | {"pages": "many"}]
    assert probe(cli, "--report", "junit=report.xml")[0] == 1
    assert "books.pages" in (cli.folder / "report.xml").read_text()
    assert probe(cli, "--fail-on", "never")[0] == 0
    cli.write(
        "coremodels.yaml",
        {
            "waivers": [
                {"code": "field-type-drift", "subject": "books.pages", "estate": "probe:library", "reason": "Reported."}
            ]
        },
    )
    assert probe(cli)[0] == 0
