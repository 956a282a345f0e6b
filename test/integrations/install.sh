#!/bin/sh
# Installs Chromium, WordPress with MariaDB, and MediaWiki with SQLite, as root on Debian 12.
# The tests start their own copies on loopback. A second run changes nothing.
set -eu

# Both applications demand a web server. micro-httpd is the smallest; the tests use PHP's own.
set -- chromium fonts-liberation \
  wordpress wordpress-theme-twentytwentyone mariadb-server micro-httpd debian-archive-keyring \
  php php-cgi php-cli php-curl php-gmp php-intl php-mbstring php-mysql php-sqlite3 php-xml

has_mediawiki() {
  dpkg --compare-versions "$(dpkg-query --show --showformat '${Version}' mediawiki 2>/dev/null)" ge 1:1.43
}

if [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" = installed ] && has_mediawiki; then
  exit 0
fi

# Debian starts a package's services on installation unless a policy forbids it.
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
  trap 'rm -f $policy' EXIT
  printf '#!/bin/sh\nexit 101\n' >$policy
  chmod +x $policy
fi

export DEBIAN_FRONTEND=noninteractive
apt-get -o DPkg::Lock::Timeout=600 update -qq
apt-get -o DPkg::Lock::Timeout=600 install -qq --no-install-recommends "$@"

# Debian 13's MediaWiki is four releases newer and runs on Debian 12's PHP. Its package lists are kept apart, so that
# nothing else is upgraded.
if ! has_mediawiki; then
  apart=$(mktemp -d)
  mkdir "$apart/lists" "$apart/parts"
  chown _apt "$apart"
  cd "$apart"
  signed='deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org'
  printf '%s\n' "$signed/debian trixie main" "$signed/debian-security trixie-security main" >sources.list
  set -- -qq -o "Dir::Etc::SourceList=$apart/sources.list" -o "Dir::Etc::SourceParts=$apart/parts" \
    -o "Dir::State::Lists=$apart/lists" -o "Dir::Cache=$apart"
  apt-get "$@" update
  apt-get "$@" download mediawiki mediawiki-classes
  apt-get -o DPkg::Lock::Timeout=600 install -qq --no-install-recommends ./*.deb
  rm -r "$apart"
fi
