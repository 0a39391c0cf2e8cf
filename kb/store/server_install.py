"""Fetching Neo4j's jars from Maven Central, and Java and Maven from conda-forge where needed.

Neo4j is under the GPL: it is fetched into the user's cache and run as a separate process.
"""

import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from kb.errors import InputError, SetupError

log = logging.getLogger(__name__)

_POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>kb</groupId><artifactId>server</artifactId><version>1</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{release}</version>
  </dependency></dependencies>
</project>
"""
# In a process of its own, which ends abruptly: rattler's threads can abort an ordinary exit.
_INSTALL_JAVA = """
import asyncio, os, sys, rattler

async def install():
    machine = rattler.VirtualPackage.detect()
    wanted = ["openjdk=21", "maven"]
    records = await rattler.solve(["conda-forge"], wanted, virtual_packages=machine)
    await rattler.install(records, sys.argv[1], show_progress=False)
    os._exit(0)

asyncio.run(install())
"""
# conda-forge's Java trusts only its own certificates, which a private authority is not among.
_SYSTEM_CERTIFICATES = (Path("/etc/ssl/certs/java/cacerts"), Path("/etc/pki/java/cacerts"))


def is_calendar_release(release: str) -> bool:
    return not release.startswith("5.")


def find_java(release: str) -> Path:
    """A Java that is new enough: that of JAVA_HOME, the one on the path, or a fetched one."""
    needed = 21 if is_calendar_release(release) else 17
    folders = [Path(home, "bin")] if (home := os.environ.get("JAVA_HOME")) else []
    for java in filter(None, (shutil.which("java", path=each) for each in [*folders, None])):
        said = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
        if (version := re.search(r'version "(\d+)', said)) and int(version[1]) >= needed:
            return Path(java)
    return _fetched("java")


def find_jars(release: str, java: Path) -> Path:
    """The folder of a release's jars, fetched on first use."""
    if not re.fullmatch(r"(5|20\d\d)\.\d+\.\d+", release):
        raise InputError(f'"{release}" is not a Neo4j release. Write one like 5.26.30.')
    jars = _cache() / release
    with FileLock(_cache() / f"{release}.lock"):
        if not jars.exists():
            log.info("Fetching Neo4j %s (about 125 MB) into %s.", release, jars)
            with tempfile.TemporaryDirectory(dir=_cache()) as folder:
                _run_maven(release, java, Path(folder)).rename(jars)
    return jars


def _run_maven(release: str, java: Path, folder: Path) -> Path:
    (folder / "pom.xml").write_text(_POM.format(release=release), encoding="utf-8")
    maven = shutil.which("mvn") or _fetched("mvn")
    options = [f"-Djavax.net.ssl.trustStore={p}" for p in _SYSTEM_CERTIFICATES if p.exists()]
    settings = {"JAVA_HOME": str(java.resolve().parent.parent), "MAVEN_OPTS": " ".join(options)}
    goal = ["dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
    run = subprocess.run(
        [maven, "--batch-mode", "--quiet", "--strict-checksums", *goal],
        cwd=folder,
        env=settings | dict(os.environ),
        capture_output=True,
        text=True,
    )
    if run.returncode:
        reason = (run.stdout + run.stderr).strip().partition("\n")[0]
        raise SetupError(
            f"Maven could not fetch Neo4j {release}: {reason} Check the release and the network, "
            "or run Neo4j with docker-compose.yml."
        )
    return folder / "jars"


def _fetched(program: str) -> Path:
    """A program of conda-forge's Java and Maven, which are installed together on first use."""
    prefix = _cache() / "java"
    complete = prefix / "complete"
    with FileLock(_cache() / "java.lock"):
        if not complete.exists():
            log.info("Fetching Java and Maven (about 250 MB) into %s.", prefix)
            command = [sys.executable, "-P", "-c", _INSTALL_JAVA, str(prefix)]
            run = subprocess.run(command, capture_output=True, text=True)
            if run.returncode:
                reason = run.stderr.strip().rpartition("\n")[2]
                raise SetupError(
                    f"Java could not be fetched from conda-forge ({reason}). Install Java 21 and "
                    "Maven yourself, or run Neo4j with docker-compose.yml."
                )
            complete.touch()
    folders = os.pathsep.join(str(prefix / each) for each in ("bin", "Library/bin"))
    return Path(shutil.which(program, path=folders) or program)


def _cache() -> Path:
    folder = platformdirs.user_cache_path("entailment-kb") / "neo4j"
    folder.mkdir(parents=True, exist_ok=True)
    return folder
