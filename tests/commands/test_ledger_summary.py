"""The ledger on standard error."""

import re

from support.product import proto, record

FLAGS = proto(
    'import "google/protobuf/timestamp.proto";\nmessage Order {'
    + "".join(f"bool flag_{number} = {number};" for number in range(1, 17))
    + "google.protobuf.Timestamp placed_at = 20; }"
)


def bounded(count):
    return record(
        "Wide",
        **{f"n{number}": {"type": "number", "minimum": 1} for number in range(count)},
        code={"type": "string", "pattern": "^a"},
    )


def test_what_changes_data_leads_and_the_rest_is_counted(cli):
    lines = cli("transform", cli.write("order.proto", FLAGS), "--to", "sql").stderr.splitlines()
    counted = lines.index("number-dropped (SemanticNarrowing): 17")
    assert any(line.startswith("  - Order.placed_at") for line in lines[:counted])
    assert not any("Order.flag_" in line for line in lines)
    assert lines[-1].endswith("are left out here. --verbose lists all.")


def test_verbose_lists_every_record(cli):
    run = cli("transform", cli.write("order.proto", FLAGS), "--to", "sql", "--verbose")
    assert run.stderr.count("\n  - ") == len(cli.convert("protobuf", FLAGS, "postgres").ledger)
    assert "left out here" not in run.stderr


def test_a_long_ledger_fits_a_screen_and_keeps_the_rare_code(cli):
    told = cli("transform", cli.write("wide.json", bounded(300)), "--to", "avro").stderr
    assert len(told.splitlines()) <= 60 and "  - Wide.code" in told
    whole, left_out = (
        int(re.search(pattern, told)[1]) for pattern in (r"Ledger: (\d+)", r"(\d+) record\(s\) are left out")
    )
    assert told.count("\n  - ") + left_out == whole


def test_the_files_of_a_folder_share_one_summary(cli):
    for name in "abc":
        cli.write(f"in/{name}.schema.json", bounded(100))
    told = cli("transform", "in", "--to", "avro", "-o", "out").stderr
    assert told.count("Ledger: ") == 1 and len(told.splitlines()) <= 63
    assert "  - in/c.schema.json: Wide.code" in told
