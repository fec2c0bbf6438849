"""What a user is told when a back end is missing."""

import pytest
from click.testing import CliRunner

from genewire import r
from genewire.cli import main
from tests.r.support import in_r, python, require

DOCTOR = "from genewire.cli import main; main(['doctor'])"


def test_a_missing_package_is_named_with_its_command():
    require("base")
    with pytest.raises(r.MissingBackendError, match=r'install.packages\("absentPackage"\)'):
        r.version("absentPackage")


def test_doctor_without_rpy2():
    lines = python(f"import sys; sys.modules['rpy2'] = None; {DOCTOR}").splitlines()
    assert lines[0].split()[:2] == ["native", "works"]
    assert lines[1].endswith("pip install rpy2")


def test_doctor_without_r(tmp_path):
    require("base")
    assert "R was not found" in python(DOCTOR, PATH=str(tmp_path), R_HOME="")


def test_doctor_lists_versions():
    require("WGCNA", "DESeq2")
    lines = [line.split() for line in CliRunner().invoke(main, ["doctor"]).output.splitlines()]
    assert [line[0] for line in lines] == ["native", "R", "WGCNA", "DESeq2", "hydra"]
    assert lines[2][1:3] == ["works", in_r("format(packageVersion('WGCNA'))")[0] + ","]
