"""Entities, actions and pages, from a plain description and from one with Airbyte's keys."""

import json
from pathlib import Path

import pytest

from support.live import BOOK, BOOKS, COVER, TEXT, Answer, description, list_of, parameter, reading


def ids(reply):
    return [row["id"] for row in reply["data"]]


def envelope(**properties):
    return {"type": "object", "properties": properties}


def test_the_four_actions(connect, library):
    agent = connect()
    assert agent.actions() == {"books": ["list", "search", "get"], "covers": ["download"]}
    assert agent("library__entity_schema", entity="books")["properties"].keys() == BOOK["properties"].keys()
    listed = agent.execute("books", "list", {"shelf": "A 1"})
    assert (listed["data"], listed["meta"]["has_more"], library.seen[-1].query) == (BOOKS, False, {"shelf": ["A 1"]})
    assert agent.execute("books", "get", {"id": "2"}) == BOOKS[1]
    query = {"filter": {"any": {"authors": {"gt": {"born": 1903}}}}, "sort": [{"pages": "desc"}]}
    assert ids(agent.execute("books", "search", {"query": query})) == [6, 5, 4]
    saved = Path(agent.execute("covers", "download", {"id": "2"})["download"]["file_path"])
    assert (saved.read_bytes(), saved.suffix) == (COVER, ".png")


def test_rows_are_shaped_as_those_of_an_estate(connect, library):
    library.routes["/books"] = [BOOKS[0] | {"title": "t" * 300, "isbn": "1"}]
    agent = connect()
    assert agent.execute("books", "list", select_fields=["authors.born", "isbn"])["data"] == [
        {"authors": [{"born": 1901}], "isbn": "1"}
    ]
    assert agent.execute("books", "list")["data"][0]["title"].startswith("t" * 200 + "…")
    assert agent.execute("books", "list", skip_truncation=True)["data"][0]["title"] == "t" * 300
    assert "Did you mean 'title'?" in agent.failure("books", "list", select_fields=["titel"])


def test_entities_are_named_by_their_paths(connect):
    owner, number = parameter("owner", "path"), parameter("id", "path")
    paths = {
        "/api/v2/owners/{owner}/books": reading(list_of(BOOK), owner),
        "/api/v2/owners/{owner}/books/{id}": reading(BOOK, owner, number),
        "/api/v2/loans/{owner}": reading(list_of(BOOK), owner),
        "/api/v2/loans.json": reading(envelope(total={"type": "integer"}, entries=list_of(BOOK))),
        "/api/v2/me": reading(envelope(id=TEXT)),
    }
    agent = connect(description({path: {"get": operation} for path, operation in paths.items()}))
    both = ["list", "search"]
    assert agent.actions() == {
        "loans": both,
        "loans_by_owner": both,
        "me": [*both, "get"],
        "owners_books": [*both, "get"],
    }
    assert "title" in agent("library__entity_schema", entity="loans")["properties"]


@pytest.mark.parametrize("action", ["create", "update", "delete"])
def test_nothing_that_writes_is_served(connect, library, action):
    mutation = {"type": "graphql", "query": "# a read\nquery A { books { id } } mutation B { burn { id } }"}
    paths = {
        "/books": {
            "get": reading(list_of(BOOK), entity="books", action="list"),
            "post": reading(BOOK, entity="books", action=action),
        },
        "/books/2": {
            "delete": reading(BOOK, entity="books", action="get"),
            "get": reading(BOOK, entity="books", action=action),
        },
        "/graphql": {"post": reading(BOOK, entity="fires", action="list", body_type=mutation)},
    }
    agent = connect(description(paths))
    assert agent.actions() == {"books": ["list", "search"]}
    assert "has no action" in agent.failure("books", action)
    assert library.seen == []


def test_params_are_checked_and_stay_in_their_place(connect, library):
    given = [
        parameter("tags", schema=list_of(TEXT)),
        parameter("ids", schema=list_of({"type": "integer"}), explode=False),
        parameter("where", schema={"type": "object"}, style="deepObject", explode=True),
        parameter("X-Branch", "header"),
        parameter("X-HTTP-Method-Override", "header"),
        parameter("shelf", "path"),
    ]
    agent = connect(description({"/shelves/{shelf}/books": {"get": reading(list_of(BOOK), *given)}}))
    library.routes["/shelves/a%2Fb%3Fc%23/books"] = BOOKS
    agent.execute(
        "shelves_books",
        "list",
        {"shelf": "a/b?c#", "tags": ["x&y=1", "z"], "ids": [1, 2], "where": {"a": {"b": 1}}, "X-Branch": "north"},
    )
    (seen,) = library.seen
    assert (seen.query, seen.headers["X-Branch"]) == (
        {"tags": ["x&y=1", "z"], "ids": ["1,2"], "where[a][b]": ["1"]},
        "north",
    )
    wrong = [{"shelf": text} for text in ("", ".", "..", "a/../b", "..\\b")]
    wrong += [
        {"shelf": "a"} | more
        for more in ({"ids": ["one"]}, {"tag": "x"}, {"X-Branch": "a\r\nB: c"}, {"X-HTTP-Method-Override": "DELETE"})
    ]
    for params in [{}, *wrong]:
        agent.failure("shelves_books", "list", params)
    assert library.seen == [seen]


def linked_pages(seen):
    page = int(seen.query.get("page", ["0"])[0])
    return Answer(
        BOOKS[2 * page : 2 * page + 2],
        headers={"Link": f'</books?page=0>; rel="first", </books?page={page + 1}>; rel="next"'} if page < 2 else {},
    )


