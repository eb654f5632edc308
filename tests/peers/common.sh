# What the scripts of peers share: a folder to work in, with certificates and a large file, and `start` and `check`.

work=$(mktemp -d)
started=()
failures=0
PATH=$PATH:/usr/sbin
unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY

stop() {
  ((${#started[@]} == 0)) || kill "${started[@]}" 2>/dev/null || true
  wait
  rm -rf "$work"
}
trap stop EXIT
cd "$work"

# start NAME PORT COMMAND...: runs a server, and waits until it takes connections.
start() {
  local name=$1 port=$2
  shift 2
  "$@" >"$name.log" 2>&1 &
  started+=($!)
  for _ in {1..200}; do
    (exec 3<>"/dev/tcp/127.0.0.1/$port") 2>/dev/null && return
    sleep 0.05
  done
  echo "$name did not start:" >&2
  cat "$name.log" >&2
  exit 1
}

# check TITLE EXPECTED COMMAND...: the command's output must contain EXPECTED.
check() {
  local title=$1 expected=$2 output
  shift 2
  output=$(timeout 60 "$@" 2>&1) || true
  if [[ $output == *"$expected"* ]]; then
    echo "ok      $title"
  else
    printf 'FAILED  %s: expected "%s" in:\n%s\n' "$title" "$expected" "$output"
    failures=$((failures + 1))
  fi
}

make_certificates() {
  local request=(openssl req -newkey rsa:2048 -nodes) sign=(openssl x509 -req -CA ca.pem -CAkey ca.key -days 1)
  "${request[@]}" -x509 -days 1 -subj /CN=authority -keyout ca.key -out ca.pem
  "${request[@]}" -subj /CN=localhost -keyout server.key |
    "${sign[@]}" -extfile <(echo 'subjectAltName = DNS:localhost, IP:127.0.0.1') -out server.pem
  # With no extensions, older versions of OpenSSL make this one in X.509 version 1.
  "${request[@]}" -subj /CN=visitor -keyout client.key | "${sign[@]}" -out client.pem
}

make_certificates 2>openssl.log || { cat openssl.log >&2; exit 1; }
head -c 3000000 /dev/urandom >large.bin
digest=$(sha256sum <large.bin | cut -d' ' -f1)
