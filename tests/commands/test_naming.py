"""--naming and --package."""

import subprocess

import pytest

from support import outside
from support.oracles import compile_proto, parse_avro, validator
from support.product import avro_record, proto, record

TEXT = {"type": "string"}
ORDER = record(
    "purchase_order",
    orderId=TEXT,
    order_id=TEXT,
    userIDs=TEXT,
    state={"enum": ["open", "in-transit", "+", "unspecified"]},
    payWith={"oneOf": [TEXT, {"type": "boolean"}]},
    S3URL={"enum": ["unknown", "1"]},
    shipTo=record("address", **{"PostCode": TEXT, "2nd line": TEXT, "_id": TEXT, "名前": TEXT}),
)
LIBRARY = proto("""package old.v1;
import "google/protobuf/empty.proto";
import "google/protobuf/wrappers.proto";
message book {
  enum Cover { SOFT = 0; HARD = 4; }
  sint32 pageCount = 3 [json_name = "pages"];
  google.protobuf.StringValue note = 7;
  old.v1.book.Cover cover = 9;
}
service Shelf { rpc get(google.protobuf.Empty) returns (old.v1.book); rpc Put(book) returns (stream book); }""")
PRISMA = """CREATE TYPE "Role" AS ENUM ('USER', 'ADMIN');
CREATE TABLE "AppUser" ("userId" serial PRIMARY KEY, "eMail" text NOT NULL,
  "userRole" "Role" NOT NULL DEFAULT 'USER'::"Role",
  "minAge" int CHECK ("minAge" > 0), "maxAge" int,
  "ageSpan" int GENERATED ALWAYS AS ("maxAge" - "minAge") STORED, CHECK ("minAge" < "maxAge"));
CREATE UNIQUE INDEX "byMail" ON "AppUser" (lower("eMail")) WHERE "minAge" IS NOT NULL;
CREATE TABLE "BlogPost" ("authorId" int REFERENCES "AppUser" ("userId") ON DELETE CASCADE);
CREATE INDEX "byAuthor" ON "BlogPost" ("authorId");"""


