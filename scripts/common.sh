# Sourced by the other scripts. Whatever it prints goes to standard error, so a command's result stays clean.
# shellcheck shell=bash disable=SC2034,SC2119,SC2120

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ ccache cmake ninja-build pkgconf libcli11-dev nlohmann-json3-dev libfmt-dev libyaml-dev libsqlite3-dev
  libutf8proc-dev libxxhash-dev libboost-url1.81-dev libicu-dev libexpat1-dev libserd-dev libsimdjson-dev libmd-dev
  libcurl4-openssl-dev libpcre2-dev libcsv-dev libjemalloc-dev libboost1.81-dev libcjose-dev dpkg-dev)
archive_packages=(libssl-dev libjansson-dev zlib1g-dev)
archive_libraries=(curl fmt serd-0 simdjson)
test_packages=(doctest-dev git python3-pytest python3-pytest-xdist strace python3-jsonschema python3-avro python3-psycopg2
  python3-yaml python3-rdflib python3-pyld python3-jwt python3-cryptography raptor2-utils openssl postgresql
  protobuf-compiler libprotobuf-dev curl file groff-base zsh fish)

# Installs those of the Debian packages that are missing.
install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq </dev/null >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    </dev/null >&2
}

require_programs() {
  local program
  for program in "$@"; do
    command -v "$program" >/dev/null || { echo "This needs $program, which is not on PATH." >&2 && exit 1; }
  done
}

# install_conda FOLDER/bin/PROGRAM PACKAGE...: makes that environment, unless the program is there.
install_conda() {
  [[ ! -x $1 ]] || return 0
  require_programs micromamba
  micromamba create -y -q -p "${1%/bin/*}" -c conda-forge "${@:2}" >&2
}

# install_npm FOLDER ENTRY PACKAGE...: installs them there, unless its node_modules has that entry.
install_npm() {
  [[ -e $1/node_modules/$2 ]] || npm install --prefix "$1" --no-audit --no-fund --loglevel=error "${@:3}" >&2
}

# static_libraries NAME...
static_libraries() {
  "$root/packaging/static-libraries" "$root/build/static-libraries" "$@" </dev/null >&2
}

configure() {
  static_libraries fmt serd-0 simdjson ||
    echo "Going on with Debian's shared libraries, with which the program starts a little slower." >&2
  cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING "$@" </dev/null >&2
}

# Builds the targets, and says nothing when they are up to date.
build() {
  [[ -f $root/build/build.ninja ]] || configure
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" </dev/null |
    sed -u '/^ninja: no work to do/d; /Re-checking globbed/d' >&2
}

# Debian's own Python, which is the one that sees Debian's packages.
run_pytest() {
  (cd "$root" && PYTHONDONTWRITEBYTECODE=1 /usr/bin/python3 -m pytest -q -rs -p no:cacheprovider \
    --numprocesses "$(nproc)" --dist loadfile "$@")
}

build_sanitized() {
  install_packages "${build_packages[@]}" "${test_packages[@]}" clang-22 libclang-rt-22-dev llvm-22
  cmake -S "$root" -B "$root/build/sanitize" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER=clang++-22 \
    -DCOREMODELS_TESTS=ON -DCOREMODELS_SANITIZE=ON >&2
  cmake --build "$root/build/sanitize" --parallel "$(nproc)" --target "$@" >&2
  # Their frames are several times as large, and a report must not pass for a failed gate.
  ulimit -s 262144
  export ASAN_OPTIONS=exitcode=70 UBSAN_OPTIONS=exitcode=70:print_stacktrace=1
}
