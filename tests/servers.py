"""Real Neo4j servers for the tests, and the CLI as a process of its own."""

import os
import shutil
import socket
import subprocess
import sys

import neo4j


def docker_answers():
    if shutil.which("docker") is None:
        return False
    try:
        return subprocess.run(["docker", "info"], capture_output=True, timeout=20).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def cypher(address, text, /, **parameters):
    """Run Cypher as any other client would, past oncowalk; the rows as dictionaries."""
    auth = (address.username, address.password)
    with (
        neo4j.GraphDatabase.driver(address.uri, auth=auth, notifications_min_severity="OFF") as db,
        db.session(database=address.database) as session,
    ):
        return session.run(text, parameters).data()


def wipe(address):
    cypher(address, "MATCH ()-[r]->() CALL (r) { DELETE r } IN TRANSACTIONS OF 50000 ROWS")
    cypher(address, "MATCH (n) CALL (n) { DELETE n } IN TRANSACTIONS OF 2000 ROWS")


def copy_graph(address):
    """A function that puts the graph back, at any address, far quicker than loading it again."""
    nodes = cypher(
        address, "MATCH (n) RETURN elementId(n) AS id, labels(n) AS labels, properties(n) AS own"
    )
    edges = cypher(
        address,
        "MATCH (a)-[r]->(b) "
        "RETURN elementId(a) AS a, elementId(b) AS b, type(r) AS type, properties(r) AS own",
    )

    def put_back(address):
        wipe(address)
        cypher(
            address,
            "UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.own "
            "WITH collect(n) AS made UNWIND $edges AS edge "
            "WITH edge, made[$place[edge.a]] AS a, made[$place[edge.b]] AS b "
            "CREATE (a)-[r:$(edge.type)]->(b) SET r = edge.own",
            nodes=nodes,
            edges=edges,
            place={node["id"]: i for i, node in enumerate(nodes)},
        )

    return put_back


def variables_for(address):
    return {
        "NEO4J_URI": address.uri,
        "NEO4J_USERNAME": address.username,
        "NEO4J_PASSWORD": address.password,
    }


class Cli:
    """``cli("rank", "X")`` runs oncowalk in ``folder``, and checks that it succeeds."""

    def __init__(self, folder, **variables):
        self.folder = folder
        self.variables = {key: str(value) for key, value in variables.items()}

    def with_variables(self, **variables):
        return Cli(self.folder, **self.variables | variables)

    def start(self, *arguments, **settings):
        return subprocess.Popen(
            [sys.executable, "-m", "oncowalk", *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | self.variables,
            text=True,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            **settings,
        )

    def finish(self, *arguments, stdin="", **settings):
        process = self.start(*arguments, **settings)
        out, err = process.communicate(stdin, timeout=900)
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def __call__(self, *arguments, **settings):
        done = self.finish(*arguments, **settings)
        assert done.returncode == 0, done.stderr
        return done

    def error(self, *arguments, **settings):
        """The message of a command that must fail, briefly and with no traceback."""
        done = self.finish(*arguments, **settings)
        assert done.returncode != 0, done.stdout
        assert "Traceback" not in done.stderr, done.stderr
        message = done.stderr[done.stderr.index("Error: ") :]
        assert len(message.splitlines()) <= 4, message
        return message
