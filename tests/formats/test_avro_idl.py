"""Avro's IDL and protocols."""

import pytest

from support.apis import above_info
from support.oracles import parse_avro
from support.product import avro_record

LIBRARY = r"""/** Lends books. */
@namespace("org.example")
protocol Library {
  import idl "shared/state.avdl";
  /**
   * One loan.
   */
  @aliases(["Lending"])
  record Loan {
    Book book;  // used before it is defined
    string? `error` = null, note = "caf\u00e9";
    @logicalType("timestamp-micros") long @order("ignore") due = 0x10;
    array<union { null, decimal(9, 2) }> fees = [];
    desk.State state = "OUT";
  }
  record Book { Isbn isbn; date? added; }
  fixed Isbn(13);
  error Refusal { string why; }
  Loan lend(Book book, int days = 7) throws Refusal;
  void ping() oneway;
}
"""


@pytest.fixture
def library(cli):
    cli.write("shared/state.avdl", "namespace desk;\nenum State { OUT, BACK } = OUT;\n")
    return cli.write("library.avdl", LIBRARY)


def test_idl_is_read_as_its_json(cli, library):
    result = cli("transform", library, "--to", "avro", "--format", "json").json
    parse_avro(result["schema"])
    loan = result["schema"][0]
    fields = {field.pop("name"): field for field in loan["fields"]}
    assert (loan["namespace"], loan["doc"], loan["aliases"]) == ("org.example", "One loan.", ["Lending"])
    assert fields["error"] == {"type": ["null", "string"], "default": None}
    assert fields["note"] == {"type": ["string", "null"], "default": "café"}
    assert fields["due"] == {
        "type": {"type": "long", "logicalType": "timestamp-micros"},
        "order": "ignore",
        "default": 16,
    }
    assert fields["fees"]["type"]["items"][1] == {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}
    assert fields["state"]["type"]["namespace"] == "desk"
    assert [loss["path"] for loss in result["lossiness"] if loss["code"] == "service-dropped"] == ["lend", "ping"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("fixed Isbn(13);", "fixed Isbn(13); record More {}", []),
        ("int days = 7", "int days = 7, boolean renews = false", []),
        ("int days = 7", "int days = 7, boolean renews", [("field-added", "lend().renews")]),
        ("date? added;", "date? added; double weight = NaN;", []),
        ("void ping() oneway;", "", [("dataset-removed", "ping()")]),
        ("date? added;", "date? added; int pages;", [("field-added", "Book.pages")]),
    ],
)
def test_types_and_messages_are_judged_by_resolution(cli, library, old, new, expected):
    changed = cli.write("new.avdl", LIBRARY.replace(old, new))
    found = above_info(cli("diff", library, changed, "--mode", "backward", "--format", "json"))
    assert [(finding["code"], finding["subject"]) for finding in found] == expected


@pytest.mark.parametrize("default", ["NaN", '"heavy"'])
def test_an_unread_default_that_stays_is_no_change(cli, default):
    name = cli.write("a.avdl", f"record R {{ double weight = {default}; }}")
    assert cli("diff", name, name, "--fail-on", "info").status == 0


def test_each_spelling_is_the_same_schema(cli):
    book = avro_record("Book", title="string") | {"namespace": "n"}
    names = [
        cli.write("book.avsc", book),
        cli.write("book.avpr", {"protocol": "n.P", "types": [avro_record("Book", title="string")]}),
        cli.write("bare.avdl", "\ufeffnamespace n;\r\nschema Book;\r\nrecord Book { string title; }\r\n"),
        cli.write("no-extension", '@namespace("n") protocol P { record Book { string title; } }'),
    ]
    assert [cli("diff", names[0], name, "--fail-on", "info").status for name in names[1:]] == [0, 0, 0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("protocol P {\n record R { int a }\n}", "a.avdl:2:19"),
        ("protocol P { record R { Lost a; } }", "The type 'Lost' is not defined"),
        ('protocol P { import idl "lost.avdl"; }', 'The import "lost.avdl" was not found.'),
        ("protocol P { /* ", "The comment is never closed."),
        ("record R { " + "array<" * 2000, "1000"),
    ],
    ids=range(5),
)
def test_a_fault_is_located(cli, text, message):
    run = cli("transform", cli.write("a.avdl", text), "--to", "avro")
    assert run.status == 2 and message in run.stderr.replace("1,000", "1000")
