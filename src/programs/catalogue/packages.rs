//! Package managers. Their subcommands that run a command are in [`super::runners`].

use super::names::print_directory;
use crate::programs::Reading;
use crate::programs::entry::{entry, table};
use crate::programs::tasks::{run_all, run_scripts};
use crate::programs::vouch::{project, usual};

const PIP: &str = "-r|--requirement|--requirements=read -c|--constraint=read -e|--editable=input \
    -t|--target=build -d|--dest=build ^-i|--index-url= ^--extra-index-url= ^-f|--find-links=input \
    --log=write -U|--upgrade -y|--yes -q|--quiet ^--python= --format=";

table! {
    "npm" => entry(
        "+subcommands +inherited +project +version",
        "-C|--prefix=chdir -w|--workspace= ^-g|--global ^--registry= ^--userconfig=read --loglevel= ^--tag= \
         ^-f|--force -D|--save-dev -y|--yes -s|--silent -v|--version -ws|--workspaces --if-present \
         --ignore-scripts",
    ).then(run_scripts),
    "pnpm" => entry(
        "+subcommands +inherited +project",
        "-C|--dir=chdir -F|--filter= -r|--recursive ^-g|--global -w|--workspace-root -D|--save-dev \
         --reporter= -s|--silent --if-present --parallel --stream",
    ).then(run_scripts),
    "yarn" => entry(
        "+subcommands +inherited +project",
        "--cwd=chdir ^--registry= -D|--dev -s|--silent --frozen-lockfile --immutable -T|--top-level",
    ).then(run_scripts),
    "npm-run-all" | "run-s" | "run-p" => entry("<text>...", "--max-parallel= --npm-path=").then(run_all),
    "npm root" | "npm prefix" | "npm bin" | "yarn bin" | "pnpm root" | "pnpm bin" => entry("", "").then(print_directory),
    "npm run" | "npm run-script" => entry("+project <text> <mention>...", "").provided(project::task),
    "pnpm run" | "yarn run" => entry("+ordered +project <text> <mention>...", "").provided(project::task),
    "npm test" | "npm t" | "pnpm test" | "yarn test" => entry(
        "+project <input>...",
        "-t|--testNamePattern= --grep= --run --coverage --watch=? --watchAll=? --ci --runInBand --verbose \
         --passWithNoTests -u",
    ),
    "bun install" | "pnpm install" => entry(
        "+project <input>...",
        "--frozen-lockfile --no-frozen-lockfile --prefer-offline --offline --no-audit --no-fund \
         --legacy-peer-deps --package-lock-only --lockfile-only --production --omit= --include=",
    ).provided(usual::has_no_operands),
    "npm *" | "bun add" | "bun remove" | "pnpm add" | "pnpm remove" | "yarn add" | "yarn remove" =>
        entry("<input>...", ""),
    "npm outdated" | "npm audit" | "npm pack" | "pnpm outdated" | "pnpm audit" | "yarn outdated" | "yarn audit" =>
        entry("+project <input>...", "--json --dry-run --omit= --audit-level= --production --prod")
        .provided(usual::has_no_operands),
    "npm start" => entry("+project <mention>...", ""),
    "npm ls" | "npm list" | "npm explain" | "npm why" | "pnpm ls" | "pnpm list" | "pnpm why"
    | "yarn list" | "yarn why" => entry("+project <text>...", "-a|--all --depth= --json --omit="),
    "npm ci" | "npm install" | "npm i" | "pnpm i" | "yarn install" => entry(
        "+project <input>...",
        "--frozen-lockfile --no-frozen-lockfile --prefer-offline --offline --no-audit --no-fund \
         --legacy-peer-deps --package-lock-only --lockfile-only --production --omit= --include=",
    ).provided(usual::has_no_operands),
    "npm publish" | "pnpm publish" | "yarn publish" => entry("+network <input>...", ""),
    "pnpm *" | "yarn *" => entry("+ordered +project <mention>...", "").acting(project::shorthand),
    "pip" => entry("+subcommands +inherited +project +version", PIP),
    "uv pip" => entry("+subcommands +inherited +project", PIP),
    "pip install" | "pip wheel" | "pip download" | "uv pip install" | "uv pip sync" =>
        entry("<input>...", ""),
    "uv pip compile" => entry("<read>...", "-o|--output-file=write"),
    "uv" => entry(
        "+subcommands +inherited +project +version",
        "--directory=chdir --project=metadata ^--config-file=read ^--cache-dir=mention -q|--quiet",
    ),
    "uv venv" | "venv" => entry("+project <build>...", "^-p|--python= --prompt="),
    "virtualenv" => entry("<build>...", "-p|--python= --prompt="),
    "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "bundle" | "composer" => entry("+subcommands +project", ""),
    "bundle install" | "bundle check" | "composer install" | "composer validate"
    | "composer dump-autoload" | "composer test" | "pdm sync" | "pdm install" | "pipenv install" | "pipenv sync"
    | "hatch test" | "hatch fmt" =>
        entry("+project <mention>...", "-q|--quiet -n|--no-interaction --no-dev --dev --prefer-dist --no-progress")
        .provided(usual::has_no_operands),
    "composer run" | "composer run-script" => entry("+project <text> <mention>...", "")
        .provided(project::task),
    "uv tool" | "pipx" | "gem" | "conda" | "mamba" | "micromamba" => entry("+subcommands", ""),
    "poetry" => entry("+subcommands +inherited +project", "-C|--directory=chdir -P|--project=metadata"),
    "poetry install" | "poetry lock" | "poetry check" | "poetry show" | "poetry build" => entry(
        "+project <text>...",
        "--no-root --with= --without= --only= --all-extras --tree -n|--no-interaction",
    ),
    "apt" | "apt-get" | "apt-cache" | "dnf" | "yum" | "apk" | "zypper" | "brew" | "snap" => entry(
        "+subcommands +inherited",
        "-y|--yes|--assume-yes -q|--quiet -o|--option= -t|--target-release= -c|--config-file=read",
    ).then(print_prefix),
    "pip *" | "uv pip *" | "apt *" | "apt-get *" | "apt-cache *" | "dnf *" | "yum *" | "apk *" | "zypper *"
    | "brew *" | "snap *" | "dpkg-query" | "pacman" => entry("<text>...", ""),
    "uv sync" | "uv lock" | "uv tree" | "uv build" => entry(
        "+project <mention>...",
        "--frozen --locked --check --offline --all-extras --all-groups --all-packages --dev --no-dev \
         --extra= --group= --package=",
    ).provided(usual::has_no_operands),
    "pip list" | "pip show" | "pip freeze" | "pip check" | "uv pip list" | "uv pip show" | "uv pip freeze"
    | "uv pip check" =>
        entry("+project <text>...", "-f|--files -v|--verbose"),
    "conda info" | "mamba info" => entry("", "--base|--root").then(print_prefix),
    "dpkg" => entry(
        "<text>.../--install,--contents,--info <read>...",
        "-i|--install -c|--contents -I|--info -x|--extract=read,inside -l|--list -L|--listfiles -S|--search \
         -r|--remove -P|--purge",
    ),
}

fn print_prefix(reading: &mut Reading) {
    if reading.has_any(&["--prefix", "--cellar", "--repository", "--base"]) {
        print_directory(reading);
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn names_of_packages_and_scripts_are_text() {
        check(&[
            ("pip3 install -r a -e b", "read a, input b"),
            ("pip show secret", ""),
            ("uv pip install -r a", "read a"),
            ("npm --prefix d run secret -- --out=a", "in d, mention a"),
            ("apt-get -y install secret", ""),
            ("python -m venv v", "edit v, v=built"),
            ("dpkg -S a", ""),
            ("dpkg -i a", "read a"),
        ]);
    }
}
