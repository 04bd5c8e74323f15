from tests.harness import Server, eventually


def connected(player, match):
    return [seat.get("connected") for seat in player.read(match)["seats"]]


def test_every_node_shows_who_follows_a_match(server, other_server):
    match, (ada, bo) = server.table("anagrams", bots=1, clock={"bot_seconds": 3600})
    assert connected(bo, match) == [False, False, None]
    with bo.stream(f"/v1/matches/{match['id']}/stream?presence=true") as watching:
        changes = (data["connected"] for name, _, data in watching if name == "presence")
        assert next(changes) == [1]
        eventually(lambda: connected(bo.on(other_server), match)[1])  # Bo has been announced.
        with ada.on(other_server).stream(match):
            assert next(changes) == [0, 1]
            assert connected(bo, match) == [True, True, None]
            with Server(server.database_url, PARLOR_GAMES="anagrams") as newcomer:
                # It must be told sooner than the other nodes would repeat it anyway.
                eventually(lambda: connected(ada.on(newcomer), match) == [True, True, None], 15)
        assert next(changes) == [1]


def test_a_stream_that_did_not_ask_gets_no_presence_frame(server):
    match, players = server.table("anagrams")
    with players[0].stream(match) as stream, players[1].stream(match):
        stream.through(match["version"])
        eventually(lambda: connected(players[0], match) == [True, True])
        moved = players[match["to_act"][0]].act(match, "draw")
        assert next(stream)[2]["version"] == moved["version"]
