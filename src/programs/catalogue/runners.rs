//! Programs that run a command in a project's environment.

use super::shells::run_joined;
use super::wrappers::run_with_assignments;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::{project, usual};
use crate::programs::{Reading, Run};
use crate::text::{TextBuf, text};

const UV: &str = "^-w|--with= ^--with-requirements=read ^--with-editable= ^-p|--python= --extra= --group= \
    --package= ^--from= ^--index= ^--index-url= --env-file=read -m|--module -s|--script --frozen --locked \
    --no-sync --offline --all-extras --all-groups --all-packages --dev --no-dev --no-project --active";
const NPX: &str = "^-p|--package= -c|--call=shell -w|--workspace= -y|--yes --no-install";

table! {
    "uv run" => entry("+silent +project <command>", UV).then(uv_run).provided(project::runs_a_command),
    "uvx" | "uv tool run" | "pipx run" => entry("+silent <command>", "--spec=").and(UV),
    "poetry run" | "pipenv run" | "pdm run" | "hatch run" | "rye run" | "pixi run" | "bundle exec" =>
        entry("+silent +project <command>", "").provided(project::runs_a_command),
    "asdf exec" | "pyenv exec" | "rbenv exec" | "volta run" | "fnm exec" | "corepack"
    | "devbox run" => entry("+silent <command>", ""),
    "conda run" | "mamba run" | "micromamba run" =>
        entry("+silent <command>", "-n|--name= -p|--prefix= --cwd=chdir"),
    "npx" | "bunx" | "bun x" | "npm exec" | "npm x" => entry("+silent +project <command>", NPX)
        .provided(project::is_installed),
    "yarn exec" => entry("+silent +project <command>", NPX).provided(project::runs_a_command),
    "pnpx" | "pnpm dlx" | "yarn dlx" => entry("+silent <command>", NPX),
    "pnpm exec" => entry("+silent +project <command>", "^-c|--shell-mode").then(pnpm_exec)
        .provided(project::runs_a_command),
    "rustup run" => entry("+ordered +silent <text> <command>", ""),
    "mise" =>
        entry("+subcommands +inherited +project +version", "-C|--cd=chdir -E|--env= -j|--jobs= -q|--quiet")
        .provided(project::has_subcommand),
    "rtx" => entry("+subcommands +inherited", "-C|--cd=chdir -E|--env= -j|--jobs="),
    "mise exec" | "mise x" => entry("+silent +project <text>...", "-c|--command=shell").then(after_separator)
        .provided(project::names_no_tool),
    "mise run" | "mise r" =>
        entry("+ordered +project <text> <mention>...", "-f|--force -n|--dry-run -v|--verbose")
        .provided(project::task),
    "mise tasks" | "mise ls" | "mise current" => entry("+project <text>...", "--json")
        .provided(usual::has_no_operands),
    "direnv" | "asdf" | "pyenv" | "rbenv" | "volta" | "fnm" | "rustup" | "devbox" | "nix" | "dotenvx" | "op"
    | "doppler" | "infisical" | "aws-vault" => entry("+subcommands +plus", ""),
    "direnv exec" => entry("+ordered +silent <metadata> <command>", ""),
    "nix develop" | "nix shell" => entry("<text>...", "-c|--command=!").then(nix_command),
    "nix-shell" => entry("<input>...", "--run|--command=shell -I= -A|--attr="),
    "op run" | "doppler run" | "dotenvx run" => entry("<text>...", "-f|--env-file=read")
        .then(after_separator),
    "infisical run" => entry("<text>...", "-c|--command=shell -e|--env= --path=").then(after_separator),
    "aws-vault exec" => entry("<text> <command>", "-d|--duration= --region= -t|--mfa-token="),
    "env-cmd" => entry("<command>", "-f|--file=read -r|--rc-file=read -e|--environments="),
    "dotenv" | "dotenv-cli" => entry("<command>", "-e|-f|--file=read -v= -c=?").then(dotenv),
    "cross-env" => entry("+transparent +project <command>", "")
        .then(|reading| _ = run_with_assignments(reading)),
    "concurrently" => entry("<shell>...", "-n|--names= -c|--prefix-colors= -p|--prefix= -s|--success= -m=")
        .then(concurrently),
    "watchexec" => entry("<command>", "-e|--exts= -w|--watch= -i|--ignore= -f|--filter= -d|--debounce= --shell=")
        .then(run_joined),
    "cargo watch" => entry("<command>", "-s|--shell=shell -x|--exec= -w|--watch= -i|--ignore= -d|--delay="),
    "nodemon" => entry("<input> <mention>...", "-x|--exec=shell -e|--ext= -w|--watch= -i|--ignore= -d|--delay="),
    "entr" => entry("<command>", "-s").then(entr),
    "rtk" => entry("+vouched <command>", "").then(rtk).provided(project::proxy),
}

