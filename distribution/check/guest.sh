#!/bin/bash
# The steps of scripts/check-install that run in the container, as root. The first argument names one.
set -Eeuo pipefail
trap 'echo "Failed at line $LINENO: $BASH_COMMAND" >&2; tail -n 15 {/var/log/tailrace,"$folder"/logs}/{tailraced.log,agents/*} >&2' ERR
export DEBIAN_FRONTEND=noninteractive
built=/mnt/built
declare -A java_home=([17]=/usr/lib/jvm/default-java [25]=/mnt/jdk25)

# Whose programs the helpers below run, and on which publisher: the package's, unless a step says otherwise.
user=tailrace bin=/usr/bin folder=/etc/tailrace name=deb java=17

as_user() { runuser -u "$user" -- env JAVA_HOME="${java_home[$java]}" "$bin/$1" "${@:2}"; }
tailmon() { as_user tailmon "$@" -s "$PORT"; }
field() { tailmon display "$name" --json | grep -oP "\"$1\": ?\"?\\K[^\",}]*"; }
daemon_pid() { systemctl show --property=MainPID --value tailraced; }
install_version() { apt-get -qq install -y --allow-downgrades "$built/tailrace_$1_all.deb" >/dev/null; }

await() {
    SECONDS=0
    until "$@" 2>/dev/null; do
        ((SECONDS < 120))
        sleep 0.3
    done
}

has_inserted_over() { [ "$(field inserts)" -gt "$1" ]; }
is_caught_up() { [ "$(field activity)" = "caught up" ]; }

rows_flow() {
    await has_inserted_over 0
    await has_inserted_over "$(field inserts)"
}

runs_on() { [ "$(readlink "/proc/$(field pid)/exe")" = "$(readlink -f "${java_home[$1]}/bin/java")" ]; }

add_publisher() {
    printf '%s\n' "name=$name" '[source]' type=postgres "url=$URL" user=postgres include=public.t \
        '[target]' "bootstrap.servers=$BROKERS" >"$folder/$name.cfg"
    printf '%s\n' "[$name]" program=tailpub "args=run $name.cfg" auto_start=yes >>"$folder/agents.cfg"
}

# The table's ids count up from 1. A row may come both in the snapshot and as an insert, but as no insert twice.
each_row_arrived_once() {
    await is_caught_up
    as_user tailpub tail "$folder/$name.cfg" >/tmp/messages
    ids() { grep -oP '"after":.*?"id":\D*\K\d+' | sort -n; }
    repeats=$(grep -F '"op":"c"' /tmp/messages | ids | uniq -d)
    [ -z "$repeats" ]
    ids </tmp/messages | uniq >/tmp/ids
    seq "$(tail -n 1 /tmp/ids)" | diff - /tmp/ids
    echo "   $(wc -l </tmp/ids) rows, none lost or repeated"
}

prepare_trees() {
    useradd --create-home operator1
    mkdir /srv/unpacked
    tar -C /srv/unpacked -xf "$built/tailrace-$OLD.tar.gz"
    "/srv/unpacked/tailrace-$OLD/bin/tailrace-release" install "/srv/my tailrace"
    rm -r /srv/unpacked
    mount --bind -o ro "/srv/my tailrace" "/srv/my tailrace"
}

run_tree() {
    user=operator1 name=$1$2 java=$2 folder=/home/operator1/$1$2
    if [ "$1" = clone ]; then bin=$built/tailrace/bin; else bin="/srv/my tailrace/bin"; fi
    [ ! -w "$bin/../lib" ]
    as_user tailraced init "$folder" >/dev/null
    add_publisher
    as_user tailpub check "$folder/$name.cfg" >/dev/null 2>/tmp/warnings
    as_user tailraced -d "$folder" -s "$PORT" >/dev/null 2>>/tmp/warnings &
    rows_flow
    runs_on "$java"
    each_row_arrived_once
    tailmon shutdown >/dev/null 2>>/tmp/warnings
    wait $!
    cat /tmp/warnings "$folder/logs/agents/$name.out" | diff /dev/null -
    as_user tailpub drop --yes "$folder/$name.cfg" >/dev/null
}

install_deb() {
    install_version "$OLD"
    systemd-analyze verify tailraced.service 2>&1 | diff /dev/null -
    systemctl --quiet is-enabled tailraced
    sed -i "s/^#service=.*/service=$PORT/" $folder/agents.cfg
    systemctl restart tailraced
    await tailmon inventory >/dev/null
    add_publisher
    systemctl reload tailraced
    rows_flow
    runs_on 17
    [ "$(stat -c %U "/proc/$(field pid)")" = tailrace ]
    find /opt/tailrace ! -type l \( ! -user root -o -perm /022 \) | diff /dev/null -
    touch /opt/tailrace/current/plugins/mine.jar
}

let_operator_in() {
    key=$(tailraced -d $folder authorize ~operator1/.nacl/id_nacl.pub --as one --rights exec | grep -oP '//HOST \K.*')
    user=operator1
    tailmon trust //127.0.0.1 "$key" >/dev/null
    tailmon restart "$name" >/dev/null
    rows_flow
}

refuse_mistakes() {
    daemon=$(daemon_pid)
    echo auto_strat=yes >>$folder/agents.cfg
    if systemctl reload tailraced 2>/dev/null; then false; fi
    dpkg -i "$built/tailrace_${OLD}_all.deb" 2>&1 | grep -F 'was left as it is'
    [ "$(daemon_pid)" = "$daemon" ]
    sed -i /auto_strat/d $folder/agents.cfg
}

# Installs a version under a publisher that runs another, and then restarts that publisher.
change_version() {
    local from=$1 to=$2 publisher daemon
    publisher=$(field pid) daemon=$(daemon_pid)
    install_version "$to"
    rows_flow
    [ "$(daemon_pid)" != "$daemon" ]
    [ "$(field pid)" = "$publisher" ]
    tailmon inventory | grep -F " $from " | grep -F "outdated; $to is installed"
    tailrace-release list | grep -E "^$from-.* previous +$publisher$"
    find "/proc/$publisher/fd" -lname '*.jar (deleted)' | diff /dev/null -
    [ -f /opt/tailrace/current/plugins/mine.jar ]
    tailmon restart "$name" >/dev/null
    rows_flow
    [ "$(field version)" = "$to" ]
}

upgrade_deb() { change_version "$OLD" "$NEW"; }
roll_back_deb() { change_version "$NEW" "$OLD"; }
choose_java_25() { echo "JAVA_HOME=${java_home[25]}" >>/etc/default/tailraced; }

resume_at_boot() {
    rows_flow
    runs_on 25
    each_row_arrived_once
}

remove_deb() {
    rm /opt/tailrace/plugins/mine.jar
    apt-get -qq purge -y tailrace >/dev/null
    if pgrep -u tailrace -a; then false; fi
    [ ! -e /opt/tailrace ]
    [ -f "$folder/$name.cfg" ]
    [ -f /var/lib/tailrace/.nacl/id_nacl ]
}

serve_tarball() {
    bin=/opt/tailrace/bin name=service
    tar -C /tmp -xf "$built/tailrace-$OLD.tar.gz"
    "/tmp/tailrace-$OLD/bin/tailrace-release" install
    as_user tailraced init $folder >/dev/null
    echo "service=$PORT" >>$folder/agents.cfg
    add_publisher
    cp /opt/tailrace/current/tailraced.service /etc/systemd/system/
    systemctl --quiet enable --now tailraced
    rows_flow
    each_row_arrived_once
}

cd /
"$@"
