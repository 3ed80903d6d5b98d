"""What `diff` says, in a form that a test can spell out."""


def diff(cli, old, new, *options, name="schema.sql"):
    files = (cli.write(f"{side}/{name}", content) for side, content in (("old", old), ("new", new)))
    return cli("diff", *files, "--format", "json", *options)


def verdict(run, least="Warning"):
    """Each finding from that severity up, as `SEVERITY CODE SUBJECT`."""
    assert run.status in (0, 1), run.stderr
    shown = ["Error", "Warning", "Info"]
    findings = [one for one in run.json["findings"] if shown.index(one["severity"]) <= shown.index(least)]
    assert run.status == any(one["severity"] == "Error" for one in findings)
    return [f"{one['severity']} {one['code']} {one['subject']}" for one in findings if one["section"] != "Conformance"]
