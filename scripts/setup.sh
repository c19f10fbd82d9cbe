# Sourced by the other scripts: installs missing packages and builds.
# shellcheck shell=bash disable=SC2034
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 2

# Lets a clone in another folder reuse compiled objects.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1

# Their code ends up in the program itself, so a package carries their licences.
header_packages=(libcli11-dev libexpected-dev libtomlplusplus-dev libboost-dev)
build_packages=(
  g++ cmake make ninja-build ccache pkg-config "${header_packages[@]}"
  libsimdjson-dev libssl-dev libgit2-dev libspdlog-dev libfmt-dev liblua5.4-dev libtbb-dev libarchive-dev zlib1g-dev
  libzstd-dev libicu-dev libutf8proc-dev libpugixml-dev libmd4c-dev libhwy-dev libopenblas-dev libmimalloc-dev
  libclblast-dev ocl-icd-opencl-dev
)
packaging_packages=(patchelf python3-wheel)
test_packages=(
  doctest-dev python3 python3-numpy python3-scipy python3-html5lib python3-yaml python3-selenium
  python3-pytest python3-pytest-benchmark libbenchmark-dev hyperfine chromium chromium-driver
  git openssl parallel zstd zip file dpkg-dev cmark-gfm groff-base zsh fish pre-commit python3-torch pocl-opencl-icd
  "${packaging_packages[@]}" python3-pip python3-venv curl
)
clang_packages=(clang-19 libclang-rt-19-dev llvm-19)
lint_packages=(doctest-dev git python3 clang-format-19 clang-tidy-19 "${clang_packages[@]}" flake8 mypy shellcheck)

# Usage: require PACKAGE...
require() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "This is not Debian, so nothing is installed for you. The equivalents of these are needed: $*" >&2
    return
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Install these packages, then run this again: ${missing[*]}" >&2
      exit 2
    fi
    as_root=(sudo)
  fi
  echo "Installing: ${missing[*]}" >&2
  if ! { "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"; } </dev/null >&2; then
    echo "These packages could not be installed: ${missing[*]}" >&2
    exit 2
  fi
}

# Usage: quietly COMMAND...  Shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1 </dev/null) || { echo "$output" >&2; exit 2; }
}

# Usage: build FOLDER [TARGET]. Progress goes to standard error, which leaves standard output to the program.
build() {
  cmake --build "$1" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "${2:-all}" </dev/null 2>&1 |
    { grep --line-buffered -v -e 'Re-checking globbed' -e 'no work to do' || true; } >&2
  ((PIPESTATUS[0] == 0)) || exit 2
}
