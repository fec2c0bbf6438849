"""The R package in R/, against the running Python."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from genewire._from_r.words import in_r_words, r_name, verbs
from tests.support import missing

PACKAGE = Path(__file__).parents[2] / "R"
REGENERATE = "Run `python R/tools/write_verbs.py`."
ABSENT = """
fields <- read.dcf("DESCRIPTION", c("Imports", "Suggests"))
needed <- c("lintr", trimws(sub("[(].*", "", unlist(strsplit(fields, ",")))))
absent <- needed[!nzchar(vapply(needed, function(name) system.file(package = name), ""))]
old <- !"reticulate" %in% absent && packageVersion("reticulate") < "1.38"
cat(absent, if (old) "reticulate 1.38", if (!nzchar(Sys.which("pandoc"))) "pandoc")
"""


def run(*command, folder=PACKAGE):
    settings = {
        "RETICULATE_PYTHON": sys.executable,
        "R_PROFILE_USER": str(Path(__file__).with_name("offline.R")),
        "_R_CHECK_SYSTEM_CLOCK_": "0",  # it would ask a time server
    }
    done = subprocess.run(
        command, cwd=folder, env=os.environ | settings, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def r():
    if not shutil.which("Rscript"):
        missing("R is not installed")
    if absent := run("Rscript", "-e", ABSENT):
        missing(f"the R package needs {absent}")


@pytest.fixture(scope="module")
def writer():
    spec = importlib.util.spec_from_file_location("writer", PACKAGE / "tools" / "write_verbs.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_r_has_pythons_functions_arguments_and_defaults(writer):
    code = "".join(path.read_text() for path in (PACKAGE / "R").glob("verbs-*.R"))
    assert [verb for verb in verbs() if writer.definition(verb) not in code] == [], REGENERATE
    assert code.count("  .cross(") == len(verbs()), REGENERATE


def test_every_step_tool_and_getter_has_an_example(writer):
    code = "".join(path.read_text() for path in writer.EXAMPLES)
    wanted = [r_name(verb) for verb in verbs() if verb.startswith(("pp.", "tl.", "get."))]
    assert [name for name in wanted if f"{name}(" not in code] == []


def test_messages_are_reworded_but_not_the_users_names():
    text = "sample_key 'sample_key' isn't in .obs. Pass mask_var=None, or run gw.pp.soft_threshold."
    wanted = "sampleKey 'sample_key' isn't in colData. Pass maskVar=NULL, or run softThreshold()."
    assert in_r_words(text, "tl.rewiring") == wanted


def test_lintr_finds_nothing(r):
    assert run("Rscript", "-e", "print(lintr::lint_package())") == ""


def test_r_cmd_check_has_no_error_or_warning(r, tmp_path):
    run("R", "CMD", "build", PACKAGE, folder=tmp_path)
    (archive,) = tmp_path.glob("*.tar.gz")
    # Building has just run the vignette.
    log = run("R", "CMD", "check", "--no-manual", "--no-vignettes", archive, folder=tmp_path)
    assert "checking examples ... OK" in log, log
    assert "WARNING" not in log, log
    assert "FAIL 0 | WARN 0" in (tmp_path / "genewire.Rcheck/tests/testthat.Rout").read_text()
