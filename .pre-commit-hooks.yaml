- id: doorknock
  name: Check links between files
  description: Finds broken links in the files of a commit, and those that it breaks in other files.
  # Not `language: node`: that installs with `npm install --global` from git, which cannot build a package.
  language: script
  entry: scripts/from-clone.mjs check --offline --pre-commit
  # A commit that only deletes an image names no file, and can still break a link.
  always_run: true
  require_serial: true
  files: '(?i)\.(md|mdx|markdown|mdown|mkd|mkdn|rst|rest|x?html|htm)$'
