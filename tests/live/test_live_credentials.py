"""Each way to authenticate, and where a credential may never be."""

import base64
import json
from urllib.parse import parse_qs, quote

import pytest

from support.live import BOOKS, COVER, SECRET, VARIABLES, Answer, description, service, write_connector

FROM_ENVIRONMENT = "${env.LIBRARY_SECRET}"
OAUTH = {"oauth": {"type": "oauth2", "flows": {"clientCredentials": {"tokenUrl": "/token", "scopes": {}}}}}
CLIENT = {"client_id": "${env.CLIENT}", "client_secret": FROM_ENVIRONMENT}


def basic(pair):
    return "Basic " + base64.b64encode(pair.encode()).decode()


def key_in(place):
    return {"key": {"type": "apiKey", "in": place, "name": "Key"}}


def test_bearer_basic_and_keys(connect, library):
    def request_with(schemes, **credentials):
        connect(description(schemes=schemes), {"USER_NAME": "ann"}, credentials=credentials).execute("books", "list")
        return library.seen[-1]

    assert request_with({}, token=FROM_ENVIRONMENT).headers["Authorization"] == f"Bearer {SECRET}"
    assert request_with({}, username="${env.USER_NAME}", password=FROM_ENVIRONMENT).headers["Authorization"] == basic(
        f"ann:{SECRET}"
    )
    assert request_with(key_in("header"), api_key=FROM_ENVIRONMENT).headers["Key"] == SECRET
    assert request_with(key_in("query"), api_key=FROM_ENVIRONMENT).query == {"Key": [SECRET]}
    assert request_with(key_in("cookie"), api_key=FROM_ENVIRONMENT).headers["Cookie"] == f"Key={SECRET}"
    assert "Authorization" not in request_with({}).headers
    config = {
        "required": ["pin"],
        "properties": {"pin": {"type": "string"}},
        "auth_mapping": {"username": "${pin}/key", "password": "x"},
    }
    mapped = {"basic": {"type": "http", "scheme": "basic", "x-airbyte-auth-config": config}}
    assert request_with(mapped, pin=FROM_ENVIRONMENT).headers["Authorization"] == basic(f"{SECRET}/key:x")


def token_requests(library):
    return [
        {name: value for name, (value,) in parse_qs(seen.body.decode()).items()}
        for seen in library.seen
        if seen.path == "/token"
    ]


def test_client_credentials_are_exchanged_once(connect, library):
    library.routes["/token"] = {"access_token": "granted-1", "expires_in": 3600}
    library.routes["/books"] = lambda seen: [BOOKS[0] | {"title": seen.headers["Authorization"]}]
    agent = connect(description(schemes=OAUTH), {"CLIENT": "reader"}, credentials=CLIENT, scopes=["read"])
    assert [agent.execute("books", "list")["data"][0]["title"] for _ in range(2)] == ["Bearer [hidden]"] * 2
    assert token_requests(library) == [
        {"grant_type": "client_credentials", "scope": "read", "client_id": "reader", "client_secret": SECRET}
    ]
    assert library.seen[-1].headers["Authorization"] == "Bearer granted-1"


def test_a_token_server_that_wants_basic_gets_it(connect, library):
    wanted = basic("reader:" + quote(SECRET, safe=""))
    library.routes["/token"] = lambda seen: (
        {"access_token": "granted"} if seen.headers["Authorization"] == wanted else Answer({}, 401)
    )
    assert (
        connect(description(schemes=OAUTH), {"CLIENT": "reader"}, credentials=CLIENT).execute("books", "list")["data"]
        == BOOKS
    )


def test_a_refresh_token_is_used_after_a_401_and_may_rotate(connect, library):
    library.routes["/token"] = lambda _: {
        "access_token": f"granted-{len(token_requests(library))}",
        "refresh_token": "rotated",
    }
    library.routes["/books"] = lambda seen: (
        BOOKS if seen.headers["Authorization"] == "Bearer granted-2" else Answer({}, 401)
    )
    credentials = {"client_id": "${env.CLIENT}", "refresh_token": FROM_ENVIRONMENT}
    agent = connect(None, {"CLIENT": "reader"}, credentials=credentials, token_url=library.url + "/token")
    assert agent.execute("books", "list")["data"] == BOOKS
    assert [request["refresh_token"] for request in token_requests(library)] == [SECRET, "rotated"]
    library.routes["/books"] = Answer({}, 401)
    assert "HTTP 401" in agent.failure("books", "list") and len(token_requests(library)) == 3


@pytest.mark.parametrize(
    "spelling", [SECRET, quote(SECRET, safe=""), base64.b64encode(SECRET.encode()).decode().rstrip("=")]
)
def test_a_credential_that_the_service_repeats_is_never_shown(cli, connect, library, spelling):
    agent = connect()
    replies = []
    for answer in (
        Answer([{"id": spelling, spelling: 1}]),
        Answer({"error": spelling}, 401),
        Answer(spelling.encode(), 400, {"Content-Type": "text/plain"}),
    ):
        library.routes = dict.fromkeys(library.routes, answer)
        for entity, action, params in (
            ("books", "list", {}),
            ("books", "search", {}),
            ("books", "get", {"id": "2"}),
            ("covers", "download", {"id": "2"}),
        ):
            replies.append(
                json.dumps(agent.result("library__execute", {"entity": entity, "action": action, "params": params}))
            )
        probed = cli("probe", "library.yaml", "--report", "sarif=report.sarif", **VARIABLES)
        assert probed.status == 1
        replies += [probed.stdout, probed.stderr]
    assert "[hidden]" in replies[0] and spelling not in "".join(replies)
    assert not [path for path in cli.folder.rglob("*") if path.is_file() and spelling.encode() in path.read_bytes()]


def test_another_origin_never_gets_the_credential(connect, library):
    with service({"/file": Answer(COVER), "/books": BOOKS}) as other:
        agent = connect(description(schemes=key_in("header")), credentials={"api_key": FROM_ENVIRONMENT})
        library.routes["/books"] = Answer(BOOKS, headers={"Link": f"<{other.url}/books>; rel=next"})
        assert "another origin" in agent.execute("books", "search")["meta"]["stopped_early"]
        library.routes["/books"] = Answer({}, 307, {"Location": other.url + "/books"})
        assert "another origin" in agent.failure("books", "list")
        library.routes["/covers/2"] = Answer({}, 302, {"Location": f"{other.url}/file?key={quote(SECRET, safe='')}"})
        assert "holds the credential" in agent.failure("covers", "download", {"id": "2"})
        assert other.seen == []
        library.routes["/covers/2"] = Answer({}, 302, {"Location": other.url + "/file"})
        assert agent.execute("covers", "download", {"id": "2"})["download"]["size_bytes"] == len(COVER)
        assert [SECRET in str(seen.headers) for seen in other.seen] == [False]


def test_add_to_names_the_variables_and_writes_no_value(cli, library):
    file = write_connector(cli, library)
    for variables in (VARIABLES, {}):
        done = cli("mcp", "add-to", "cursor", "--scope", "project", "--connector", file, **variables)
        assert done.status == 0 and "LIBRARY_SECRET" in done.stderr, done.stderr
        written = (cli.folder / ".cursor/mcp.json").read_text()
        assert "library.yaml" in written and SECRET not in written
