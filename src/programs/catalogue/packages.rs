//! Package managers. Their subcommands that run a command are in [`super::runners`].

use super::names::print_directory;
use crate::programs::Reading;
use crate::programs::entry::{entry, table};

const PIP: &str = "-r|--requirement|--requirements=read -c|--constraint=read -e|--editable=input \
    -t|--target=build -d|--dest=build -i|--index-url= --extra-index-url= -f|--find-links=input --log=write \
    -U|--upgrade -y|--yes -q|--quiet --python= --format=";

table! {
    "npm" => entry(
        "+subcommands +inherited",
        "-C|--prefix=chdir -w|--workspace= -g|--global --registry= --userconfig=read --loglevel= --tag= \
         -f|--force -D|--save-dev -y|--yes -s|--silent",
    ),
    "pnpm" => entry(
        "+subcommands +inherited",
        "-C|--dir=chdir -F|--filter= -r|--recursive -g|--global -w|--workspace-root -D|--save-dev \
         --reporter=",
    ),
    "yarn" => entry("+subcommands +inherited", "--cwd=chdir --registry= -D|--dev"),
    "npm root" | "npm prefix" | "npm bin" | "yarn bin" | "pnpm root" | "pnpm bin" => entry("", "").then(print_directory),
    "npm run" | "npm run-script" | "pnpm run" | "yarn run" => entry("<text> <mention>...", ""),
    "npm test" | "npm t" | "pnpm test" | "yarn test" => entry("<input>...", "-t|--testNamePattern= --grep="),
    "npm *" | "bun add" | "bun install" | "bun remove" | "pnpm add" | "pnpm install" | "pnpm remove"
    | "yarn add" | "yarn remove" => entry("<input>...", ""),
    "pip" | "uv pip" => entry("+subcommands +inherited", PIP),
    "pip install" | "pip wheel" | "pip download" | "uv pip install" | "uv pip sync" =>
        entry("<input>...", ""),
    "uv pip compile" => entry("<read>...", "-o|--output-file=write"),
    "uv" => entry(
        "+subcommands +inherited",
        "--directory=chdir --project=metadata --config-file=read --cache-dir=mention -q|--quiet",
    ),
    "uv venv" | "venv" | "virtualenv" => entry("<build>...", "-p|--python= --prompt="),
    "uv tool" | "pipx" | "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "bundle" | "gem" | "composer" | "conda"
    | "mamba" | "micromamba" => entry("+subcommands", ""),
    "poetry" => entry("+subcommands +inherited", "-C|--directory=chdir -P|--project=metadata"),
    "apt" | "apt-get" | "apt-cache" | "dnf" | "yum" | "apk" | "zypper" | "brew" | "snap" => entry(
        "+subcommands +inherited",
        "-y|--yes|--assume-yes -q|--quiet -o|--option= -t|--target-release= -c|--config-file=read",
    ).then(print_prefix),
    "pip *" | "uv pip *" | "apt *" | "apt-get *" | "apt-cache *" | "dnf *" | "yum *" | "apk *" | "zypper *"
    | "brew *" | "snap *" | "dpkg-query" | "pacman" => entry("<text>...", ""),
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
