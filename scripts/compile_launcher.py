"""Renew oncowalk/server/launcher/Launcher.class from its source; needs javac 17."""

import subprocess
from pathlib import Path

from oncowalk.server.java import LAUNCHER_FOLDER


def compile_launcher(target: Path) -> None:
    source = LAUNCHER_FOLDER / "Launcher.java"
    subprocess.run(["javac", "--release", "17", "-g:none", "-d", target, source], check=True)


if __name__ == "__main__":
    compile_launcher(LAUNCHER_FOLDER)
