import json
import xml.etree.ElementTree as xml

import pytest
from support import outside
from support.catalogs import audit, catalog, govern, stream
from support.oracles import validator

STRING = {"type": "string"}
MARKUP, COMMAND = "a|b<script>", 'x\n::error::[y](z) "100%" ]]>\x1b'


@pytest.fixture
def reports(cli):
    """Of two removed fields, a retyped one and a new one, by format."""
    govern(cli, catalog(stream(MARKUP, kind=STRING, **{MARKUP: STRING, COMMAND: STRING})))
    cli("import", "airbyte:twin", "baseline.json")
    cli("reconcile", "airbyte:airbyte-connection", "airbyte:twin")
    fresh = cli.write("in box,1.json", catalog(stream(MARKUP, kind={"type": "integer"}, new={"type": "boolean"})))
    forms = ["json", "sarif", "junit", "github", "gitlab"]
    run = cli("audit", "airbyte:airbyte-connection", cli.folder / fresh, *(f"--report={form}=report.{form}" for form in forms))
    assert run.status == 1
    line = next(at for at, text in enumerate((cli.folder / fresh).read_text().splitlines(), 1) if '"kind"' in text)
    return {form: (cli.folder / f"report.{form}").read_text() for form in forms} | {"markdown": run.stdout, "line": line}


def test_sarif(reports):
    (run,) = json.loads(reports["sarif"])["runs"]
    assert [result["level"] for result in run["results"]] == ["error"] * 3 + ["warning"]
    assert {result["ruleId"] for result in run["results"]} == {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    place = next(result for result in run["results"] if result["ruleId"] == "field-type-drift")["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("in%20box%2C1.json", reports["line"])
    assert not any("[y](z)" in result["message"]["text"] for result in run["results"])


def test_sarif_fits_its_official_schema(reports):
    validator(json.loads(outside.folder("COREMODELS_SARIF_SCHEMA").read_text())).validate(json.loads(reports["sarif"]))


def test_junit(reports):
    suites = xml.fromstring(reports["junit"])
    assert (suites.get("tests"), suites.get("failures"), len(suites.findall(".//failure"))) == ("4", "3", 3)
    assert f"{MARKUP}.{MARKUP}" in [case.get("name") for case in suites.iter("testcase")]


def test_github(reports):
    lines = reports["github"].splitlines()
    assert [line.split(" ")[0] for line in lines] == ["::error"] * 3 + ["::warning"]
    assert any(line.startswith(f"::error file=in box%2C1.json,line={reports['line']},") for line in lines)
    assert "100%25" in reports["github"] and "\x1b" not in reports["github"]


def test_gitlab(reports):
    issues = json.loads(reports["gitlab"])
    assert len({issue["fingerprint"] for issue in issues}) == 4
    assert {"path": "in box,1.json", "lines": {"begin": reports["line"]}} in [issue["location"] for issue in issues]


def test_names_stay_text_in_markdown_and_its_diagram(reports):
    report = reports["markdown"]
    assert report == json.loads(reports["json"])["markdown"]
    assert "a\\|b&lt;script&gt;" in report and "a#124;b#60;script#62;" in report
    assert "<script>" not in report and "[y](z)" not in report and not any(line.lstrip().startswith("::") for line in report.splitlines())


def test_names_stay_text_in_the_badge(cli):
    cli("import", f"airbyte:{MARKUP}", cli.write("c.json", catalog(stream())))
    assert xml.fromstring(cli("badge", f"airbyte:{MARKUP}").stdout)[0].text == f"airbyte:{MARKUP}: not audited"


def test_a_clean_run_is_a_passing_test_and_a_bad_report_flag_is_refused(cli):
    govern(cli, catalog(stream()))
    assert xml.fromstring(cli("audit", "airbyte", "baseline.json", "--format", "junit").stdout).attrib == {"name": "coremodels", "tests": "1", "failures": "0"}
    assert all(cli("audit", "airbyte", "baseline.json", "--report", flag).status == 2 for flag in ("sarif", "pdf=x", "sarif=no/folder/x"))


def test_fifty_thousand_findings_fit_a_comment_with_errors_first(cli):
    govern(cli, catalog(stream("zed", gone=STRING)))
    result = audit(cli, catalog(stream("zed", **{f"field_{at}": True for at in range(49_998)}))).json
    report = result["markdown"]
    assert len(result["findings"]) == 50_000 and "**1 errors · 49998 warnings · 1 info**" in report
    assert len(report) < 65_000 and report.index("field-removed") < report.index("<details>")
    assert f"{49_999 - report.count('field-unmapped')} more finding(s) were left out" in report
