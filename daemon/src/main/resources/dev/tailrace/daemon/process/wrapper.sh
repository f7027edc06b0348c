# Runs one agent for tailraced, and records what a later daemon needs to adopt it. Written anew at the daemon's start.
# The command arrives in variables, so that a process listing shows it once; no shell ever interprets it.
# shellcheck shell=sh disable=SC2154

# shellcheck disable=SC2153
tailrace_record=$TAILRACE_RECORD
{ command exec 9>>"$tailrace_record"; } || exit 75
"$TAILRACE_FLOCK" -n 9 || exit 75

# A signal to the whole group is the program's business: the wrapper stays to record the outcome.
trap : HUP INT QUIT TERM USR1 USR2

read -r tailrace_stat </proc/self/stat
printf 'tailrace-run 1\nfacts %s\nwrapper %s\n' "$TAILRACE_FACTS" "$tailrace_stat" >"$tailrace_record" || exit 75

set --
while [ $# -lt "$TAILRACE_WORDS" ]; do
    eval "tailrace_word=\$TAILRACE_WORD_$#; unset TAILRACE_WORD_$#"
    set -- "$@" "$tailrace_word"
done
if [ "${TAILRACE_LC_ALL+set}" ]; then LC_ALL=$TAILRACE_LC_ALL; else unset LC_ALL; fi
unset TAILRACE_LC_ALL TAILRACE_FLOCK TAILRACE_RECORD TAILRACE_FACTS TAILRACE_WORDS

# The shell's own remarks, such as "Killed", are kept out of the agent's files.
exec 8>&2 2>/dev/null
(
    read -r tailrace_stat </proc/self/stat
    printf 'program %s\n' "$tailrace_stat" >&9
    exec "$@" 2>&8 8>&- 9>&-
)
tailrace_status=$?
echo "exit $tailrace_status" >>"$tailrace_record"
exit "$tailrace_status"
