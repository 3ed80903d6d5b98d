"""A `$ref` finds its file whatever characters the path has."""

from urllib.parse import quote

import pytest

from support.product import record


@pytest.mark.parametrize("name", ["a b", "a%41", "a%2Fb", "a+b", "é", "a#b", "a?b", "a:b@c", "[a]"])
def test_a_folder_a_file_and_a_definition_of_that_name(cli, name):
    cli.write(f"{name}/parts/{name}.json", {"$defs": {name: record("Part", size={"type": "integer"})}})
    reference = f"../parts/./{quote(name)}.json#/$defs/{quote(name)}"
    whole = cli.write(f"{name}/main/whole.json", record("Whole", part={"$ref": reference}))
    run = cli("transform", whole, "--to", "avro")
    assert run.status == 0 and '"size"' in run.stdout, run.stderr
