import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from rule_samples import base_of, learned_base, listed, run_kb

from kb.errors import StoreError
from kb.knowledge import connect
from kb.store.launcher import RELEASE
from kb.store.server_writer import ServerWriter


@pytest.fixture
def server(neo4j_db):
    with connect(neo4j_db) as knowledge:
        yield knowledge


def everything(server):
    return server.cypher("MATCH (node) RETURN labels(node) AS labels, node ORDER BY node.name")


def test_other_peoples_nodes_are_left_alone(server):
    server.cypher("CREATE (:Person {name: 'a'})-[:ENTAILS]->(:Person {name: 'b'})", write=True)
    server.add(learned_base())
    server.cypher("CREATE (:Template {name: 'c', text: 'X get Y'}), (:Argument)", write=True)
    server.cypher("MATCH (t {text: 'X lose'}) CREATE (:Note {name: 'd'})-[:ON]->(t)", write=True)
    others = [row for row in everything(server) if "Kb" not in row["labels"]]
    server.add(base_of("deals", "X get Y -> X acquire Y"), replace=True)
    server.drop("deals")
    assert [row for row in everything(server) if "Kb" not in row["labels"]] == others
    assert len(server.cypher("MATCH ()-[edge]->() RETURN edge")) == 2


def test_labels_that_belong_to_others_are_not_taken(server):
    server.cypher("CREATE (:Template {name: 'letter'}), (:Document {name: 'memo'})", write=True)
    before = everything(server)
    for write in (lambda: server.add(learned_base()), lambda: server.accept("X buy", "X own")):
        with pytest.raises(StoreError, match="labelled Template"):
            write()
    assert everything(server) == before

    server.cypher("MATCH (node:Template) DELETE node", write=True)
    server.add(learned_base())
    event = {"doc": 1, "event": "A", "sentence": "", "arguments": []}
    with pytest.raises(StoreError, match="labelled Document"):
        server.save([event | {"trigger": {"text": "", "start": 0, "end": 0}}])


def test_reading_writes_nothing(server, neo4j_db):
    for words in (["info"], ["expand", "X buy Y"], ["check", "X buy", "X own"], ["verdicts"]):
        run_kb(*words, "--db", neo4j_db)
    assert everything(server) == []


def test_a_wrong_password_is_one_line_that_does_not_show_it(neo4j_db):
    address = neo4j_db.replace("://", "://nobody:hunter%402000@")
    output = run_kb("info", "--db", address, fails=True).output
    assert "NEO4J_PASSWORD" in output
    assert "hunter" not in output
    assert output.count("\n") == 1


@pytest.mark.parametrize("scheme", ["bolt", "neo4j", "http"])
def test_no_server_is_one_line_that_shows_no_password(scheme):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"{scheme}://me:hunter2000@127.0.0.1:{unused.getsockname()[1]}"
        output = run_kb("info", "--db", address, fails=True).output
    assert "Neo4j server" in output
    assert "hunter" not in output
    assert output.count("\n") == 1


def test_an_expansion_as_a_py2neo_subgraph(server, neo4j_db):
    from py2neo import Graph

    server.add(learned_base())
    subgraph = server.subgraph("X acquire Y")
    assert {
        (rule.start_node["text"], rule.end_node["text"]) for rule in subgraph.relationships
    } == {
        ("X buy Y", "X acquire Y"),
        ("X buy from Y", "X buy Y"),
        ("buy X", "acquire X"),
    }
    login = os.environ.get("NEO4J_USERNAME", "neo4j"), os.environ["NEO4J_PASSWORD"]
    graph = Graph(neo4j_db, auth=login)
    graph.merge(subgraph)
    assert server.base("deals") == learned_base()
    stored = {node.identity for node in graph.nodes.match("Template")}
    assert len(stored) == len(learned_base().templates) + 1  # "X acquire" is new
    assert {node.identity for node in subgraph.nodes} < stored


def test_the_launcher_keeps_out_of_other_folders_and_busy_ports(tmp_path):
    (tmp_path / "mine.txt").touch()
    assert "did not make" in run_kb("neo4j", "--home", tmp_path, fails=True).stderr
    with socket.create_server(("127.0.0.1", 0)) as busy:
        options = ["--home", tmp_path / "new", "--port", busy.getsockname()[1]]
        assert "--port" in run_kb("neo4j", *options, fails=True).stderr
    assert not (tmp_path / "new").exists()


def launch(home):
    """Start `kb neo4j`, and connect as it says to."""
    release = os.environ.get("KB_TEST_NEO4J_RELEASE", RELEASE)
    command = [Path(sys.executable).with_name("kb"), "neo4j", "--port", "0", "--home", home]
    process = subprocess.Popen([*command, "--release", release], stdout=subprocess.PIPE, text=True)
    instructions = "".join(process.stdout.readline() for _ in range(3))
    script = instructions + 'echo "$KB_DB $NEO4J_USERNAME $NEO4J_PASSWORD"'
    address, user, password = subprocess.check_output(["sh", "-c", script], text=True).split()
    assert password not in instructions
    assert address.startswith("bolt://127.0.0.1:")
    return process, address.replace("://", f"://{user}:{password}@")


def test_a_server_that_stops_half_way_through_a_load_keeps_the_old_base(tmp_path, monkeypatch):
    def add_edges_then_stop(*arguments, add_edges=ServerWriter.add_edges, **shared):
        add_edges(*arguments, **shared)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0

    for name in ("NEO4J_PASSWORD", "NEO4J_DATABASE"):
        monkeypatch.delenv(name, raising=False)
    process, address = launch(tmp_path)
    try:
        with connect(address) as knowledge, monkeypatch.context() as patch:
            knowledge.add(base_of("deals", "X get Y -> X acquire Y"))
            settings = "SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value"
            assert knowledge.cypher(settings) == [{"value": "false"}]
            patch.setattr(ServerWriter, "add_edges", add_edges_then_stop)
            with pytest.raises(StoreError, match="Cannot reach"):
                knowledge.add(learned_base(), replace=True)

        process, address = launch(tmp_path)
        with connect(address) as knowledge:
            assert listed(knowledge, "X acquire Y") == {"X get Y": 1}
            knowledge.drop("deals")
            assert knowledge.cypher("MATCH (template:Template) RETURN template") == []
    finally:
        process.terminate()
        process.wait()
