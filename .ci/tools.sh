# shellcheck shell=bash
# Installs the programs that the ignored tests and the linters need.

tools=$PWD/target/tools

install_debian_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# A program that conda-forge and crates.io both have, under this name.
install_rust_program() {
  command -v "$1" >/dev/null && return
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools/$1" --channel conda-forge "$1"
  else
    cargo install --locked --root "$tools/$1" "$1"
  fi
}

# Only crates.io has it. Its manifest optimises its dependencies even in a debug build, which costs
# minutes and saves seconds.
install_semver_checks() {
  cargo install --debug --locked --root "$tools/semver" cargo-semver-checks@0.51.0 \
    --config profile.dev.debug=false --config profile.dev.debug-assertions=false \
    --config 'profile.dev.package."*".opt-level=0' --config 'profile.dev.package."*".debug-assertions=false'
}

install_tools() {
  export PATH="$tools/python/bin:$PATH:$tools/cargo-deny/bin:$tools/lychee/bin:$tools/semver/bin"
  install_debian_packages postgresql libpq-dev redis-server chromium fonts-noto-core poppler-utils \
    pgbouncer prometheus zbar-tools dpkg-dev nginx systemd libreoffice-calc-nogui \
    python3-aiosmtpd python3-venv openssl php-cli php-curl php-sqlite3 shellcheck sqlite3 curl jq faketime \
    php-codesniffer php-mbstring php-xml gettext zip unzip
  command -v npm >/dev/null || install_debian_packages nodejs npm
  npm ci --no-audit --no-fund
  npm --prefix integrations/node ci --no-audit --no-fund
  python3 -m venv "$tools/python"
  pip install --quiet --requirement .ci/requirements.txt
  install_rust_program cargo-deny
  install_rust_program lychee
}
