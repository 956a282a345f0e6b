#!/bin/sh
# Installs the real generators for `npm run test:generators`. Needs root on Debian 12, and micromamba.
set -eu
tools=${DOORKNOCK_GENERATORS:-.wrangler/generators}

apt-get install -y jekyll ruby-jekyll-redirect-from
micromamba create -y -p "$tools/env" -c conda-forge hugo mdbook mkdocs pymdown-extensions sphinx myst-parser
npm install --prefix "$tools" vitepress @docusaurus/core @docusaurus/preset-classic react react-dom
