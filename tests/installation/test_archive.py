"""The static archive, and what installs it: scripts/install, the GitHub action and the pre-commit hook."""

import hashlib
import os
import shutil
import subprocess
import tarfile

import pytest
import yaml
from cryptography.hazmat.primitives.asymmetric import ec

from support.https import artifact_store
from support.issuer import mock_issuer
from support.product import BINARY, ROOT, proto
from support.repository import ENVIRONMENT, Repository
from support.team import Served, Team

EXAMPLES = ROOT / "ci-examples"


@pytest.fixture(scope="module")
def archive():
    found = list(BINARY.parent.glob("coremodels-*-linux-*.tar.gz"))
    if not found:
        pytest.skip("run scripts/package, which makes the static archive")
    return max(found, key=os.path.getmtime)


@pytest.fixture(scope="module")
def unpacked(archive, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    with tarfile.open(archive) as files:
        files.extractall(folder)
    return folder / archive.name.removesuffix(".tar.gz")


@pytest.fixture
def alone(unpacked, tmp_path):
    """Runs the program with the test's folder for its root."""
    if os.geteuid() != 0:
        pytest.skip("only root may change the root")
    shutil.copy(unpacked / "coremodels", tmp_path)

    def run(*arguments):
        return subprocess.run(
            [shutil.which("chroot"), tmp_path, "/coremodels", *arguments], capture_output=True, text=True, env={}
        )

    return run


def test_it_has_its_checksum_and_the_licences(archive, unpacked):
    checksum = archive.with_name(archive.name + ".sha256").read_text()
    assert checksum == f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  {archive.name}\n"
    assert (unpacked / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    notices = {path.stem for path in (unpacked / "licences").glob("*.txt")}
    assert notices >= {"glibc", "curl", "openssl", "icu", "sqlite3", "libcsv"}


def test_in_an_empty_root_it_converts_and_gates(alone, tmp_path):
    for name in ("schemas/order.proto", "schemas/order-next.proto", "estate/catalog.json", "estate/catalog-next.json"):
        shutil.copy(EXAMPLES / name, tmp_path)
    converted = alone("transform", "order.proto", "--to", "sql")
    assert converted.returncode == 0 and 'CREATE TABLE "Order"' in converted.stdout
    (tmp_path / "order.proto").write_text((EXAMPLES / "schemas/order.proto").read_text(), encoding="utf-16")
    assert alone("transform", "order.proto", "--to", "sql").stdout == converted.stdout
    assert alone("diff", "order.proto", "order-next.proto").returncode == 1
    assert alone("import", "airbyte", "catalog.json").returncode == 0
    assert [alone("audit", "airbyte", name).returncode for name in ("catalog.json", "catalog-next.json")] == [0, 1]


def test_in_an_empty_root_it_fetches_only_from_a_server_that_it_trusts(alone, tmp_path):
    with artifact_store(tmp_path, {"catalog.json": (EXAMPLES / "estate/catalog.json").read_text()}) as store:
        command = ["import", "airbyte", f"catalog={store.url}/gzip/catalog.json", "--allow-host", "127.0.0.1"]
        refused = alone(*command)
        assert refused.returncode == 2 and "certificate" in refused.stderr
        assert alone(*command, "--ca-file", store.certificate.name).returncode == 0
        (tmp_path / "etc/pki/tls/certs").mkdir(parents=True)
        shutil.copy(store.certificate, tmp_path / "etc/pki/tls/certs/ca-bundle.crt")
        assert alone(*command).returncode == 0


def test_it_checks_the_signature_of_a_token(unpacked, cli):
    public = "https://schemas.example/mcp"
    launcher = ("bash", "-c", 'exec "$0" "${@:2}"', unpacked / "coremodels")
    with (
        mock_issuer({"ec": ec.derive_private_key(7, ec.SECP256R1())}) as issuer,
        Served(Team(cli), "--issuer", issuer.url, "--public-url", public, launcher=launcher) as served,
    ):
        tokens = [issuer.token(public, "ec", "ES256", key) for key in (None, ec.derive_private_key(8, ec.SECP256R1()))]
        assert [served.send("GET", served.path("status"), who=token).status for token in tokens] == [200, 401]


class Download(bytes):
    def encode(self):
        return self


@pytest.fixture
def release(archive, tmp_path_factory):
    """A server with the release's files. `environment` sends scripts/install there."""
    names = (archive.name, archive.name + ".sha256")
    files = {f"o/c/releases/download/v1/{name}": Download(archive.with_name(name).read_bytes()) for name in names}
    folder = tmp_path_factory.mktemp("release")
    with artifact_store(folder, files) as store:
        store.environment = ENVIRONMENT | {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "CURL_CA_BUNDLE": str(store.certificate),
            "COREMODELS_RELEASE": store.url + "/o/c/releases/download/v1",
        }
        yield store


def test_a_release_is_downloaded_once_and_checked(release, tmp_path):
    def install(folder):
        return subprocess.run([ROOT / "scripts/install", tmp_path / folder], env=release.environment).returncode

    assert (install("bin"), install("bin"), release.connections) == (0, 0, 2)
    assert subprocess.run([tmp_path / "bin/coremodels", "formats"], capture_output=True).returncode == 0
    name = next(iter(release.files))
    release.files[name] = Download(release.files[name][:-1])
    assert install("other") == 2 and not (tmp_path / "other").exists()


def break_a_schema(cli):
    repository = Repository(cli)
    cli.write("proto/a.proto", proto("message A { string id = 1; }"))
    assert cli("init").status == 0
    repository.commit()
    cli.write("proto/a.proto", proto("message A {}"))
    return repository


def test_the_hook_judges_what_is_staged(release, cli):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    repository = break_a_schema(cli)

    def run():
        return subprocess.run([ROOT / hook["entry"]], cwd=cli.folder, env=release.environment).returncode

    assert run() == 0
    repository.git("add .")
    assert run() == 1


def test_the_action_s_steps_annotate_a_break_in_a_shallow_clone(release, cli, tmp_path_factory):
    repository = break_a_schema(cli)
    base = repository.git("rev-parse HEAD").strip()
    repository.commit()
    runner = tmp_path_factory.mktemp("runner")
    repository.git(f"clone --depth 1 file://{cli.folder} {runner}/work")
    environment = release.environment | {
        **{f"GITHUB_{name}": str(runner / name) for name in ("OUTPUT", "PATH", "STEP_SUMMARY")},
        "GITHUB_ACTION_PATH": str(ROOT),
        "RUNNER_TEMP": str(runner),
        "PATH": f"{runner}/coremodels:{os.environ['PATH']}",
        "AGAINST": base,
        "ARGUMENTS": "--mode\nfull\n",
    }
    steps = [
        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=runner / "work",
            env=environment,
            capture_output=True,
            text=True,
        )
        for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
        if "run" in step
    ]
    assert [step.returncode for step in steps] == [0, 0, 1]
    assert (runner / "PATH").read_text() == f"{runner}/coremodels\n"
    assert steps[-1].stdout.startswith("::error file=proto/a.proto")
    assert "field-removed" in (runner / "STEP_SUMMARY").read_text()