def test_a_link_header_is_followed(connect, library):
    library.routes["/books"] = linked_pages
    agent = connect()
    found = agent.execute("books", "search", {"query": {"filter": {"in": {"id": [1, 6]}}}})
    assert (ids(found), found["meta"]["total"], found["meta"]["rows_read"]) == ([1, 6], 2, 6)
    pages = [agent.execute("books", "list", {"limit": 1})]
    while pages[-1]["meta"]["has_more"]:
        pages.append(agent.execute("books", "list", {"cursor": pages[-1]["meta"]["cursor"]}))
    assert [ids(page) for page in pages] == [[1], [2], [3, 4], [5, 6]]
    assert "cursor" in agent.failure("books", "list", {"cursor": "cm-page-0"})


def test_the_connector_s_paging_is_followed(connect, library):
    pages = {"": {"items": BOOKS[:4], "more": {"at": "a b"}}, "a b": {"items": BOOKS[4:], "more": {"at": None}}}
    library.routes["/books"] = lambda seen: pages[seen.query.get("after", [""])[0]]
    described = description({"/books": {"get": reading(envelope(items=list_of(BOOK)), parameter("after"))}})
    assert ids(connect(described, paging={"param": "after", "next": "more.at"}).execute("books", "search")) == [
        1,
        2,
        3,
        4,
        5,
        6,
    ]
    meta = connect(described).execute("books", "search")["meta"]
    assert "may have more pages" in meta["stopped_early"] and "total" not in meta


@pytest.mark.parametrize(
    "size, step, cause", [(3000, 1, "at most 10000 rows"), (1, 1, "at most 100 pages"), (1, 0, "given already")]
)
def test_a_search_says_when_it_stopped_early(connect, library, size, step, cause):
    library.routes["/books"] = lambda _: Answer(
        [{"id": 1, "title": ""}] * size, headers={"Link": f"<?page={step * len(library.seen)}>; rel=next"}
    )
    meta = connect().execute("books", "search", {"query": {"filter": {"eq": {"id": 0}}}})["meta"]
    assert cause in meta["stopped_early"] and not {"total", "has_more"} & meta.keys()


def test_a_page_that_is_too_large_comes_in_parts(connect, library):
    library.routes["/books"] = [{"id": n, "title": "t" * 150} for n in range(500)]
    agent = connect()
    first = agent.execute("books", "list")
    assert ids(first) + ids(agent.execute("books", "list", {"cursor": first["meta"]["cursor"]})) == list(range(500))


def test_airbyte_s_keys(connect, library):
    body = {"content": {"application/json": {"schema": envelope(text=TEXT, size={"type": "integer", "default": 50})}}}
    found = reading(
        envelope(hits=list_of(envelope(book=BOOK))),
        entity="books",
        action="api_search",
        record_extractor="$.hits[*].book",
    )
    found |= {
        "x-airbyte-meta-extractor": {"next": "$.next"},
        "x-airbyte-path-override": {"path": "/find"},
        "requestBody": body,
    }
    shown = reading(list_of(BOOK), entity="books", action="list", record_filter="{{ not record.hidden }}")
    file = reading(envelope(url=TEXT), entity="covers", action="download", file_url="url")
    library.routes |= {
        "/find": {"hits": [{"book": BOOKS[2]}], "next": "n"},
        "/books": [BOOKS[0] | {"hidden": True}, BOOKS[1]],
        "/cover": {"url": "/covers/2"},
    }
    agent = connect(description({"/find:books": {"post": found}, "/books": {"get": shown}, "/cover": {"get": file}}))
    reply = agent.execute("books", "api_search", {"text": 'a "b"'})
    assert (reply["data"], reply["meta"]["next"]) == ([BOOKS[2]], "n")
    assert (library.seen[-1].method, json.loads(library.seen[-1].body)) == ("POST", {"text": 'a "b"', "size": 50})
    assert ids(agent.execute("books", "list")) == [2]
    assert agent.execute("covers", "download")["download"]["size_bytes"] == len(COVER)


def test_a_graphql_read(connect, library):
    query = {
        "type": "graphql",
        "query": "query($n: Int) { books(first: $n) { {{ fields }} } }",
        "variables": {"n": "{{ first }}"},
        "default_fields": "id title",
    }
    given = [parameter("first", schema={"type": "integer"}), parameter("fields", schema=list_of(TEXT))]
    operation = reading(
        {"type": "object"}, *given, entity="books", action="list", record_extractor="$.data.books", body_type=query
    )
    library.routes["/graphql"] = {"data": {"books": BOOKS}}
    agent = connect(description({"/graphql": {"post": operation}}))
    assert agent.execute("books", "list", {"first": 6})["data"] == BOOKS
    assert json.loads(library.seen[-1].body) == {
        "query": "query($n: Int) { books(first: $n) { id title } }",
        "variables": {"n": 6},
    }
    assert "are names" in agent.failure("books", "list", {"fields": ["id } } mutation { burn {"]})
    library.routes["/graphql"] = {"data": None, "errors": [{"message": "Too deep"}]}
    assert "Too deep" in agent.failure("books", "list")


def test_openapi_2(connect, library):
    operation = {
        "parameters": [{"name": "ids", "in": "query", "type": "array", "items": TEXT, "collectionFormat": "pipes"}]
    }
    operation["responses"] = {"200": {"description": "", "schema": list_of({"$ref": "#/definitions/Book"})}}
    described = {
        "swagger": "2.0",
        "info": {"title": "", "version": "1"},
        "paths": {"/books": {"get": operation}},
        "definitions": {"Book": BOOK},
    }
    agent = connect(described | {"host": library.url.removeprefix("http://"), "schemes": ["http"]}, base_url=None)
    assert agent.execute("books", "list", {"ids": ["1", "2"]})["data"] == BOOKS
    assert library.seen[-1].query == {"ids": ["1|2"]}
