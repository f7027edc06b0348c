# shellcheck shell=sh
# What the launchers share. Each sets home, module, main, options, typical and archiving, and then reads this file.
# shellcheck disable=SC2154,SC2086,SC2296

java=java
[ -z "$JAVA_HOME" ] || java=$JAVA_HOME/bin/java
if ! command -v "$java" >/dev/null; then
    echo "Tailrace cannot find $java. Install Java 17 or later, or set JAVA_HOME to its folder." >&2
    exit 1
fi

# The JVM decodes arguments and file names by the locale, and no option overrides that.
# The daemon gives its agents the saved value back.
[ "$(locale charmap 2>&1)" = UTF-8 ] || export TAILRACE_SAVED_LC_ALL="$LC_ALL" LC_ALL=C.UTF-8

jar=$home/lib/tailrace-$module-${project.version}.jar
# shellcheck source=scripts/launchers/share-classes.sh
. "$home/lib/share-classes.sh"

# The JVM cannot handle a signal that it inherits as ignored, as under nohup, and would pass it on so to the agents.
through=
if [ "$module" = daemon ] && env --default-signal=HUP true 2>/dev/null; then through="env --default-signal=HUP,TERM"; fi

# The options are split into words, but are not file patterns.
set -f
exec $through "$java" -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError \
    -XX:+DisplayVMOutputToStderr -Xlog:disable -Xlog:all=warning,cds*=off:stderr "$sharing" \
    -Dfile.encoding=UTF-8 "-Dtailrace.home=$home" $options $TAILRACE_JAVA_OPTS \
    -cp "$jar" "$main" "$@"
