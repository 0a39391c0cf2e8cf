"""A local Neo4j server without Docker: on loopback, with a password, and reporting to no one."""

import os
import secrets
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import platformdirs

from kb.errors import InputError, SetupError

RELEASE = "5.26.30"
PORT = 7687

_START_SECONDS = 180
_STOP_SECONDS = 60
_SHORTEST_PASSWORD = 8
_MARK = "# Written by kb neo4j at every start."
_SETTINGS = {
    "server.default_listen_address": "127.0.0.1",
    "server.http.enabled": "false",
    "server.bolt.enabled": "true",
    "dbms.security.auth_enabled": "true",
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    # Otherwise a client's open transaction holds up the stop for minutes.
    "internal.server.bolt.connection_shutdown_wait_time": "1s",
    "internal.server.bolt.thread_pool_shutdown_wait_time": "1s",
    "db.shutdown_transaction_end_timeout": "1s",
}
# These releases also announce themselves on the local network.
_FLEET_SINCE = "2026.05"
_FLEET_SETTINGS = {"dbms.fleet_manager.enabled": "false", "server.fleet_discovery.enabled": "false"}
_OPENED_PACKAGES = ("java.nio", "java.io", "sun.nio.ch")


@dataclass(frozen=True)
class LocalServer:
    """A running server. `password_file` is set when the password was made up for the user."""

    address: str
    home: Path
    password: str = field(repr=False)
    password_file: Path | None
    process: subprocess.Popen[bytes]

    def address_with_password(self) -> str:
        """An address for `kb.connect` that needs nothing from the environment."""
        return self.address.replace("://", f"://neo4j:{quote(self.password, safe='')}@")

    def instructions(self) -> str:
        """Shell lines that connect to the server, and show no password."""
        lines = [f"export KB_DB={self.address}", "export NEO4J_USERNAME=neo4j"]
        if self.password_file:
            lines.append(f'export NEO4J_PASSWORD="$(cat {shlex.quote(str(self.password_file))})"')
        else:
            lines.append("# and NEO4J_PASSWORD as it is set here")
        return "\n".join(lines)

    def wait(self) -> None:
        if self.process.wait():
            raise _failure(self.home, "stopped")


@contextmanager
def local_server(
    home: Path | None = None, port: int = PORT, release: str = RELEASE, password: str | None = None
) -> Iterator[LocalServer]:
    """Run a server that keeps its data in `home`, until the block ends. Port 0 is any free one.

    The first start sets the password: the one given, else NEO4J_PASSWORD, else a random one.
    """
    from kb.store.server_install import find_jars, find_java, is_calendar_release

    home = (home or platformdirs.user_data_path("entailment-kb") / "neo4j").resolve()
    password = password or os.environ.get("NEO4J_PASSWORD")
    if password and len(password) < _SHORTEST_PASSWORD:
        raise InputError(f"NEO4J_PASSWORD needs at least {_SHORTEST_PASSWORD} characters.")
    _check_home(home)
    port = _free_port(port)
    java = find_java(release)
    command = [
        str(java),
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in _OPENED_PACKAGES),
        *("-cp", str(find_jars(release, java) / "*")),
    ]
    _configure(home, port, release)
    password, password_file = (password, None) if password else _kept_password(home)
    if not (home / "data" / "dbms" / "auth.ini").exists():
        _set_password(command, home, password)

    entry = "Neo4jCommunity" if is_calendar_release(release) else "CommunityEntryPoint"
    command += [f"org.neo4j.server.{entry}", f"--home-dir={home}", f"--config-dir={home / 'conf'}"]
    with (home / "logs" / "console.log").open("wb") as console:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=console, stderr=console
        )
    try:
        server = LocalServer(f"bolt://127.0.0.1:{port}", home, password, password_file, process)
        _await_start(server, port)
        yield server
    finally:
        process.terminate()
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()


def _check_home(home: Path) -> None:
    settings = home / "conf" / "neo4j.conf"
    ours = settings.is_file() and settings.read_bytes().startswith(_MARK.encode())
    if home.exists() and not ours and (not home.is_dir() or any(home.iterdir())):
        raise InputError(f"{home} holds files that kb neo4j did not make. Give another --home.")


def _free_port(port: int) -> int:
    try:
        with socket.create_server(("127.0.0.1", port)) as probe:
            return probe.getsockname()[1]
    except OSError as error:
        raise SetupError(
            f"Port {port} is in use or not allowed. Stop its user, or give another --port."
        ) from error


def _configure(home: Path, port: int, release: str) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    settings = _SETTINGS | {"server.bolt.listen_address": f"127.0.0.1:{port}"}
    if not release.startswith("5.") and release >= _FLEET_SINCE:
        settings |= _FLEET_SETTINGS
    for folder in ("conf", "logs"):
        (home / folder).mkdir(exist_ok=True)
    lines = [_MARK, *(f"{name}={value}" for name, value in settings.items())]
    (home / "conf" / "neo4j.conf").write_text("\n".join(lines) + "\n", encoding="utf-8")


def _kept_password(home: Path) -> tuple[str, Path]:
    file = home / "password"
    if not file.exists():
        if (home / "data" / "dbms" / "auth.ini").exists():
            raise InputError(f"Set NEO4J_PASSWORD to the password that {home} was started with.")
        file.touch(mode=0o600)
        file.write_text(secrets.token_hex(16), encoding="utf-8")
    return file.read_text(encoding="utf-8").strip(), file


def _set_password(java: list[str], home: Path, password: str) -> None:
    # Java reads these arguments from a file, where other users' `ps` cannot see them.
    quoted = password.replace("\\", "\\\\").replace('"', '\\"')
    with tempfile.TemporaryDirectory(dir=home) as folder:
        arguments = Path(folder, "arguments")
        tool = "org.neo4j.cli.AdminTool dbms set-initial-password"
        arguments.write_text(f'{tool} -- "{quoted}"', encoding="utf-8")
        folders = {"NEO4J_HOME": str(home), "NEO4J_CONF": str(home / "conf")}
        run = subprocess.run(
            [*java, f"@{arguments}"], env=os.environ | folders, capture_output=True
        )
    if run.returncode:
        reason = run.stderr.decode(errors="replace").replace(password, "…").partition("\n")[0]
        raise SetupError(f"Neo4j would not take the password: {reason}")


def _await_start(server: LocalServer, port: int) -> None:
    from kb.store.server import ServerEngine

    deadline = time.monotonic() + _START_SECONDS
    while server.process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            listening = probe.connect_ex(("127.0.0.1", port)) == 0
        if listening:
            ServerEngine(server.address_with_password()).close()
            return
        time.sleep(0.1)
    raise _failure(server.home, "did not start")


def _failure(home: Path, what: str) -> SetupError:
    return SetupError(
        f"The Neo4j server {what}. See why in {home / 'logs'}; "
        "another server that uses the same --home is one cause."
    )
