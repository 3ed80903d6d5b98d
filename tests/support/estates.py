"""Import and audit for the vendors that have several artifacts."""


class Estate:
    """Each keyword is an artifact; a tuple is its pages."""

    def __init__(self, cli, vendor):
        self.cli, self.vendor = cli, vendor

    def run(self, verb, *options, **artifacts):
        arguments = [
            f"{name}={self.cli.write(f'{name}{number or str()}.txt', page)}"
            for name, pages in artifacts.items()
            for number, page in enumerate(pages if isinstance(pages, tuple) else (pages,))
        ]
        return self.cli(verb, self.vendor, *arguments, "--format", "json", *options)

    def govern(self, **artifacts):
        run = self.run("import", **artifacts)
        assert run.status == 0, run.stderr
        return run.json

    def audit(self, **artifacts):
        run = self.run("audit", "--allow-no-baseline", **artifacts)
        assert run.status == (1 if run.json.get("errorCount") else 0), run.stderr
        return run.json

    def refusal(self, **artifacts):
        """The one error of both verbs."""
        imported, audited = (self.run(verb, **artifacts) for verb in ("import", "audit"))
        assert (imported.status, audited.status) == (2, 2), audited.stdout
        (error,) = audited.json["errors"]
        assert imported.json["errors"] == [error]
        return error


def found(result, *sections):
    """The code and subject of each finding, by default on coverage and drift."""
    wanted = sections or ("Coverage", "Drift")
    return sorted((f["code"], f["subject"]) for f in result["findings"] if f["section"] in wanted and f["code"] != "no-baseline")


def skipped(result):
    """The artifacts that the audit missed, where that is all that it says on coverage and drift."""
    findings = [f for f in result["findings"] if f["section"] != "Conformance"]
    assert {f["code"] for f in findings} <= {"check-skipped"}
    return sorted(f["message"].split("'")[1] for f in findings)
