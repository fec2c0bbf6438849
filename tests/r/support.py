"""Reach the embedded R from tests."""

import os
import subprocess
import sys

from genewire import r
from tests.support import missing


def require(*packages):
    try:
        for package in packages:
            r.version(package)
    except r.MissingBackendError as error:
        missing(str(error))


def python(code, **environment):
    env = os.environ | environment
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def in_r(code):
    """Run code in the user's workspace, as someone who also uses rpy2 would."""
    from rpy2 import rinterface

    return rinterface.evalr(code)
