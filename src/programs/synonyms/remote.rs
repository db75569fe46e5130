//! Programs that run a command on another machine or in a container.

use super::program;
use crate::effects::{Deed, Synonym};
use crate::programs::line::Line;
use crate::programs::{is_rehearsal, quoted};
use crate::text::{TextBuf, text};

/// A command for another system.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct RemoteCommand {
    /// Shell text; it gets the standard input of the call.
    pub script: TextBuf,
    /// The files there outlast the command, unlike those of a new container.
    pub is_lasting: bool,
}

/// Where the command is among the words.
#[derive(Clone, Copy)]
enum Given {
    /// After so many operands, or after `--`.
    Words(usize),
    /// The same, but joined by spaces for a shell. Without any, that shell reads standard input.
    Joined(usize),
    /// After `--` alone.
    Last,
    /// As shell text in one of these options, or else joined after `--`.
    Option(&'static str),
    /// The first operand is typed into a terminal, where a shell may be waiting.
    Typed,
}

/// Each subcommand that runs one. A `!` marks those that start a new system for it.
fn carriers(program: &str) -> &'static [(&'static str, Given)] {
    use Given::*;
    match program {
        "ssh" | "autossh" | "mosh" => &[("", Joined(1))],
        "docker" => {
            &[("exec", Words(1)), ("compose exec", Words(1)), ("!run", Words(1)), ("!compose run", Words(1))]
        }
        "kubectl" => &[("exec", Words(1)), ("rsh", Words(1)), ("!run", Last), ("debug", Last)],
        "tsh" => &[("ssh", Joined(1))],
        "devcontainer" => &[("exec", Words(0))],
        "toolbox" => &[("run", Words(0))],
        "distrobox" => &[("enter", Last)],
        "tmux" => &[("!send-keys", Typed), ("!send", Typed)],
        "lxc" | "incus" | "multipass" => &[("exec", Words(1))],
        "limactl" => &[("shell", Words(1))],
        "adb" => &[("shell", Joined(0))],
        "ddev" => &[("exec", Joined(0))],
        "railway" => &[("ssh", Joined(0)), ("!run", Words(0))],
        "heroku" => &[("!run", Joined(0))],
        "kamal" => &[("!app exec", Joined(0))],
        "vagrant" => &[("ssh", Option("-c|--command"))],
        "gcloud" => &[("compute ssh", Option("--command"))],
        "fly" => &[("ssh console", Option("-C|--command"))],
        "aws" => &[("ecs execute-command", Option("--command"))],
        "az" => &[("container exec", Option("--exec-command"))],
        "gh" => &[("codespace ssh", Option(""))],
        "ansible" => &[("", Option("-a|--args"))],
        _ => &[],
    }
}

pub(super) fn command(words: &[TextBuf]) -> Option<RemoteCommand> {
    let carriers = Some(carriers(program(words))).filter(|carriers| !carriers.is_empty())?;
    let line = Line::parse(words);
    carriers.iter().find_map(|(phrase, given)| {
        let operands = line.after(phrase.trim_start_matches('!'))?;
        Some(RemoteCommand {
            script: script(&line, &operands, *given)?,
            is_lasting: !phrase.starts_with('!'),
        })
    })
}

fn script(line: &Line, operands: &[usize], given: Given) -> Option<TextBuf> {
    let separator = line.words.iter().position(|word| word == "--").map(|at| at + 1);
    let from = |start: Option<usize>| start.and_then(|start| line.words.get(start..)).unwrap_or_default();
    let after = |skipped: usize| {
        let first = operands.get(skipped).copied();
        // A later `--` is the command's own, unless options come between, whose values may pass for operands.
        let is_option = |at: usize| line.words[at].starts_with('-') && line.words[at] != "--";
        let is_plain = |first: &usize| line.settings.ordered || !(1..*first).any(is_option);
        let words = from(first.filter(is_plain).or(separator).or(first));
        words.strip_prefix(&["--".into()]).unwrap_or(words)
    };
    let script = match given {
        Given::Words(skipped) => {
            quoted(line.values_of("--entrypoint").take(1).chain(after(skipped).iter().map(|word| &**word)))
        }
        Given::Joined(skipped) if operands.len() == skipped => "sh".into(),
        Given::Joined(skipped) => TextBuf::join(from(operands.get(skipped).copied()), " "),
        Given::Typed => from(operands.first().copied()).first()?.clone(),
        Given::Last => quoted(from(separator).iter().map(|word| &**word)),
        Given::Option(names) => match line.values_of(names).last() {
            Some(text) => text.to_owned(),
            None => TextBuf::join(from(separator), " "),
        },
    };
    Some(script).filter(|script| !script.is_surely_empty())
}

/// A mirror on another machine loses all that its source lacks.
pub(super) fn mirror(words: &[TextBuf]) -> Option<Synonym> {
    let line = matches!(program(words), "rsync" | "rclone").then(|| Line::parse(words))?;
    let deletes = line.name == "rclone sync" || line.options.iter().any(|it| it.name.starts_with("--delete"));
    let destination = line.operands.last()?.text;
    (deletes && destination.before('/').contains(':') && !is_rehearsal(words))
        .then(|| Deed::Remote.of(text!("rm -r {destination}")))
}
