from uuid import uuid4


def test_with_no_token_only_the_same_request_from_the_same_client_is_a_retry(proxied):
    key = str(uuid4())

    def guest(name="Ada", address="203.0.113.7", agent="one"):
        headers = {"X-Forwarded-For": address, "User-Agent": agent}
        body = {"name": name}
        return proxied.anonymous.ok("POST", "/v1/players", body, key=key, headers=headers)["token"]

    assert guest() == guest()
    assert len({guest(), guest(name="Ben"), guest(address="203.0.113.8"), guest(agent="two")}) == 4
