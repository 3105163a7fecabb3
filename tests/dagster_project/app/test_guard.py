"""Who the guard lets in, for pages and websockets alike."""

import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from dagster_project.app.guard import MAX_BODY_BYTES, Access, Guard

OWN = "http://127.0.0.1:8300"
PROXY = "https://desk.example:8443"
BEARER = {"Authorization": "Bearer secret"}
FOREIGN = [
    {"Host": "elsewhere.example:8300"},
    {"Host": "127.0.0.1.elsewhere.example"},
    {"Host": "127.0.0.1:8300@elsewhere.example"},
    {"Origin": "http://elsewhere.example"},
    {"Origin": "http://127.0.0.1:8301"},
    {"Origin": "null"},
    {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"},
    {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"},
]


async def greet(socket):
    await socket.accept()
    await socket.send_text("inside")
    await socket.close()


def client_of(access, public_origin=None):
    page = Route("/{path:path}", lambda _: PlainTextResponse("inside"), methods=["GET", "POST"])
    app = Guard(Starlette(routes=[WebSocketRoute("/ws", greet), page]), access, public_origin)
    return TestClient(
        app, base_url=f"http://127.0.0.1:{access.port if access else 8300}", follow_redirects=False
    )


@pytest.fixture
def client():
    return client_of(Access("secret", 8300))


def over_websocket(client, headers):
    with client.websocket_connect("ws://127.0.0.1:8300/ws", headers=dict(headers)) as socket:
        return socket.receive_text()


@pytest.mark.parametrize("given", ["", "Bearer ", "Bearer secre", "Basic secret", "secret"])
def test_nothing_is_served_without_the_token(client, given):
    for path in (
        "/",
        "/_nicegui/app.js",
        "/?token=wrong",
        "/?token=é",
        "/api/v1/keys?token=secret",
    ):
        response = client.get(path, headers={"Authorization": given})
        assert response.status_code == 401 and "forecastle app" in response.text
    with pytest.raises(WebSocketDisconnect):
        over_websocket(client, {"Authorization": given})


@pytest.mark.parametrize("foreign", FOREIGN, ids=str)
def test_another_host_or_site_is_refused_even_with_the_token(client, foreign):
    assert client.post("/", headers=BEARER | foreign).status_code == 403
    assert "set-cookie" not in client.get("/?token=secret", headers=foreign).headers
    with pytest.raises(WebSocketDisconnect):
        over_websocket(client, BEARER | foreign)


@pytest.mark.parametrize("public_origin", [None, PROXY])
@pytest.mark.parametrize("foreign", FOREIGN, ids=str)
def test_with_no_token_another_host_or_site_is_refused_and_the_option_is_named(
    foreign, public_origin, caplog
):
    response = (client := client_of(None, public_origin)).post("/", headers=foreign)
    assert response.status_code == 403 and "--public-url" in response.text
    with pytest.raises(WebSocketDisconnect):
        over_websocket(client, foreign)
    assert caplog.text.count("--public-url") == 1


@pytest.mark.parametrize("host", ["127.0.0.1:8300", "localhost:9000", "[::1]:9000", "localhost"])
def test_with_no_token_a_script_or_a_tunnel_gets_in(host):
    for headers in ({"Host": host}, {"Host": host, "Origin": f"http://{host}"}):
        assert client_of(None).post("/", headers=headers).text == "inside"
        assert over_websocket(client_of(None), headers) == "inside"


@pytest.mark.parametrize("host", ["desk.example:8443", "Desk.example", "127.0.0.1:8300"])
def test_a_named_proxy_gets_in_whatever_host_it_passes_on(host):
    client, headers = client_of(None, PROXY), {"Host": host, "Origin": PROXY}
    assert client.post("/", headers=headers).text == over_websocket(client, headers) == "inside"
    assert client_of(None).post("/", headers=headers).status_code == 403
    for near in ("http://desk.example:8443", "https://desk.example", "https://a.desk.example:8443"):
        assert client.post("/", headers=headers | {"Origin": near}).status_code == 403


@pytest.mark.parametrize("url", ["desk.example", "ftp://desk.example", f"{PROXY}/dagster"])
def test_a_public_url_that_is_no_origin_is_refused(user, url):
    result = user.cli("ui", "--public-url", url)
    assert result.exit_code == 2 and "--public-url https://" in result.stderr


def test_the_token_in_an_address_becomes_a_cookie_at_once(client):
    response = client.get("/keys/a?token=secret&revision=2")
    assert response.headers["location"] == f"{OWN}/keys/a?revision=2"
    cookie = response.headers["set-cookie"].lower()
    assert "httponly" in cookie and "samesite=strict" in cookie and "secret" not in cookie
    assert client.post("/", headers={"Origin": OWN}).text == "inside"
    assert over_websocket(client, {"Origin": OWN}) == "inside"
    assert client.get("//elsewhere.example/?token=secret").headers["location"].startswith(OWN)


def test_the_token_that_opens_the_browser_works_once():
    access = Access("secret", 8300)
    address = f"/?token={access.single_use_token()}"
    assert [client_of(access).get(address).status_code for _ in range(2)] == [303, 401]


def test_two_homes_share_a_browser_and_not_a_cookie(client):
    other = client_of(Access("another", 8301))
    client.get("/?token=secret")
    other.cookies = client.cookies
    assert other.get("/").status_code == 401
    other.get("/?token=another")
    client.cookies = other.cookies
    assert client.get("/").text == other.get("/").text == "inside"


def test_no_answer_may_be_framed_or_load_from_outside(client):
    for response in (client.get("/"), client.get("/", headers=BEARER)):
        policy = response.headers["content-security-policy"]
        assert "frame-ancestors 'none'" in policy and "default-src 'self'" in policy
        assert "http" not in policy and "*" not in policy


def test_a_body_that_says_it_is_too_large_is_refused_unread(client):
    response = client.post("/api/x", headers=BEARER | {"Content-Length": f"{MAX_BODY_BYTES + 1}"})
    assert response.status_code == 413 and "50 MB" in response.json()["error"]
