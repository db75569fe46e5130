# The start of a small web project, in the current folder.
put() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >"$1"; }

# Commits all that is there, with a second commit and a merged branch.
commit_all() {
  git init -q -b main
  git add .
  git commit -qm Start
  echo 'More text' >>README.md
  git commit -qam 'Say more'
  git branch merged
}

put README.md '# Shop' 'TODO: describe it'
put docs/guide.md '# Guide'
put src/util.py 'def helper(): pass'
put tests/test_app.py 'def test_main(): pass'
put scripts/test.sh '#!/bin/bash' 'set -a; . ./.env; set +a' 'python3 src/app.py'
chmod +x scripts/test.sh