def lint(cli, text):
    cli.write("module/shop/v1/a.proto", text)
    cli.write("module/buf.yaml", "{version: v2, lint: {use: [STANDARD]}}")
    done = subprocess.run(
        [outside.folder("COREMODELS_TOOLS_BIN") / "buf", "lint", "module"],
        cwd=cli.folder,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_idiomatic_proto_passes_buf_and_keeps_its_json_names(cli):
    result = cli.convert("jsonschema", ORDER, "protobuf", "--package", "shop.v1", "--naming", "idiomatic")
    lint(cli, result.schema)
    for line in [
        "message PurchaseOrder {",
        "order_id = 2",
        "user_ids = 3",
        'post_code = 1 [json_name = "PostCode"]',
        "_STATE_IN_TRANSIT = 2",
    ]:
        assert line in result.schema
    assert {"purchase_order", "purchase_order.orderId", "purchase_order.state.in-transit"} <= set(
        result.paths("name-changed")
    )
    assert "purchase_order.order_id" not in result.paths("name-changed")


def test_a_name_that_is_only_made_legal_states_its_json_name(cli):
    assert '_16 = 1 [json_name = "16"]' in cli.convert("jsonschema", record("Icons", **{"16": TEXT}), "protobuf").schema


def test_a_respelled_proto_keeps_its_bytes_and_its_services(cli):
    text = cli.convert("protobuf", LIBRARY, "protobuf", "--package", "shop.v1", "--naming", "idiomatic").schema
    lint(cli, text)
    for line in [
        'sint32 page_count = 3 [json_name = "pages"];',
        "google.protobuf.StringValue note = 7;",
        "COVER_HARD = 4;",
    ]:
        assert line in text
    assert "rpc Put(PutRequest) returns (stream PutResponse);" in text


def test_a_proto_that_only_moves_is_written_as_it_was(cli):
    result = cli.convert("protobuf", LIBRARY, "protobuf", "--package", "shop.v1")
    compile_proto(result.schema)
    assert "package shop.v1;" in result.schema and "  enum Cover {" in result.schema and "old.v1" not in result.schema
    assert set(result.codes()) == {"name-changed"}


@pytest.mark.parametrize("options, prefix", [([], ""), (["--package", "shop"], "shop.")])
def test_keys_checks_indexes_and_defaults_of_a_script_follow(cli, postgres, options, prefix):
    result = cli.convert("postgres", PRISMA, "postgres", "--naming", "snake", *options)
    assert set(result.codes()) == {"name-changed"}
    postgres.load(result.schema)
    user = f"INSERT INTO {prefix}app_user (e_mail, min_age, max_age) VALUES ('a', 1, 3) RETURNING user_role, age_span"
    assert postgres.query(user) == [("USER", 2)]
    for part in ['lower("e_mail")', '"min_age" < "max_age"', "ON DELETE CASCADE", '"blog_post" ("author_id")']:
        assert part in result.schema


def test_they_follow_to_another_server(cli, mysql):
    text = cli.convert("postgres", PRISMA, "mysql", "--naming", "idiomatic").schema
    mysql.load(text)
    assert "`min_age` < `max_age`" in text and "KEY `byAuthor` (`author_id`)" in text and "ON DELETE CASCADE" in text


def test_names_that_a_conversion_makes_up_are_in_that_case_too(cli):
    source = avro_record(
        "Order", lineItems={"type": "array", "items": avro_record("Line", unitPrice="double")}, lastLine="Line"
    )
    text = cli.convert("avro", source, "postgres", "--naming", "snake").schema
    assert '"order_line_items"' in text and '"last_line_id"' in text
    assert all(name == name.lower() for name in text.split('"')[1::2])


def test_the_conditions_and_samples_of_a_json_schema_follow(cli):
    source = record(
        "Card", cardKind=TEXT, pinCode=TEXT, homeTown=record("Town", zipCode=TEXT) | {"default": {"zipCode": "1"}}
    ) | {
        "if": {"properties": {"cardKind": {"const": "debit"}}, "required": ["cardKind"]},
        "then": {"required": ["pinCode"]},
        "dependentRequired": {"homeTown": ["cardKind"]},
        "propertyNames": {"pattern": "^[a-zA-Z]+$"},
    }
    result = cli.convert("jsonschema", source, "jsonschema", "--naming", "snake")
    accepts = validator(result.schema).is_valid
    assert accepts({"card_kind": "debit", "pin_code": "1", "home_town": {"zip_code": "2"}})
    assert not accepts({"card_kind": "debit"}) and not accepts({"home_town": {}})
    assert result.schema["properties"]["home_town"]["default"] == {"zip_code": "1"}
    assert result.paths("condition-dropped") == ["Card"]


def test_an_avro_schema_keeps_its_defaults_in_its_new_namespace(cli):
    source = avro_record("blog_post", home_town=avro_record("town", zip_code="string")) | {
        "namespace": "old",
        "owner": "press",
    }
    source["fields"][0]["default"] = {"zip_code": "1"}
    result = cli.convert("avro", source, "avro", "--naming", "idiomatic", "--package", "shop.v1")
    parse_avro(result.schema)
    assert [result.schema[key] for key in ("namespace", "name", "owner")] == ["shop.v1", "BlogPost", "press"]
    assert result.field("homeTown")["default"] == {"zipCode": "1"}
    assert set(result.codes()) == {"name-changed"}


def test_a_package_is_a_dotted_name(cli):
    run = cli("transform", cli.write("a.avsc", avro_record("A")), "--to", "protobuf", "--package", "a; import")
    assert run.status == 2 and "shop.v1" in run.stderr


def test_export_and_migration_take_the_options(cli):
    old, new = (
        cli.write(name, avro_record("BlogPost", **fields))
        for name, fields in [
            ("a.avsc", {"postId": "int"}),
            ("b.avsc", {"postId": "int", "subTitle": ["null", "string"]}),
        ]
    )
    script = cli("migration", old, new, "--vendor", "postgres", "--naming", "snake").stdout
    assert "blog_post" in script and "sub_title" in script
    assert cli("import", "schema", new).status == 0
    text = cli("export", "--to", "protobuf", "--naming", "idiomatic", "--package", "shop.v1").stdout
    assert "package shop.v1;" in text and "sub_title" in text
