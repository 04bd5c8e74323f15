import os
import subprocess
import sys
from pathlib import Path

BIN = Path(sys.executable).parent


def attempt(*command, cwd=None, **environ):
    """Run a command with this Python's tools on the PATH. Keywords are environment variables."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PARLOR_")}
    env = {**inherited, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **environ}
    arguments = [str(part) for part in command]
    return subprocess.run(arguments, cwd=cwd, env=env, capture_output=True, text=True)


def run(*command, **options):
    """All that a command printed. It must succeed."""
    done = attempt(*command, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr
