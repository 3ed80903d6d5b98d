"""Small dbt artifacts of a project called `shop`."""

import itertools

_numbers = itertools.count()


def column(name, data_type=None, *constraints, **more):
    constraints = [{"type": one} if isinstance(one, str) else one for one in constraints]
    return {"name": name, "description": "", "data_type": data_type, "constraints": constraints} | more


def model(name, *columns, reads=(), contract=False, kind="model", package="shop", **more):
    node = {
        "resource_type": kind,
        "name": name,
        "database": "dw",
        "schema": "prod",
        "alias": name,
        "description": f"All {name}.",
        "columns": {one["name"]: one for one in (column(one) if isinstance(one, str) else one for one in columns)},
        "config": {"enabled": True, "materialized": "table"},
        "contract": {"enforced": contract},
        "depends_on": {"macros": [], "nodes": list(reads)},
    }
    return {f"{kind}.{package}.{name}" + (f".v{more['version']}" if "version" in more else ""): node | more}


def source(name, *columns, **more):
    (node,) = model(name, *columns, kind="source", source_name="raw", schema="raw", identifier=name.upper(), **more).values()
    return {f"source.shop.raw.{name}": node}


def check(name, on, column_name=None, where=None, **arguments):
    """A generic test. `on` is a model's name, or a call."""
    namespace, _, name = name.rpartition(".")
    call = on if "(" in on else f"ref('{on}')"
    arguments |= {"model": f"{{{{ get_where_subquery({call}) }}}}"} | ({"column_name": column_name} if column_name else {})
    node = {
        "resource_type": "test",
        "column_name": column_name,
        "config": {"where": where},
        "test_metadata": {"name": name, "namespace": namespace or None, "kwargs": arguments},
        "depends_on": {"nodes": []},
    }
    return {f"test.shop.{name}.{next(_numbers)}": node}


def manifest(*resources, version=12, **metadata):
    address = f"https://schemas.getdbt.com/dbt/manifest/v{version}.json"
    document = {"metadata": {"dbt_schema_version": address, "project_name": "shop", "adapter_type": "postgres"} | metadata}
    document |= {"nodes": {}, "sources": {}, "exposures": {}, "metrics": {}}
    for resource in resources:
        for key, node in resource.items():
            document.get(key.split(".")[0] + "s", document["nodes"])[key] = node
    return document


def catalog(**tables):
    """Each model's columns and their types."""
    nodes = {
        f"model.shop.{table}": {"columns": {name: {"name": name, "type": kind, "index": at} for at, (name, kind) in enumerate(columns.items())}}
        for table, columns in tables.items()
    }
    return {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/catalog/v1.json"}, "nodes": nodes, "sources": {}}


def run(cli, verb, manifest, catalog=None):
    companion = [] if catalog is None else ["catalog=" + cli.write("catalog.json", catalog)]
    return cli(verb, "dbt", cli.write("manifest.json", manifest), *companion, "--format", "json")


def govern(cli, *artifacts):
    done = run(cli, "import", *artifacts)
    assert done.status == 0, done.stderr
    return done.json


def audit(cli, *artifacts):
    return run(cli, "audit", *artifacts)


def changes(cli, *artifacts):
    """The code and subject of each coverage and drift finding, less the `model.shop.` in front."""
    done = audit(cli, *artifacts)
    assert done.status < 2, done.stderr
    found = [finding for finding in done.json["findings"] if finding["section"] != "Conformance"]
    return sorted((finding["code"], finding["subject"].removeprefix("model.shop.")) for finding in found)
