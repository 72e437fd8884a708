# shellcheck shell=bash
# Odoo 19 for the tests of its module. Only Debian's unstable suite has it, so it is unpacked into a
# folder, with an apt state of its own: nothing of that suite is installed on the machine.

# The mirror from which this machine gets its own suite.
debian_mirror() {
  local suite
  suite=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $suite" 'Component: main' | sed -n 1p
}

unpack_from_unstable() {
  local into=$1 state archive
  shift
  state=$(mktemp -d)
  mkdir -p "$state/lists/partial"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) sid main" \
    >"$state/sources.list"
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o Acquire::Languages=none
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update --error-on=any
  (cd "$state" && "${apt[@]}" download "$@")
  for archive in "$state"/*.deb; do dpkg --extract "$archive" "$into"; done
  rm -rf "$state"
}

install_odoo() {
  export SATIM_TEST_ODOO="$PWD/target/tools/odoo"
  if ! cmp --silent .ci/odoo-requirements.txt "$SATIM_TEST_ODOO/requirements.txt"; then
    rm -rf "$SATIM_TEST_ODOO"
    mkdir -p "$SATIM_TEST_ODOO"
    # Odoo's package has links to the other three.
    unpack_from_unstable "$SATIM_TEST_ODOO" odoo-19 libjs-jquery libjs-underscore fonts-font-awesome
    python3 -m venv "$SATIM_TEST_ODOO/venv"
    "$SATIM_TEST_ODOO/venv/bin/pip" install --quiet --no-compile --requirement .ci/odoo-requirements.txt
    # Last, so that an installation that was cut short starts again.
    cp .ci/odoo-requirements.txt "$SATIM_TEST_ODOO/requirements.txt"
  fi
}
