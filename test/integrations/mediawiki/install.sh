#!/bin/sh
# Installs what the wiki bot's tests need on Debian 12. Run it as root; a second run changes nothing.
# The tests make their own wikis and serve them with PHP's built-in server, so no system service is started.
set -eu

PACKAGES="mediawiki php-cli php-sqlite3"
POLICY=/usr/sbin/policy-rc.d

installed() {
  for package in $PACKAGES; do
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || return 1
  done
}

installed && exit 0

# MediaWiki depends on Apache, which Debian starts on installation unless a policy forbids it.
if [ ! -e "$POLICY" ]; then
  trap 'rm -f "$POLICY"' EXIT
  printf '#!/bin/sh\nexit 101\n' >"$POLICY"
  chmod +x "$POLICY"
fi

export DEBIAN_FRONTEND=noninteractive
apt-get -o DPkg::Lock::Timeout=600 update
# shellcheck disable=SC2086
apt-get -o DPkg::Lock::Timeout=600 install --yes --no-install-recommends $PACKAGES
