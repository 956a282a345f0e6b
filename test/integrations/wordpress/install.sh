#!/bin/sh
# Installs what the WordPress tests run on, as root on Debian 12. Safe to repeat.
set -eu

# The wordpress package demands a web server. micro-httpd is the smallest; the tests use PHP's own.
packages="wordpress wordpress-theme-twentytwentyone mariadb-server micro-httpd php php-cgi php-cli php-curl php-mbstring php-mysql php-xml"

# shellcheck disable=SC2086
if [ "$(dpkg-query -W -f '${db:Status-Status}\n' $packages 2>&1 | sort -u)" = installed ]; then exit 0; fi

# The tests start their own servers, so no package may start a system service.
policy=/usr/sbin/policy-rc.d
if [ ! -e $policy ]; then
  printf '#!/bin/sh\nexit 101\n' >$policy
  chmod +x $policy
  trap 'rm -f $policy' EXIT
fi

export DEBIAN_FRONTEND=noninteractive
apt-get -o DPkg::Lock::Timeout=600 update -qq
# shellcheck disable=SC2086
apt-get -o DPkg::Lock::Timeout=600 install -qq --no-install-recommends $packages
