"""The reader of SELECT, through the lineage of a dbt model. `t` has id, a and b, and `u` has id and c."""

import pytest

from support.manifests import govern, run
from support.models import built, project, short
from support.product import Cli

SOURCES = built(t={"id": "integer", "a": "text", "b": "integer"}, u={"id": "integer", "c": "text"})

# Each column with what it is made from, and after `|` the filters.
QUERIES = [
    ("postgres", "select a, b + 1 next, 1 as one from #t where id > 0", "a:t.a next:t.b one: | t.id"),
    (
        "postgres",
        "with x (p, q) as (select id, a from #t), y as (select * from x) select q from y order by p",
        "q:t.a |",
    ),
    ("postgres", "select a from #t order by b desc nulls last limit 3", "a:t.a | t.b"),
    ("postgres", "select * from #t join #u using (id)", "id:t.id a:t.a b:t.b c:u.c | t.id u.id"),
    ("postgres", "select id from #t natural full join #u", "id:t.id,u.id | t.id u.id"),
    ("postgres", "select x.*, y.c from (#t x left join #u y on x.a = y.c)", "id:t.id a:t.a b:t.b c:u.c | t.a u.c"),
    ("postgres", "(select a from #t) union all select c from #u except select id::text from #u", "a:t.a,u.c | u.id"),
    (
        "postgres",
        "select a, count(*), sum(b) filter (where id > 1) from #t group by 1 having max(b) > 1",
        "a:t.a count: sum:t.b,t.id | t.a t.b",
    ),
    (
        "postgres",
        "select lag(a) over w as p from #t window w as (partition by b order by id rows 1 preceding)",
        "p:t.a,t.b,t.id |",
    ),
    ("postgres", "select (select max(c) from #u y where y.id = x.b) as m from #t x", "m:t.b,u.c,u.id |"),
    ("postgres", "select a from #t x where not exists (select * from #u where c = x.a)", "a:t.a | t.a u.c"),
    (
        "postgres",
        "select extract(year from b) y, trim(both 'x' from a), a is not distinct from 'x' as z from #t",
        "y:t.b btrim:t.a z:t.a |",
    ),
    (
        "postgres",
        "select b + interval '1' day as d, date '2020-01-01' as e, a ->> 'k' as f, a at time zone 'utc' g from #t",
        "d:t.b e: f:t.a g:t.a |",
    ),
    ("postgres", "select v, n from #t, unnest(string_to_array(a, ',')) with ordinality as x (v, n)", "v:t.a n:t.a |"),
    ("postgres", "select distinct on (b) case when id > 1 then a else 'x' end as k from #t", "k:t.a,t.id | t.b"),
    (
        "postgres",
        "with recursive r (n) as (select id from #t union all select n + u.id from r, #u u) select n from r",
        "n:t.id,u.id |",
    ),
    ("postgres", "select * from (values (1, 2), (3, 4)) as v (p)", "p: column2: |"),
    ("snowflake", "select * exclude b replace (upper(a) as a) rename (id as key) from #t", "key:t.id a:t.a |"),
    (
        "snowflake",
        "select b * 2 as twice, twice + id as more from #t qualify row_number() over (order by a) = 1",
        "twice:t.b more:t.b,t.id | t.a",
    ),
    (
        "snowflake",
        "select f.value:k.l[0]::string as v, dateadd(day, b, id) d from #t, lateral flatten(input => a) f",
        "v:t.a d:t.b,t.id |",
    ),
    ("snowflake", "select a, sum(b) as s from #t sample (10) group by all", "a:t.a s:t.b | t.a"),
    ("snowflake", "select * from #t pivot (sum(b) for a in ('x' as x, 'y' as y))", "id:t.id x:t.a,t.b y:t.a,t.b |"),
    ("snowflake", "select * from #t unpivot (v for k in (id, b))", "a:t.a k: v:t.b,t.id |"),
    ("bigquery", "select * except (a, b), date_trunc(b, month) as m, from #t", "id:t.id m:t.b |"),
    (
        "bigquery",
        "select x.a.city, item.sku, place from #t as x, unnest(b) item with offset place where id = 1",
        "city:t.a.city sku:t.b place:t.b | t.id",
    ),
    (
        "bigquery",
        "select array<struct<p int64>>[struct(b as p)] l, safe_cast(a as array<int64>) m from #t",
        "l:t.b m:t.a |",
    ),
    (
        "databricks",
        "select k, transform(a, e -> e + b) as l from #t lateral view explode(a) x as k",
        "k:t.a l:t.a,t.b |",
    ),
    (
        "bigquery",
        "select one.* from (select array_agg(x order by b limit 1)[offset(0)] one from #t x group by id)",
        "id:t.id a:t.a b:t.b | t.id",
    ),
    ("bigquery", 'select as value struct(a as p, "b" as q) from #t # a comment', "p:t.a q: |"),
    ("duckdb", "select twice: b * 2 from #t", "twice:t.b |"),
    (
        "duckdb",
        "from #t select {'k': a} as s, [b, id][1] as l union by name select c as s from #u",
        "s:t.a,u.c l:t.b,t.id |",
    ),
    (
        "sqlserver",
        "select top (5) n = convert(int, a), [b] from #t with (nolock) cross apply (select 1 as one) x",
        "n:t.a b:t.b |",
    ),
    (
        "clickhouse",
        "select quantile(0.5)(b) as q, e from #t final array join a as e prewhere id > 0 settings x = 1",
        "q:t.b e:t.a | t.id",
    ),
    (
        "mysql",
        "select group_concat(distinct a order by b separator ',') 'all', id div 2 h from #t force index (i)",
        "all:t.a,t.b h:t.id |",
    ),
]


