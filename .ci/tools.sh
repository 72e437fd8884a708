# shellcheck shell=bash
# Installs the programs that the ignored tests and the linters need.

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

install_cargo_deny() {
  command -v cargo-deny >/dev/null && return
  if command -v micromamba >/dev/null; then
    micromamba create --yes --quiet --prefix "$tools/deny" --channel conda-forge cargo-deny
  else
    cargo install --locked --root "$tools/deny" cargo-deny
  fi
}

install_tools() {
  local tools="$PWD/target/tools"
  export PATH="$tools/python/bin:$PATH:$tools/deny/bin"
  install_debian_packages postgresql libpq-dev redis-server chromium fonts-noto-core poppler-utils \
    python3-aiosmtpd python3-venv openssl php-cli php-curl php-sqlite3 shellcheck sqlite3 curl faketime
  command -v npm >/dev/null || install_debian_packages nodejs npm
  npm ci --no-audit --no-fund
  npm --prefix integrations/node ci --no-audit --no-fund
  python3 -m venv "$tools/python"
  pip install --quiet --requirement .ci/requirements.txt
  install_cargo_deny
}
