"""A repository with protos, migrations, an API description and a dbt project, and a break for each."""

from support.product import proto

DBT = {
    "dbt_project.yml": "name: shop\nprofile: shop\n",
    "models/orders.sql": "select id, total from {{ source('raw', 'orders') }}\n",
    "models/revenue.sql": "select sum(total) as revenue from {{ ref('orders') }}\n",
    "models/sources.yml": "version: 2\nsources: [{name: raw, tables: [{name: orders}]}]\n",
}
FILES = {
    "proto/shop/v1/order.proto": proto(
        'package shop.v1; import "common/money.proto"; message Order { common.Money total = 1; string note = 2; }'
    ),
    "proto/common/money.proto": proto("package common; message Money { int64 cents = 1; }"),
    "db/migrations/V1__customers.sql": "CREATE TABLE customers (id bigint PRIMARY KEY, email text);\n",
    "db/queries/list.sql": "SELECT id FROM customers;\n",
    "openapi.yaml": """openapi: 3.0.3
info: {title: Shop, version: "1"}
paths:
  /orders:
    get: {responses: {"200": {description: The orders}}}
    post: {responses: {"201": {description: Placed}}}
""",
    "package.json": '{"name": "shop"}',
    "README.md": "# Shop\n",
    **{f"analytics/{name}": text for name, text in DBT.items()},
}
# By estate: the code of the finding, the file, and its new text.
BREAKS = {
    "dbt": ("field-removed", "analytics/models/orders.sql", DBT["models/orders.sql"].replace(", total", "")),
    "schema:db-migrations": ("field-removed", "db/migrations/V2__x.sql", "ALTER TABLE customers DROP COLUMN email;\n"),
    "schema:openapi": ("operation-removed", "openapi.yaml", FILES["openapi.yaml"].split("    post")[0]),
    "schema:proto": (
        "field-removed",
        "proto/shop/v1/order.proto",
        FILES["proto/shop/v1/order.proto"].replace("string note = 2;", ""),
    ),
}


def write_all(cli, files):
    for name, text in files.items():
        if text is None:
            (cli.folder / name).unlink()
        else:
            cli.write(name, text)


def errors_of(cli, *options):
    """The status of a bare diff, and each error as its estate, code and subject."""
    run = cli("diff", "--against", "HEAD", "--format", "json", *options)
    assert run.status < 2, run.stderr
    return run.status, [
        (estate["projectName"], finding["code"], finding["subject"])
        for estate in run.json["estates"]
        for finding in estate["findings"]
        if finding["severity"] == "Error"
    ]
