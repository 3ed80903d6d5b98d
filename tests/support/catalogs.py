"""Small Airbyte catalogs."""


def stream(name="users", key=(["id"],), cursor=("id",), **properties):
    return {
        "name": name,
        "json_schema": {"type": "object", "properties": {"id": {"type": "integer"}} | properties},
        "supported_sync_modes": ["full_refresh", "incremental"],
        "source_defined_primary_key": list(key),
        "default_cursor_field": list(cursor),
    }


def catalog(*streams):
    return {"streams": list(streams)}


def govern(cli, baseline, *options):
    run = cli("import", "airbyte", cli.write("baseline.json", baseline), "--format", "json", *options)
    assert run.status == 0, run.stderr
    return run.json


def audit(cli, fresh, *options):
    return cli("audit", "airbyte", cli.write("fresh.json", fresh), "--format", "json", *options)


def changes(run):
    """The code and subject of each coverage and drift finding."""
    return [(finding["code"], finding["subject"]) for finding in run.json["findings"] if finding["section"] != "Conformance"]
