"""HTTP/1.1 as clients really speak it, on both classes of worker."""

import json
import socket
from http.client import HTTPResponse

import pytest

from tests.harness.operating import connect

BODY = b'{"name": "Ada"}'
POST = b"POST /v1/players HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\n"
SIZED = POST + b"Content-Length: %d\r\n" % len(BODY)
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n"


@pytest.fixture
def connection(either):
    with socket.create_connection(("127.0.0.1", either.port), timeout=10) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection


def answer(connection, method=None):
    response = HTTPResponse(connection, method=method)
    response.begin()
    return response.status, response.headers, response.read()


def everything(connection):
    return b"".join(iter(lambda: connection.recv(65_536), b""))


@pytest.mark.parametrize(
    "message",
    [
        SIZED + b"\r\n" + BODY,
        POST
        + b"Transfer-Encoding: chunked\r\n\r\n4\r\n%b\r\nb\r\n%b\r\n0\r\n\r\n"
        % (BODY[:4], BODY[4:]),
        SIZED
        + b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AA\r\n\r\n"
        + BODY,
        SIZED.replace(b"/v1/players", b"http://x/v1/%70layers") + b"\r\n" + BODY,
    ],
    ids=["sized", "chunked", "offering HTTP/2", "absolute and escaped"],
)
@pytest.mark.parametrize("at_once", [1, 7, 10_000])
def test_a_request_reads_the_same_however_it_is_cut_up(connection, message, at_once):
    for _ in range(2):
        for start in range(0, len(message), at_once):
            connection.sendall(message[start : start + at_once])
        status, _, body = answer(connection)
        assert (status, json.loads(body)["name"]) == (201, "Ada")


def test_a_client_that_waits_for_leave_to_send_gets_it(connection):
    connection.sendall(SIZED + b"Expect: 100-continue\r\n\r\n")
    assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
    connection.sendall(BODY)
    assert answer(connection)[0] == 201


def test_pipelined_requests_are_answered_in_order_up_to_a_bad_one(connection):
    connection.sendall(HEALTH * 40 + SIZED + b"\r\n" + BODY + b"nonsense\r\n\r\n" + HEALTH)
    statuses = [part[:3] for part in everything(connection).split(b"HTTP/1.1 ")[1:]]
    assert statuses == [b"200"] * 40 + [b"201", b"400"]


@pytest.mark.parametrize(
    "framing",
    [
        b"Content-Length: 4\r\nTransfer-Encoding: chunked",
        b"Content-Length: 4\r\nContent-Length: 15",
        b"Content-Length: +4",
        b"Transfer-Encoding: gzip",
        b"Content-Length : 4",
    ],
)
def test_a_request_whose_end_is_in_doubt_is_refused(connection, framing):
    connection.sendall(POST + framing + b"\r\n\r\n0\r\n\r\n" + HEALTH)
    heard = everything(connection)
    assert heard.startswith(b"HTTP/1.1 400 ")
    assert heard.count(b"HTTP/1.1 ") == 1


def test_head_gets_no_body_and_the_connection_goes_on(connection):
    connection.sendall(b"HEAD /v1/games HTTP/1.1\r\nHost: x\r\n\r\n")
    head = connection.recv(65_536)
    assert head.startswith(b"HTTP/1.1 200 ") and head.endswith(b"\r\n\r\n")
    connection.sendall(HEALTH)
    assert answer(connection)[0] == 200


def test_http_1_0_gets_a_stream_unchunked_and_is_closed(either, connection):
    match, (ada, _) = either.table("toy", visibility="public")
    ada.leave(match)
    connection.sendall(b"GET /v1/matches/%b/stream HTTP/1.0\r\n\r\n" % match["id"].encode())
    head, _, body = everything(connection).partition(b"\r\n\r\n")
    assert b"Connection: close" in head
    assert body.startswith(b"retry: 1000\n\nid: 1\n")


def test_http_1_0_that_asks_to_keep_its_connection_is_told_that_it_may(connection):
    for _ in range(2):
        connection.sendall(b"GET /healthz HTTP/1.0\r\nConnection: keep-alive\r\n\r\n")
        status, headers, _ = answer(connection)
        assert (status, headers["Connection"]) == (200, "keep-alive")


def test_a_header_with_an_underscore_does_not_pass_for_its_twin(connection):
    connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\nX_Request_Id: forged\r\n\r\n")
    assert answer(connection)[1]["X-Request-Id"] != "forged"


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (b"HTTP/1.1", 400),
        (b"HTTP/1.1\r\nHost: x\r\nHost: x", 400),
        (b"HTTP/1.0\r\nHost: x\r\nHost: y", 400),
        (b"HTTP/1.1\r\nHost: x y", 400),
        (b"HTTP/1.1\r\nHost: x/y", 400),
        (b"HTTP/1.0", 200),
        (b"HTTP/1.1\r\nHost:", 200),
        (b"HTTP/1.1\r\nHost: [::1]:8000", 200),
        (b"HTTP/1.1\r\nHost: my_node.local", 200),
    ],
)
def test_a_request_needs_one_valid_host(connection, head, status):
    connection.sendall(b"GET /healthz %b\r\n\r\n" % head)
    assert answer(connection)[0] == status


@pytest.mark.parametrize(
    ("version", "coding", "status"), [(b"1.0", b"chunked", 400), (b"1.1", b"gzip, chunked", 501)]
)
def test_a_transfer_encoding_that_cannot_be_read_is_refused(connection, version, coding, status):
    head = POST.replace(b"1.1", version) + b"Connection: keep-alive\r\nTransfer-Encoding: " + coding
    connection.sendall(head + b"\r\n\r\nf\r\n%b\r\n0\r\n\r\n" % BODY + HEALTH)
    heard = everything(connection)
    assert int(heard[9:12]) == status
    assert b" 200 OK" not in heard


def test_nothing_after_a_bad_chunk_is_taken_for_a_request(connection):
    connection.sendall(POST + b"Transfer-Encoding: chunked\r\n\r\nnot a size\r\n" + HEALTH)
    heard = everything(connection)
    assert heard.startswith(b"HTTP/1.1 400 ")
    assert b" 200 OK" not in heard


def test_an_empty_line_between_requests_is_skipped(connection):
    for _ in range(2):
        connection.sendall(SIZED + b"\r\n" + BODY + b"\r\n")
        assert answer(connection)[0] == 201
        connection.sendall(HEALTH)
        assert answer(connection)[0] == 200


@pytest.mark.parametrize("at_once", [1, 10_000])
def test_a_url_in_raw_utf_8_reads_as_if_it_were_escaped(plain, at_once):
    """gunicorn's stock worker refuses it with 400."""
    message = "\r\nGET /v1/games/échecs HTTP/1.1\r\nHost: x\r\n\r\n".encode()
    with connect(plain) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start in range(0, len(message), at_once):
            connection.sendall(message[start : start + at_once])
        problem = json.loads(answer(connection)[2])
    assert problem["detail"] == plain.anonymous.get("/v1/games/%C3%A9checs").json()["detail"]
