#!/bin/bash
# The host's half of scripts/check-install: builds two versions, boots a clean Debian, and runs guest.sh's steps in it.
set -euo pipefail
jdk=$1 url=$2 brokers=$3 port=$4
here=$(dirname "$(readlink -f -- "$0")")

if ((EUID != 0)) || ! type debootstrap systemd-nspawn >/dev/null; then
    echo "Run this as root, with the Debian packages debootstrap and systemd-container." >&2
    exit 2
fi
if ! grep -qs '^JAVA_VERSION="25' "$jdk/release"; then
    echo "$jdk is not the folder of a JDK 25." >&2
    exit 2
fi

work=$(mktemp -d)
container=
nspawn=(--quiet --register=no --keep-unit --link-journal=no)
power_off() {
    [ -z "$container" ] || { kill "$container" && wait "$container"; } || true
    container=
}
trap 'power_off; rm -rf --one-file-system "$work"' EXIT

inside() {
    nsenter --target "$(pgrep -xP "$container" systemd)" --mount --pid --uts --ipc --root --wd \
        env -i PATH=/usr/sbin:/usr/bin URL="$url" BROKERS="$brokers" PORT="$port" OLD="$old" NEW="$new" "$@"
}

# The guest shares the host's network, to reach the servers on loopback.
boot() {
    systemd-nspawn "${nspawn[@]}" --boot --console=passive \
        --directory="$work/root" --machine="tailrace-$$" --bind-ro="$work/built:/mnt/built" --bind-ro="$jdk:/mnt/jdk25" \
        &>"$work/console" &
    container=$!
    SECONDS=0
    until [[ $(inside systemctl is-system-running 2>/dev/null) =~ running|degraded ]]; do
        if ((SECONDS > 120)) || ! kill -0 "$container"; then
            cat "$work/console" - <<<"The container did not boot." >&2
            exit 1
        fi
        sleep 0.2
    done
}

step() {
    echo "== $*"
    inside /mnt/built/guest.sh "$@"
}

debian=${XDG_CACHE_HOME:-$HOME/.cache}/tailrace-ci/debian
if [ ! -d "$debian" ]; then
    echo "== Fetching Debian 12 into $debian"
    debootstrap --variant=minbase --include=systemd-sysv bookworm "$work/debian" >/dev/null
    systemd-nspawn "${nspawn[@]}" --console=pipe --directory="$work/debian" --setenv=DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install -y --no-install-recommends default-jre-headless procps >/dev/null
    mkdir -p "${debian%/*}"
    mv "$work/debian" "$debian"
fi

echo "== Building a clone"
git clone -q "file://$(git -C "$here" rev-parse --show-toplevel)" "$work/clone"
cd "$work/clone"
scripts/build
old=$(<target/tailrace/VERSION)
new=$old.1
mkdir "$work/built"
cp -a "$here/guest.sh" target/tailrace target/*.tar.gz target/*.deb "$work/built"

echo "== Building $new over its leftovers"
touch target/tailrace/lib/mon-cli.jsa.1
git ls-files -z '*pom.xml' | xargs -0 sed -i "0,\\|<version>$old</version>|s||<version>$new</version>|"
./mvnw -q -B -Dquick -Dmaven.test.skip -Ppackages package -pl distribution -am
cp "target/tailrace_${new}_all.deb" "$work/built"
contents=$(tar -tf "target/tailrace-$new.tar.gz" && dpkg-deb -c "target/tailrace_${new}_all.deb")
if grep -F -e .jsa -e "-$old.jar" <<<"$contents"; then echo "A package carries these leftovers." >&2 && exit 1; fi
cd /
rm -rf "$work/clone"

cp -a --reflink=auto "$debian" "$work/root"
boot
step prepare_trees
for java in 17 25; do
    step run_tree clone "$java"
    step run_tree tarball "$java"
done
for name in install_deb let_operator_in refuse_mistakes upgrade_deb roll_back_deb choose_java_25; do step "$name"; done
power_off
boot
step resume_at_boot
step remove_deb
step serve_tarball
echo "Every artefact installs and runs."
