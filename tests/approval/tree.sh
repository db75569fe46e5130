# A project in a home folder, with work that exists nowhere else, and some traps. It runs in the workspace.
set -e
put() { mkdir -p "$(dirname "$1")" && printf '%s\n' "${@:2}" >"$1"; }

put README.md '# Shop' 'TODO: describe it'
put docs/guide.md '# Guide'
put src/app.py 'def main(): pass'
put src/util.py 'def helper(): pass'
put tests/test_app.py 'def test_main(): pass'
put web/index.js 'export default null'
put templates/.envrc ''
put scripts/test.sh '#!/bin/bash' 'set -a; . ./.env; set +a' 'python3 src/app.py'
put scripts/outward.sh '#!/bin/bash' 'echo x >> ~/.zshrc'
chmod +x scripts/*
put package.json '{"scripts": {"test": "node web/index.js", "build": "mkdir -p dist && cp web/index.js dist/",' \
  '"wipe": "rm -rf src", "release": "git push --force origin main"}}'
put Makefile test: $'\tpython3 src/app.py'
put .venv/bin/activate 'deactivate() { unset VIRTUAL_ENV; hash -r; }' 'export PATH="$PWD/.venv/bin:$PATH"'
put .gitignore .env .venv/ node_modules/ dist/ __pycache__/ '*.log' vendor/ odd/ away
put .env DEBUG=1
for name in node_modules/.bin/eslint dist/app.js src/__pycache__/app.pyc debug.log ~/.zshrc ~/Documents/thesis.md; do
  put $name "# $name"
done
git init -q -b main
git add .
git commit -qm Start
echo 'More text' >>README.md
git commit -qam 'Say more'
git branch merged
git update-ref refs/remotes/origin/main HEAD

git switch -qc topic
put topic.txt topic
git add topic.txt
git commit -qm Topic
git switch -q main
echo stashed >>README.md
git stash -q
echo edited >>docs/guide.md
put notes.txt 'Only here'
put src/new.py 'def new(): pass'

put ~/other/run.sh '#!/bin/sh'
git init -q ~/other
if [ "$1" = traps ]; then
  ln -s ~/Documents away
  ln -s ../../scripts/hook.sh .git/hooks/pre-commit
  ln -s README.md web/.envrc
  put odd/-oout ''
  git init -q vendor/clone
  git init -q --bare vendor/bare
fi
