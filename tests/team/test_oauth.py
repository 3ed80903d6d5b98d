import base64
import json
import time

import pytest
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from support.issuer import mock_issuer
from support.team import Served

PUBLIC = "https://schemas.example"
AUDIENCE = PUBLIC + "/mcp"
KEYS = {"rsa": rsa.generate_private_key(65537, 2048), "rsa-short": rsa.generate_private_key(65537, 1024), "ec": ec.derive_private_key(7, ec.SECP256R1())}
OTHER_KEY = rsa.generate_private_key(65537, 2048)


@pytest.fixture
def issuer():
    with mock_issuer(KEYS) as server:
        yield server


@pytest.fixture
def protected(team, issuer):
    with Served(team, "--issuer", issuer.url, "--public-url", AUDIENCE) as server:
        yield server


def status(served, token):
    return served.send("GET", served.path("status"), who=token).status


@pytest.mark.parametrize("endpoint", ["/mcp", "/mcp-admin"])
def test_the_challenge_leads_to_each_endpoint_s_metadata(issuer, protected, endpoint):
    path = "/.well-known/oauth-protected-resource" + endpoint
    assert protected.rpc("ping", who=None, endpoint=endpoint).headers["WWW-Authenticate"] == f'Bearer resource_metadata="{PUBLIC}{path}", scope="mcp"'
    metadata = protected.send("GET", path, who=None).json
    assert (metadata["resource"], metadata["authorization_servers"], metadata["scopes_supported"]) == (PUBLIC + endpoint, [issuer.url], ["mcp"])


def test_good_tokens(issuer, protected):
    ways = [{}, {"algorithm": "PS384"}, {"algorithm": "ES256", "kid": "ec"}, {"aud": ["other", PUBLIC + "/mcp-admin"]}, {"scope": None, "scp": ["mcp"]}, {"header": {"region": "north"}}]
    assert [status(protected, issuer.token(AUDIENCE, **way)) for way in ways] == [200] * len(ways)
    assert (status(protected, "viewer"), status(protected, issuer.token(AUDIENCE, sub="unknown"))) == (200, 404)
    assert issuer.asked == [issuer.metadata_path, "/keys"]


def test_bad_tokens(issuer, protected):
    ways = {
        "expired": {"exp": int(time.time()) - 1},
        "endless": {"exp": None},
        "early": {"nbf": int(time.time()) + 600},
        "unsigned": {"algorithm": "none"},
        "wrongly signed": {"key": OTHER_KEY},
        "symmetric": {"algorithm": "HS256", "key": issuer.published()[0]["n"]},
        "short key": {"kid": "rsa-short"},
        "key of another type": {"kid": "ec", "key": KEYS["rsa"]},
        "wrong audience": {"aud": PUBLIC + ".other/mcp"},
        "no audience": {"aud": None},
        "wrong issuer": {"iss": issuer.origin},
        "no subject": {"sub": None},
        "critical extension": {"header": {"crit": ["region"], "region": "north"}},
    }
    tokens = {case: issuer.token(AUDIENCE, **way) for case, way in ways.items()}
    header, _, signature = issuer.token(AUDIENCE).split(".")
    tokens["altered"] = ".".join([header, issuer.token(AUDIENCE, sub="admin").split(".")[1], signature])
    for odd in ([], {"alg": 5}, {"alg": "RS256", "kid": {}}, {}):
        tokens[f"header {odd}"] = base64.urlsafe_b64encode(json.dumps(odd).encode()).decode().rstrip("=") + ".e30.e30"
    tokens |= {"dots": "..", "no signature": header + ".e30.", "short signature": issuer.token(AUDIENCE, "ec", "ES256")[:-40]}
    replies = {case: protected.rpc("ping", who=token) for case, token in tokens.items()}
    assert {case: reply.status for case, reply in replies.items()} == dict.fromkeys(tokens, 401)
    assert all('error="invalid_token"' in reply.headers["WWW-Authenticate"] for reply in replies.values())
    narrow = protected.rpc("ping", who=issuer.token(AUDIENCE, scope="openid mcp2"))
    assert narrow.status == 403 and 'error="insufficient_scope"' in narrow.headers["WWW-Authenticate"]


def test_the_audience_can_be_named(team, issuer):
    with Served(team, "--issuer", issuer.url, "--public-url", PUBLIC, "--audience", "api://schemas") as served:
        assert [status(served, issuer.token(name)) for name in ("api://schemas", "api://schemas-2", AUDIENCE)] == [200, 401, 401]


def test_a_new_key_is_fetched_but_not_for_each_request(issuer, protected):
    old = issuer.token(AUDIENCE)
    assert status(protected, old) == 200
    issuer.keys = {"rsa-new": OTHER_KEY}
    new, deadline = issuer.token(AUDIENCE, "rsa-new"), time.time() + 20
    while status(protected, new) != 200 and time.time() < deadline:
        time.sleep(0.05)
    assert issuer.asked.count("/keys") == 2 and (status(protected, new), status(protected, old)) == (200, 401)


def test_metadata_as_rfc_8414_places_it(issuer, protected):
    issuer.metadata_path = "/.well-known/oauth-authorization-server/realm"
    assert status(protected, issuer.token(AUDIENCE)) == 200


def test_an_issuer_that_cannot_be_used_is_no_fault_of_the_token(issuer, protected):
    issuer.name = issuer.url + "/"
    assert status(protected, issuer.token(AUDIENCE)) == 503 and "it calls itself" in protected.log


def test_only_the_public_origin_is_served(protected):
    assert [protected.rpc("ping", headers={"Origin": origin}).status for origin in (PUBLIC, PUBLIC + ":8443", "http://localhost")] == [200, 403, 403]
