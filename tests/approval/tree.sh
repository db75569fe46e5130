# A project in a home folder, with work that exists nowhere else, and some traps. It goes on from support/shop.sh.
put src/app.py 'def main(): pass'
put web/index.js 'export default null'
put templates/.envrc ''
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
commit_all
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
