from tests.harness import refused


def test_a_seed_needs_a_sandbox(server, strict_server):
    views = [server.table("anagrams", seed="AB" * 32)[0]["view"] for _ in range(2)]
    assert views[0] == views[1]
    chosen = strict_server.guest().post("/v1/games/anagrams/matches", {"seed": "ab" * 32})
    assert refused(chosen) == (403, "sandbox_only")
