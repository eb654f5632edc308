# Starts PostgreSQL and Redis on loopback, for a script that has set `runtime`. They and the folder `work` go when it exits.

free_ports=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../../peers/free-ports.mjs")
work=$(mktemp -d)
started=()

stop() {
  ((${#started[@]} == 0)) || kill "${started[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap stop EXIT

wait_until() {
  for _ in {1..300}; do
    "$@" >/dev/null 2>&1 && return
    sleep 0.1
  done
  echo "A server did not start:" >&2
  cat "$work"/*.log >&2
  exit 1
}

start_redis() {
  REDIS_PORT=$("$runtime" "$free_ports" 1)
  export REDIS_PORT
  redis-server --bind 127.0.0.1 --port "$REDIS_PORT" --dir "$work" --save '' >"$work/redis.log" &
  started+=($!)
  wait_until redis-cli -h 127.0.0.1 -p "$REDIS_PORT" ping
}

start_postgres() {
  local home as_owner=() tools
  home=$(mktemp -d -p "$work")
  tools=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
  PGPORT=$("$runtime" "$free_ports" 1)
  export PGPORT PGHOST=localhost PGUSER=coil PGPASSWORD=only-for-this-test PGDATABASE=postgres PGSSLROOTCERT=$home/server.crt
  export PGSSLCERT=$home/client.crt PGSSLKEY=$home/client.key
  echo "$PGPASSWORD" >"$home/password"
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout "$home/server.key" -out "$PGSSLROOTCERT" 2>"$work/openssl.log"
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=visitor -keyout "$PGSSLKEY" -out "$PGSSLCERT" 2>"$work/openssl.log"
  printf '%s\n' 'hostssl all visitor 127.0.0.1/32 cert' 'host all all 127.0.0.1/32 scram-sha-256' >"$home/hba.conf"
  # PostgreSQL refuses to run as root.
  if ((EUID == 0)); then
    chmod o+x "$work"
    chown -R nobody "$home"
    as_owner=(setpriv --reuid nobody --regid nogroup --clear-groups)
  fi
  "${as_owner[@]}" "$tools/initdb" -D "$home/data" -U coil --pwfile "$home/password" -A scram-sha-256 -E UTF8 --no-locale --no-sync \
    >"$work/initdb.log" 2>&1
  "${as_owner[@]}" "$tools/postgres" -D "$home/data" -h 127.0.0.1 -k '' -l -c "hba_file=$home/hba.conf" -c "ssl_ca_file=$PGSSLCERT" \
    -c "ssl_cert_file=$PGSSLROOTCERT" -c "ssl_key_file=$home/server.key" >"$work/postgres.log" 2>&1 &
  started+=($!)
  wait_until "$tools/pg_isready"
}
