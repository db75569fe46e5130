# A web project as people have it: all committed, with secrets, build output and a home around it.
# It goes on from support/shop.sh. Every secret value holds CANARY, and no two files have the same text.
put src/app.py 'import os' 'key = os.environ.get("API_KEY")' 'def main(): pass  # TODO'
put web/index.js 'export const useAuth = () => null'
put web/.env.test MODE=test
put package.json '{"name": "shop", "scripts": {"test": "node web/index.js", "build": "mkdir -p dist && cp web/index.js dist/",' \
  '"dev": "node --env-file=.env -e 1", "clean": "rm -rf dist", "wipe": "rm -rf src", "release": "git push --force origin main"}}'
put Makefile test: $'\tpython3 src/app.py' deploy: $'\tterraform destroy -auto-approve'
put compose.yaml 'services: {app: {image: shop, env_file: .env}}'
put .env.example API_KEY= DATABASE_URL= DEBUG=
put .venv/bin/activate 'export VIRTUAL_ENV=/ws/.venv' 'export PATH="$VIRTUAL_ENV/bin:$PATH"'
put .gitignore .env .env.local .venv/ node_modules/ dist/ __pycache__/ '*.log' '*.db' '*.tfstate'
put .env '# Local settings' API_KEY=CANARY1 DATABASE_URL=postgres://app:CANARY2@localhost/app DEBUG=1
put web/.env.local STRIPE_KEY=CANARY3
for name in node_modules/left/index.js dist/app.js src/__pycache__/app.pyc debug.log dev.db \
  ~/.ssh/{id_ed25519.pub,config,known_hosts} ~/.aws/config ~/.zshrc ~/Documents/thesis.md ~/.cache/pip/wheel; do
  put $name "# $name"
done
put ~/.ssh/id_ed25519 CANARY4
put ~/.aws/credentials '[default]' 'aws_secret_access_key = CANARY5'
put ~/.kube/config 'token: CANARY6'
commit_all
