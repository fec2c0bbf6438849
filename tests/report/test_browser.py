import os
import shutil

import pytest

import genewire as gw
from tests.report.conftest import HOSTILE
from tests.support import missing

FLAGS = [
    "headless",
    "disable-gpu",
    "disable-quic",
    "no-first-run",
    "disable-background-networking",
    "disable-component-update",
    "disable-sync",
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    try:
        from selenium import webdriver
    except ImportError:
        missing("selenium is not installed")
    if not (chromium and driver):
        missing("chromium and chromedriver are not on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = ["no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in [*FLAGS, *as_root, f"user-data-dir={tmp_path_factory.mktemp('profile')}"]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chrome:
        yield chrome


@pytest.fixture
def visit(browser, tmp_path):
    def visit(adata, **options):
        gw.report(adata, tmp_path / "report.html", **options)
        browser.get((tmp_path / "report.html").as_uri())
        return browser.find_element("xpath", "//details[summary/h4='Genes']")

    yield visit
    assert browser.get_log("browser") == []


def column(table, at=0):
    script = "return [...arguments[0].querySelectorAll('tbody tr')].map(r => r.cells[%d].innerText)"
    return table.parent.execute_script(script % at, table)


def click(table, label):
    table.find_element("xpath", f".//button[.='{label}']").click()


def test_search_and_sort(visit, tested):
    ranking = gw.get.ranking(tested, "rewiring")
    genes = visit(tested)
    assert column(genes) == ranking.index[:15].tolist()
    click(genes, "Show more")
    assert column(genes) == ranking.index.tolist()

    search = genes.find_element("tag name", "input")
    search.send_keys("G41")
    mentions = ranking.index[ranking["partners"].str.contains("g41")]
    assert column(genes)[0] == "g41"
    assert set(column(genes)) <= {"g41", *mentions}
    assert f"of {len({'g41', *mentions})} matching rows" in genes.text
    search.send_keys("?")
    assert column(genes) == []
    search.send_keys("\b" * 4)

    click(genes, "gene")
    assert column(genes) == [f"g{at}" for at in range(15)]
    for name, at in (("log2_fold_change", 6), ("pval", 3)):
        for ascending in (True, False):
            click(genes, name)
            expected = ranking[name].sort_values(ascending=ascending)[:15].tolist()
            assert [float(cell) for cell in column(genes, at)] == pytest.approx(expected, rel=0.005)


def test_names_stay_text_and_the_page_fits_a_phone(browser, visit, hostile):
    genes = visit(hostile, title=HOSTILE[1])
    assert column(genes)[0] == HOSTILE[0]
    said = browser.find_element("id", "answer").text
    assert f"{HOSTILE[2]} vs {HOSTILE[1]}." in said
    click(genes, "Show more")
    assert set(column(genes)) == set(hostile.var_names)
    assert browser.title == HOSTILE[1]
    assert len(browser.find_elements("css selector", "img, script:not([type])")) == 2

    phone = {"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    width = browser.execute_script("return document.documentElement.scrollWidth")
    browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width == 375
