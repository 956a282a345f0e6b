#!/bin/sh
# Installs Chromium, WordPress with MariaDB, and MediaWiki with SQLite, as root on Debian 12.
# The tests start their own copies on loopback. A second run changes nothing.
set -eu

# Both applications demand a web server. micro-httpd is the smallest; the tests use PHP's own.
set -- chromium fonts-liberation \
  wordpress wordpress-theme-twentytwentyone mariadb-server micro-httpd mediawiki \
  php php-cgi php-cli php-curl php-mbstring php-mysql php-sqlite3 php-xml

if [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" = installed ]; then exit 0; fi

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
