# Sourced by the other scripts. Whatever it prints goes to standard error, so a command's result stays clean.
# shellcheck shell=bash disable=SC2034,SC2119,SC2120

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(g++ cmake ninja-build pkgconf libcli11-dev nlohmann-json3-dev libfmt-dev libyaml-dev libsqlite3-dev
  libutf8proc-dev libxxhash-dev liburiparser-dev libexpat1-dev libserd-dev libsimdjson-dev libmd-dev
  libcurl4-openssl-dev libpcre2-dev libcsv-dev libjemalloc-dev libboost1.81-dev libcjose-dev)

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

configure() {
  cmake -S "$root" -B "$root/build" -G Ninja --log-level=WARNING "$@" </dev/null >&2
}

# Builds the targets, and says nothing when they are up to date.
build() {
  [[ -f $root/build/build.ninja ]] || configure
  cmake --build "$root/build" --parallel "$(nproc)" --target "$@" </dev/null |
    sed -u '/^ninja: no work to do/d; /Re-checking globbed/d' >&2
}
