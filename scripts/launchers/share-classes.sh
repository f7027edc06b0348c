# shellcheck shell=sh
# Sets sharing to the JVM option for an archive of parsed classes, which takes a third or more off a start.
# An archive fits one JVM and one place of the jars, so it cannot be shipped: the first archiving command leaves one
# as it exits, and the next launcher adopts it if it has more than typical kB. Deleting archives is always safe.
# shellcheck disable=SC2154,SC2034

sharing=-Xshare:auto
cache=$home/lib
[ -w "$cache" ] || cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/tailrace

# The JVM compares only the jars' sizes and times of modification, which a reproducible build keeps the same.
stamp=$(stat -L --printf='-%i.%Z' "$jar" "$home/lib/launch.sh" "$(command -v "$java")" 2>/dev/null) || return 0
archive=$cache/$module$stamp.jsa

if [ ! -f "$archive" ]; then
    for left in "$archive".*; do
        if [ ! -f "$left" ] || [ -d "/proc/${left##*.}" ]; then continue; fi
        if [ "$(stat -c %s "$left")" -gt $((typical * 1024)) ]; then
            rm -f "$cache/$module"-*.jsa
            mv -f "$left" "$archive"
        fi
        rm -f "$left"
    done 2>/dev/null
fi

if [ -f "$archive" ]; then
    sharing=-XX:SharedArchiveFile=$archive
elif [ -n "$archiving" ] && mkdir -p "$cache" 2>/dev/null && [ -w "$cache" ]; then
    # A JVM that cannot archive, as it lacks its own archive or has an agent, refuses to start with this option.
    attempt=-XX:ArchiveClassesAtExit=$archive.$$
    # shellcheck disable=SC2086
    if (set -f && "$java" -XX:+UseSerialGC "$attempt" $TAILRACE_JAVA_OPTS -version) >/dev/null 2>&1; then sharing=$attempt; fi
    rm -f "$archive.$$"
fi
