//! The program that a package runner, an environment or an interpreter starts.

use super::program;
use crate::programs::entry::Purpose;
use crate::programs::line::Line;
use crate::text::{Text, TextBuf, text};

/// What `pnpm NAME`, `yarn NAME` and `bun NAME` do not take for a package's program: their own commands, and
/// what projects call their scripts.
const NO_PROGRAM: &str = "add audit bin build cache check clean config create dedupe deploy dev dlx doctor env \
    exec fetch format global help i import info init install kill licenses link lint list login logout ls \
    migrate npm outdated pack patch plugin pm prune publish reboot rebuild release remove reset restart rm root \
    run serve server set setup shutdown start stop store sync tag test un uninstall unlink up update upgrade \
    version watch why workspace workspaces x";

enum Runner {
    /// After one of these phrases, the first operand is the program.
    Launcher(&'static [&'static str]),
    /// The same, unless it is one of [`NO_PROGRAM`].
    PackageManager,
    /// Its first operand is a script.
    Interpreter,
}

fn runner(program: &str) -> Option<Runner> {
    Some(match program {
        "npx" | "bunx" | "pnpx" | "uvx" | "corepack" | "spring" => Runner::Launcher(&[""]),
        "npm" | "bundle" | "composer" | "asdf" | "pyenv" | "rbenv" => Runner::Launcher(&["exec"]),
        "deno" => Runner::Launcher(&["run", "x"]),
        "uv" => Runner::Launcher(&["run", "tool run"]),
        "pipx" | "poetry" | "pipenv" | "pdm" | "hatch" | "rye" | "pixi" | "conda" | "coverage" => {
            Runner::Launcher(&["run"])
        }
        "pnpm" | "yarn" | "bun" => Runner::PackageManager,
        "python" | "node" | "tsx" | "ts-node" | "php" | "ruby" | "perl" | "sh" | "bash" | "zsh" => {
            Runner::Interpreter
        }
        _ => return None,
    })
}

pub(super) fn is_runner(program: &str) -> bool {
    runner(program).is_some()
}

/// The command that these words start. It is never empty.
pub(super) fn behind(words: &[TextBuf]) -> Option<Vec<TextBuf>> {
    let runner = runner(program(words))?;
    let line = Line::parse(words);
    let first_after =
        |phrases: &[&str]| phrases.iter().find_map(|phrase| line.after(phrase)?.first().copied());
    let start = match runner {
        Runner::Launcher(phrases) => first_after(phrases)?,
        Runner::PackageManager => first_after(&["exec", "dlx", "x"]).or_else(|| {
            let in_workspace = || line.after("workspace")?.get(1).copied();
            let start = in_workspace().or_else(|| first_after(&["run", ""]))?;
            words[start].known().filter(|name| !NO_PROGRAM.split(' ').any(|it| it == *name)).and(Some(start))
        })?,
        Runner::Interpreter => return script(&line),
    };
    Some(words[start..].to_vec()).filter(|inner| !is_unknown(&inner[0]))
}

/// A module or a script, as the program that it is.
fn script(line: &Line) -> Option<Vec<TextBuf>> {
    let values = || line.options.iter().filter_map(|option| Some((&*option.name, option.value?)));
    let module = values().find(|(name, _)| *name == "-m" && line.name == "python");
    let (name, word) = match module {
        Some((_, module)) => (module.text.to_owned(), module.word),
        None => {
            let runs_no_script = values().any(|(_, value)| value.purpose == Purpose::Code)
                || line
                    .options
                    .iter()
                    .any(|it| ["--command", "--noexec", "--check", "-s"].contains(&&*it.name));
            let script = line.operands.first().filter(|script| !runs_no_script && script.text != "-")?;
            // A name without a slash would pass for an installed program.
            let is_path = script.text.contains('/');
            (if is_path { script.text.to_owned() } else { text!("./{}", script.text) }, script.word)
        }
    };
    (!is_unknown(&name)).then(|| [name].into_iter().chain(line.words[word + 1..].iter().cloned()).collect())
}

/// A program of unknown name could be any, which would put every rule in doubt.
fn is_unknown(program: &Text) -> bool {
    !program.base_name().before('@').is_known()
}