@pytest.mark.parametrize(("adapter", "sql", "expected"), QUERIES)
def test_columns_and_where_they_come_from(cli: Cli, adapter: str, sql: str, expected: str) -> None:
    cli.write("query.sql", sql.replace("#", ""))  # for the fuzzer to start from
    assert govern(cli, project(adapter=adapter, m=sql), SOURCES)["lossiness"] == []
    edges = cli("lineage", "--estate", "dbt", "--format", "json").json["edges"]
    names = cli("export", "--to", "jsonschema", "--node", "model.shop.m").json["properties"]

    def origins(kind: str, target: str) -> list[str]:
        return sorted(short(edge["from"]) for edge in edges if (edge["kind"], short(edge["to"])) == (kind, target))

    columns = [f"{name}:{','.join(origins('value', f'm.{name}'))}" for name in names]
    assert " ".join([*columns, "|", *origins("filter", "m")]) == expected


@pytest.mark.parametrize(
    "sql",
    ["select * from elsewhere", "select a from #t match_recognize (x)", "select 'a", "select from from", "call x()"],
)
def test_what_is_not_known_is_recorded(cli: Cli, sql: str) -> None:
    (record,) = govern(cli, project(m=sql), SOURCES)["lossiness"]
    assert (record["path"], "does not tell all of its columns" in record["explanation"]) == ("model.shop.m", True)


def chain(step: str) -> str:
    steps = [f"c{at} as ({step.format(f'c{at - 1}')})" for at in range(1, 41)]
    return f"with c0 as (select id, a from #t), {', '.join(steps)} select * from c40"


def test_each_common_table_expression_is_bound_once(cli: Cli) -> None:
    joined = chain("select x.id, x.a || y.a as a from {0} x join {0} y on x.id = y.id")
    doubling = chain("select * from {0} x, {0} y")
    records = govern(
        cli, project(m=joined, n=chain("select * from {0} union all select * from {0}"), wide=doubling), SOURCES
    )["lossiness"]
    assert [(one["path"], "too many columns" in one["explanation"]) for one in records] == [("model.shop.wide", True)]
    assert "model.shop.n.a" in cli("lineage", "source.shop.raw.t.a").stdout


@pytest.mark.parametrize(
    ("opening", "closing"), [("(", ")"), ("(select ", ")"), ("f(", ")"), ("case when a then ", " end")]
)
def test_nesting_has_a_limit(cli: Cli, opening: str, closing: str) -> None:
    def nested(depth: int) -> str:
        return f"select {opening * depth}a{closing * depth} as v from #t"

    refused = run(cli, "import", project(m=nested(1001)), SOURCES)
    assert (refused.status, "model.shop.m" in refused.stdout) == (2, True)
    assert govern(cli, project(m=nested(999)), SOURCES)["lossiness"] == []
