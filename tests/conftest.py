"""Fixtures for every test: empty databases on both engines, and a data folder of their own.

Neo4j comes from NEO4J_URI, else from testcontainers where Docker runs, else from the local
launcher. `-k "not neo4j"` leaves it out.
"""

import os
import secrets
from contextlib import ExitStack
from pathlib import Path

import platformdirs
import pytest

from kb.errors import SetupError
from kb.knowledge import connect
from kb.store.launcher import RELEASE, local_server

NEO4J_RELEASE = os.environ.get("KB_TEST_NEO4J_RELEASE", RELEASE)


@pytest.fixture(scope="session", autouse=True)
def private_data_folder(tmp_path_factory):
    """No test touches the user's database. The cache, with its models and jars, is still theirs."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("KB_DB", raising=False)
        patch.setenv("XDG_DATA_HOME", str(folder))
        # Short runs of Java are quicker without its optimising compiler.
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        assert platformdirs.user_data_path().is_relative_to(folder)
        yield folder


def start_container(stack, password):
    if not (os.environ.get("DOCKER_HOST") or Path("/var/run/docker.sock").exists()):
        return None
    from docker.errors import DockerException
    from testcontainers.community.neo4j import Neo4jContainer

    try:
        container = Neo4jContainer(f"neo4j:{NEO4J_RELEASE}", password=password)
        container.with_env("NEO4J_dbms_usage__report_enabled", "false")
        return stack.enter_context(container).get_connection_url()
    except DockerException:
        return None


def start_launcher(stack, password, home):
    try:
        return stack.enter_context(local_server(home, 0, NEO4J_RELEASE, password)).address
    except SetupError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"No Neo4j: {error}")


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    """The address of a server that was empty, so that all it holds is the tests' own."""
    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        address = os.environ.get("NEO4J_URI")
        if not address:
            password = secrets.token_hex(12)
            patch.setenv("NEO4J_USERNAME", "neo4j")
            patch.setenv("NEO4J_PASSWORD", password)
            patch.delenv("NEO4J_DATABASE", raising=False)
            address = start_container(stack, password) or start_launcher(
                stack, password, tmp_path_factory.mktemp("neo4j")
            )
        with connect(address) as server:
            if server.cypher("MATCH (node) RETURN 1 LIMIT 1"):
                pytest.fail("The server at NEO4J_URI holds data. The tests need an empty one.")
        yield address


@pytest.fixture
def neo4j_db(neo4j_server):
    """The address of an empty Neo4j database."""
    with connect(neo4j_server) as server:
        yield neo4j_server
        server.cypher("MATCH (node) DETACH DELETE node", write=True)


@pytest.fixture
def ladybug_db(tmp_path_factory, empty_file):
    """The path of an empty embedded database."""
    path = tmp_path_factory.mktemp("db") / "rules.db"
    path.write_bytes(empty_file)
    return str(path)


@pytest.fixture(scope="session")
def empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("db") / "empty.db"
    with connect(path) as knowledge:
        knowledge.add_verdicts([])
    return path.read_bytes()


@pytest.fixture(params=["ladybug", "neo4j"])
def db(request):
    """The address of an empty database, on each engine in turn."""
    return request.getfixturevalue(f"{request.param}_db")


@pytest.fixture
def knowledge(db):
    with connect(db) as knowledge:
        yield knowledge


@pytest.fixture
def embedded(ladybug_db):
    """An empty KnowledgeBase on the embedded engine only. Its path is `ladybug_db`."""
    with connect(ladybug_db) as knowledge:
        yield knowledge
