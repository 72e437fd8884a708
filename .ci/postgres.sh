# shellcheck shell=bash
# A throwaway PostgreSQL cluster on a free loopback port, removed when the shell exits.

# PostgreSQL refuses to run as root.
as_cluster_owner() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}

stop_postgres() {
  as_cluster_owner "$postgres_bin/pg_ctl" --pgdata "$cluster/data" --mode immediate stop >/dev/null || true
  rm -rf "$cluster"
}

start_postgres() {
  local port
  postgres_bin=$(pg_config --bindir)
  cluster=$(as_cluster_owner mktemp -d)
  trap stop_postgres EXIT
  port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
  as_cluster_owner "$postgres_bin/initdb" --auth trust --encoding UTF8 --username postgres \
    --pgdata "$cluster/data" >/dev/null
  as_cluster_owner "$postgres_bin/pg_ctl" --pgdata "$cluster/data" --log "$cluster/log" --wait \
    --options "-p $port -k $cluster -c listen_addresses=127.0.0.1 -c max_connections=300" start
  export SATIM_TEST_POSTGRES="postgres://postgres@127.0.0.1:$port/postgres"
}
