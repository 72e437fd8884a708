# shellcheck shell=bash
# Runs steps, and one group of steps in the background. The caller must run stop_background on exit.
# Never call these in a condition or before `||`: bash would then ignore a failure inside a function.

background_log=target/ci/background.log
background_pid=

step() {
  local began=$SECONDS
  printf '\n== %s\n' "$*"
  "$@"
  printf '== %d s for %.80s\n' $((SECONDS - began)) "$*"
}

# The function gets only the processor time that the foreground leaves, and its output is kept for later.
start_background() {
  background_name=$1
  mkdir -p "$(dirname $background_log)"
  printf '\n== %s starts in the background, and writes to %s\n' "$1" $background_log
  # A process group of its own, so that one signal reaches all that it starts.
  set -m
  (
    # With a trap, the shell outlives its current command, so waiting for it waits for both.
    trap 'exit 143' TERM
    renice -n 19 -p $BASHPID >/dev/null
    "$1"
  ) </dev/null &>$background_log &
  background_pid=$!
  set +m
}

finish_background() {
  local began=$SECONDS status=0
  printf '\n== Waiting for %s\n' "$background_name"
  wait "$background_pid" || status=$?
  stop_background
  cat $background_log
  printf '\n== %s ended with status %d, after a wait of %d s\n' "$background_name" $status $((SECONDS - began))
  return $status
}

stop_background() {
  [ -n "$background_pid" ] || return 0
  kill -- "-$background_pid" 2>/dev/null || true
  wait "$background_pid" 2>/dev/null || true
  background_pid=
}
