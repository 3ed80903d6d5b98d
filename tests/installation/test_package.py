"""The .deb, unpacked outside the checkout."""

import gzip
import re
import subprocess

import pytest
from support.capped import IS_SANITIZED
from support.product import BINARY, ROOT

pytestmark = pytest.mark.skipif(IS_SANITIZED, reason="a sanitizer build is not packaged")


def output(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, check=True, **options).stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output("cpack", "--config", BINARY.parent / "CPackConfig.cmake", "-B", folder)
    (deb,) = folder.glob("coremodels_*.deb")
    output("dpkg-deb", "--extract", deb, folder / "root")
    return deb


@pytest.fixture
def usr(package):
    return package.parent / "root/usr"


def test_it_converts_a_schema_and_fails_a_gate(usr, tmp_path):
    examples = usr / "share/doc/coremodels/ci-examples"
    assert 'CREATE TABLE "Order"' in output(usr / "bin/coremodels", "transform", examples / "schemas/order.proto", "--to", "sql", cwd=tmp_path)
    output(usr / "bin/coremodels", "import", "airbyte", examples / "estate/catalog.json", cwd=tmp_path)
    assert subprocess.run([usr / "bin/coremodels", "audit", "airbyte", examples / "estate/catalog-next.json"], cwd=tmp_path).returncode == 1


def test_it_depends_on_each_library_that_it_links_or_loads(package, usr):
    depends = set(re.findall(r"(?:^|, )([\w.+-]+)", output("dpkg-deb", "--field", package, "Depends")))
    linked = re.findall(r"NEEDED +(\S+)", output("objdump", "--private-headers", usr / "bin/coremodels"))
    loaded = [name for source in (ROOT / "core").rglob("*.cpp") for name in re.findall(r'"(lib\w+\.so\.\d+)"', source.read_text())]
    assert linked and loaded
    assert {output("dpkg-query", "--search", "*-linux-gnu/" + library).split(":")[0] for library in linked + loaded} <= depends


def test_it_has_the_notices_of_what_it_links_statically(usr):
    assert {"icu.txt", "libcsv.txt"} <= {path.name for path in (usr / "share/doc/coremodels/licences").iterdir()}


@pytest.mark.parametrize("page", ["coremodels.1", "coremodels.yaml.5"])
def test_it_installs_the_man_pages(usr, page):
    assert gzip.decompress((usr / f"share/man/man{page[-1]}/{page}.gz").read_bytes()) == (ROOT / "man" / page).read_bytes()
