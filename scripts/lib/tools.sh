# shellcheck shell=bash
# Finds or installs the tools for other targets. Source it with $root set to the checkout.
# What it installs goes under the target folder, apart from rustup's own targets.

target_dir=${CARGO_TARGET_DIR:-${root:?}/target}
[[ $target_dir == /* ]] || target_dir=$PWD/$target_dir
tools=$target_dir/tools
PATH=$tools/bin:$PATH

# Installs conda-forge packages into the folder $1, unless that has been done, and puts them on the path.
use_conda_packages() {
  local prefix=$tools/$1
  shift
  if [[ ! -d $prefix/bin ]]; then
    command -v micromamba >/dev/null || return 1
    echo "Installing $* from conda-forge" >&2
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2 || return 1
  fi
  PATH=$prefix/bin:$PATH
}

# Makes `cargo` able to build for the target $1: with rustup if that can fetch it, or else with
# conda-forge's Rust.
use_rust_target() {
  local version=1.96.0
  [[ -d $(rustc --print target-libdir --target "$1") ]] && return
  rustup target add "$1" >&2 && return
  use_conda_packages "rust-$1" "rust=$version" "rust-std-$1=$version" && return
  echo "error: Rust's $1 target is missing, and neither rustup nor micromamba could fetch it" >&2
  return 1
}

# The command must be of the same version as the crate.
use_wasm_bindgen() {
  local version
  version=$(grep -A1 '^name = "wasm-bindgen"$' "$root/Cargo.lock" | tail -1 | cut -d'"' -f2)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $version" ]] && return
  cargo install --locked --force wasm-bindgen-cli --version "$version" --bin wasm-bindgen --root "$tools"
}

# Debian 12's binaryen is too old to read what Rust writes.
use_wasm_opt() {
  local version
  version=$(wasm-opt --version 2>/dev/null | cut -d' ' -f3) || true
  ((${version:-0} >= 116)) && return
  use_conda_packages binaryen 'binaryen>=116' && return
  cargo install --locked wasm-opt --root "$tools"
}
