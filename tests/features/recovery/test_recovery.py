from tests.features.accounts.test_accounts import PASSWORD, attempt, registered, signed_in
from tests.harness import at_once, refused
from tests.harness.apps import Backend

PATH, NEW_PASSWORD, WRONG = "/v1/me/recovery-codes", "a new password", (401, "wrong_credentials")


def test_a_code_resets_the_password_and_signs_out_other_devices(server):
    ada, username = registered(server)
    code = ada.ok("POST", PATH)["codes"][0]
    assert refused(attempt(server, username, "short", recovery_code=code))[0] == 422
    as_typed = code.lower().replace("-", " ").replace("0", "o").replace("1", "l")
    phone = signed_in(server, username, password=NEW_PASSWORD, recovery_code=as_typed)
    assert phone.id == ada.id
    assert server.sql("SELECT count(*) FROM tokens WHERE player_id = %s", ada.id) == [(1,)]
    assert refused(attempt(server, username)) == WRONG
    assert attempt(server, username, NEW_PASSWORD).is_success
    assert phone.ok("GET", "/v1/me/export")["recovery_codes_left"] == 9


def test_a_code_works_once_for_one_account_until_it_is_replaced(server):
    (ada, username), (_, other_username) = registered(server), registered(server)
    replaced, code = (ada.ok("POST", PATH)["codes"][0] for _ in range(2))
    assert refused(attempt(server, username, recovery_code=replaced)) == WRONG
    assert refused(attempt(server, other_username, recovery_code=code)) == WRONG
    other_app = Backend(server).app_id
    assert refused(attempt(server, username, recovery_code=code, app_id=other_app)) == WRONG
    replies = at_once(*[lambda: attempt(server, username, recovery_code=code)] * 3)
    assert sorted(each.status_code for each in replies) == [201, 401, 401]


def test_a_token_alone_gets_no_codes(server):
    assert refused(server.guest().post(PATH)) == (404, "no_account")
    ada, username = registered(server)
    tablet = signed_in(server, username)
    assert tablet.post(PATH).is_success
    assert refused(ada.post(PATH)) == (403, "wrong_password")
    earlier = "UPDATE accounts SET password_given_at = now() - interval '1h' WHERE player_id = %s"
    server.sql(earlier, ada.id)
    assert refused(tablet.post(PATH)) == (403, "wrong_password")
    assert refused(tablet.post(PATH, {"current_password": "a guess"})) == (403, "wrong_password")
    assert tablet.post(PATH, {"current_password": PASSWORD}).is_success
    tablet.ok("DELETE", "/v1/me")
    assert server.sql("SELECT 1 FROM recovery_codes WHERE player_id = %s", ada.id) == []


def test_guessing_codes_is_throttled_and_does_not_stop_the_password(strict_server):
    _, username = registered(strict_server)
    replies = [attempt(strict_server, username, recovery_code="a guess") for _ in range(11)]
    assert [each.status_code for each in replies] == [401] * 10 + [429]
    assert attempt(strict_server, username).is_success


def test_a_new_password_cancels_the_codes_that_the_old_one_could_get(server):
    ada, username = registered(server)
    code = signed_in(server, username).ok("POST", PATH)["codes"][0]
    ada.ok("PUT", "/v1/me/account", {"username": username, "password": PASSWORD})
    assert ada.ok("GET", "/v1/me/export")["recovery_codes_left"] == 10
    changed = {"username": username, "password": NEW_PASSWORD, "current_password": PASSWORD}
    ada.ok("PUT", "/v1/me/account", changed)
    assert refused(attempt(server, username, recovery_code=code)) == WRONG