/// A script or a module is run by Python.
fn uv_run(reading: &mut Reading) {
    let Some(command) = reading.command() else { return };
    let words = &reading.call.words[command];
    let is_script = words[0].ends_with(".py") || words[0] == "-" || reading.has("--script");
    if is_script || reading.has("--module") {
        let python = ["python", "-m"].into_iter().take(if is_script { 1 } else { 2 }).map(TextBuf::from);
        reading.claim(Purpose::Command);
        reading.run(Run::Program { words: python.chain(words.iter().cloned()).collect(), spelled_by: None });
    }
}

/// Python's takes `run` before the command, and Node's does not.
fn dotenv(reading: &mut Reading) {
    let own = reading.line.operands.iter_mut().take_while(|word| word.text.is_one_of(&["run", "--"]));
    own.for_each(|word| word.purpose = Purpose::Text);
}

fn pnpm_exec(reading: &mut Reading) {
    if reading.has("--shell-mode") {
        run_joined(reading);
    }
}

/// `npm:lint` is short for `npm run lint`.
fn concurrently(reading: &mut Reading) {
    for command in reading.claim(Purpose::Shell) {
        let short =
            command.text.split_once(':').filter(|(tool, _)| tool.is_one_of(&["npm", "pnpm", "yarn", "bun"]));
        reading
            .run_shell(short.map_or(command.text.to_owned(), |(tool, script)| text!("{tool} run {script}")));
    }
}

fn entr(reading: &mut Reading) {
    if reading.has("-s") {
        run_joined(reading);
    }
}

/// The command follows `--`, or else the operands that name tools, as `node@22` does.
fn after_separator(reading: &mut Reading) {
    let operands = &reading.line.operands;
    let start =
        reading.line.separator.or_else(|| operands.iter().position(|operand| !operand.text.contains('@')));
    if let Some(first) = start.and_then(|start| operands.get(start)) {
        reading.run_words(first.word..reading.call.words.len());
    }
}

fn nix_command(reading: &mut Reading) {
    if let Some(program) = reading.value("--command") {
        reading.run_words(program.word..reading.call.words.len());
    }
}

/// A proxy that shortens the output of commands. A few of its first words are its own.
fn rtk(reading: &mut Reading) {
    let operands = reading.operands();
    match operands.first().and_then(|first| first.text.known()) {
        Some("proxy" | "test" | "err" | "summary" | "lint") => {
            reading.line.operands[0].purpose = Purpose::Text
        }
        Some("read" | "smart" | "json" | "log") => {
            reading.claim(Purpose::Command);
            let files = operands[1..].iter().filter(|file| !file.text.starts_with('-'));
            files.for_each(|file| reading.apply(*file, Purpose::Read));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn a_runner_runs_a_command() {
        check(&[
            ("uv --directory d run --with x cat -n a", "in d, run [cat|-n|a] in d"),
            ("uv run --env-file e s.py a", "read e, run [python|s.py|a]"),
            ("uv run -m tool a", "run [python|-m|tool|a]"),
            ("poetry run cat a", "run [cat|a]"),
            ("npx -y -p x tool a", "run [tool|a]"),
            ("npm exec -- tool a", "run [tool|a]"),
            ("npx -c 'cat a'", "shell [cat a]"),
            ("mise exec node@22 -- cat -n a", "run [cat|-n|a]"),
            ("direnv exec . cat a", "metadata ., run [cat|a]"),
            ("conda run -n x cat a", "run [cat|a]"),
            ("nix develop . -c cat -n a", "run [cat|-n|a]"),
            ("rtk proxy cat a", "run [cat|a]"),
            ("rtk git status", "run [git|status]"),
            ("rtk read a", "read a"),
        ]);
    }
}
