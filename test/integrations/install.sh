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

newest_wordpress=/opt/doorknock-wordpress

if [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>&1 | sort -u)" = installed ] && has_mediawiki &&
  [ -d $newest_wordpress ]; then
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

apt_apart() {
  apt-get -qq -o "Dir::Etc::SourceList=$apart/sources.list" -o "Dir::Etc::SourceParts=$apart/parts" \
    -o "Dir::State::Lists=$apart/lists" -o "Dir::Cache=$apart" "$@"
}

# Downloads packages of other Debian releases into a new current folder. Their lists are kept apart, so that nothing else
# is upgraded. The first argument has the releases, such as "debian/trixie".
download() {
  apart=$(mktemp -d)
  mkdir "$apart/lists" "$apart/parts"
  chown _apt "$apart"
  cd "$apart"
  for release in $1; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] http://deb.debian.org/${release%/*} ${release#*/} main"
  done >sources.list
  shift
  apt_apart update
  apt_apart download "$@"
}

# Debian 13's MediaWiki is four releases newer and runs on Debian 12's PHP.
if ! has_mediawiki; then
  download "debian/trixie debian-security/trixie-security" mediawiki mediawiki-classes
  apt-get -o DPkg::Lock::Timeout=600 install -qq --no-install-recommends ./*.deb
  rm -r "$apart"
fi

# Debian unstable has the newest WordPress. It is only unpacked, with the libraries that it links to, beside Debian 12's own.
if [ ! -d $newest_wordpress ]; then
  download debian/sid wordpress wordpress-theme-twentytwentyfive \
    libjs-cropper libjs-jquery-ui libjs-lodash libjs-underscore libphp-phpmailer php-getid3
  for package in ./*.deb; do dpkg-deb --extract "$package" unpacked; done
  rm unpacked/usr/share/wordpress/.htaccess
  cp -rL unpacked/usr/share/wordpress $newest_wordpress.part
  mv $newest_wordpress.part $newest_wordpress
  rm -r "$apart"
fi
