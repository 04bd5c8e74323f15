"""Settings, the schema, and starts that can't succeed."""

import gc
import re
import socket
from dataclasses import fields

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import NullPool, make_url, text

from parlor.app import create_app
from parlor.errors import CannotStart
from parlor.runtime.limits import Throttle
from parlor.settings import Settings, variable
from parlor.store import backups
from parlor.store.database import engine_for
from parlor.store.embedded.cluster import Cluster
from parlor.store.migrate import migrate
from parlor.store.models import Base
from parlor.store.opening import database_of
from tests.harness import Server
from tests.harness.operating import MANUAL, complaints, parlor
from tests.harness.servers import ROOT

ROWS = [
    [cell.strip(" `") for cell in line.strip("|").split("|")]
    for line in MANUAL.splitlines()
    if line.startswith("|")
]


def test_the_manual_lists_every_setting_with_its_default():
    listed = {row[0]: row[1] for row in ROWS if re.fullmatch(r"PARLOR_\w+|DATABASE_URL", row[0])}
    sources = [path for top in ("service", "plugins") for path in (ROOT / top).rglob("*.py")]
    named = {name for path in sources for name in re.findall(r"PARLOR_\w+", path.read_text())}
    assert listed.keys() == named | {variable(each.name) for each in fields(Settings)}
    defaults = {name: value for name, value in listed.items() if value != "unset"}
    assert Settings.from_environment(defaults) == Settings()
    assert all(variable(f.name) in defaults for f in fields(Settings) if f.default != "")


def test_the_manual_lists_every_throttle_with_its_figures():
    listed = {row[0].lower(): row[1] for row in ROWS}
    throttles = [each for each in gc.get_objects() if type(each) is Throttle]
    assert throttles
    for throttle in throttles:
        figures = f"{throttle.burst:,} at once, then one every {throttle.seconds:g} s"
        assert listed.get(throttle.name.lower()) == figures, throttle


FREE_TEXT = ("data_dir", "games", "metrics_token")


@pytest.mark.parametrize("name", [f.name for f in fields(Settings) if f.name not in FREE_TEXT])
@pytest.mark.parametrize("value", ["-1", "example.com"])
def test_a_setting_that_makes_no_sense_is_refused_by_name(name, value):
    with pytest.raises(CannotStart, match=variable(name)):
        create_app(Settings.from_environment({"PARLOR_GAMES": "pit", variable(name): value}))


def test_a_switch_says_what_it_takes():
    with pytest.raises(CannotStart, match="on or off"):
        Settings.from_environment({"PARLOR_SANDBOX": "maybe"})


def test_a_misspelt_setting_is_not_ignored():
    with pytest.raises(CannotStart, match="Did you mean PARLOR_GUESTS"):
        Settings.from_environment({"PARLOR_GUEST": "off"})
    assert Settings.from_environment({"PARLOR_PORT": "1", "PARLOR_WORD_LIST": "x"}) == Settings()


def test_settings_are_taken_as_people_type_them():
    origins = "https://a.example/, capacitor://localhost http://[::1]:3000"
    settings = Settings.from_environment({"PARLOR_GUESTS": " Off", "PARLOR_CORS_ORIGINS": origins})
    assert (settings.guests, settings.cors_origins) == ("off", origins)


def test_a_word_list_that_cannot_be_read_stops_the_start(tmp_path):
    (words := tmp_path / "words.txt").write_bytes("pear\ncafé\n".encode("cp1252"))
    run = parlor("serve", "--port=0", PARLOR_DATA_DIR=tmp_path / "data", PARLOR_WORD_LIST=words)
    assert run.returncode == 1
    assert f"PARLOR_WORD_LIST is not valid. {words}, line 2: not UTF-8" in run.stderr
    assert "Traceback" not in run.stderr


def test_the_log_counts_what_was_left_out_of_a_word_list(database, tmp_path):
    (words := tmp_path / "words.txt").write_text("Nos mots\npoire\ntard\narc-en-ciel\n")
    with Server(database, PARLOR_GAMES="anagrams,tri-color", PARLOR_WORD_LIST=words) as server:
        assert server.anonymous.ok("GET", "/v1/games/anagrams/words/poire")["valid"]
        (line,) = complaints(server, str(words))
    assert "Skipped 2 entries" in line["message"]
    assert "Barred 1 as offensive" in line["message"]


def test_the_migrations_give_the_schema_of_the_models(database):
    with engine_for(database, poolclass=NullPool).connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, Base.metadata) == []


@pytest.mark.parametrize(
    ("statement", "said"),
    [
        ("CREATE TABLE players (name text)", '"players" already exists'),
        ("CREATE TABLE alembic_version AS SELECT '9999' AS version_num", "from a later Parlor"),
    ],
)
def test_a_database_that_is_not_ours_is_left_alone(empty_database, statement, said):
    engine = engine_for(empty_database, poolclass=NullPool)
    with engine.begin() as connection:
        connection.execute(text(statement))
    with pytest.raises(CannotStart, match=said), database_of(Settings(database_url=empty_database)):
        pass
    with engine.connect() as connection:
        assert connection.scalar(text("SELECT count(*) FROM pg_stat_user_tables")) == 1


def test_a_database_that_cannot_hold_every_name_is_refused(database):
    with engine_for(database, poolclass=NullPool, isolation_level="AUTOCOMMIT").connect() as link:
        link.execute(text("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0"))
    with pytest.raises(CannotStart, match="encoding is LATIN1"):
        migrate(make_url(database).set(database="latin"))


def test_a_malformed_url_is_not_quoted():
    with pytest.raises(CannotStart, match="DATABASE_URL") as refusal:
        engine_for("postgres://parlor:sesame/parlor")
    assert "sesame" not in str(refusal.value)


def test_a_port_in_use_is_named_and_no_cluster_is_started(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = parlor("serve", f"--port={port}", PARLOR_DATA_DIR=tmp_path)
    assert run.returncode == 1
    assert f"Port {port} is in use" in run.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_cluster_that_can_never_start_says_why_at_the_first_try(tmp_path):
    cluster = Cluster(tmp_path)
    with cluster.running(), (cluster.data / "postgresql.conf").open("a") as settings:
        settings.write("shared_buffers = plenty\n")
    run = parlor("serve", "--port=0", PARLOR_DATA_DIR=tmp_path, PARLOR_GAMES="pit")
    assert run.returncode == 1
    assert 'invalid value for parameter "shared_buffers"' in run.stderr
    assert (cluster.data / "log").read_text().count("plenty") == 1


def test_a_cluster_runs_in_a_folder_of_any_name(tmp_path):
    with database_of(Settings(data_dir=str(tmp_path / "'\"$a+"))) as url:
        backups.back_up(url, tmp_path / "parlor.dump")
    assert (tmp_path / "parlor.dump").read_bytes().startswith(b"PGDMP")


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CannotStart, match="PARLOR_DATA_DIR"), Cluster(tmp_path / "file").running():
        pass


def test_it_serves_on_a_python_built_on_old_headers(database, tmp_path):
    lacking = "import _socket; vars(_socket).pop('TCP_NOTSENT_LOWAT', None)"
    (tmp_path / "sitecustomize.py").write_text(lacking)
    with Server(database, PARLOR_GAMES="pit", PYTHONPATH=tmp_path) as server:
        assert server.guest().id
