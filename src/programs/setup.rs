//! The set-up lines of common tools, as in `eval "$(fnm env)"`.

use super::line::Line;
use crate::text::{Text, TextBuf, text};

/// The first arguments with which a program prints shell code that sets itself up. `*` is any.
fn phrases(program: &str) -> &'static str {
    match program {
        "ssh-agent"
        | "dircolors"
        | "lesspipe"
        | "keychain"
        | "path_helper"
        | "dbus-launch"
        | "register-python-argcomplete" => "*",
        "fnm" | "opam" | "docker-machine" | "swiftenv" => "env",
        "pyenv" | "rbenv" | "nodenv" | "goenv" | "jenv" | "plenv" | "frum" | "anyenv" => {
            "init virtualenv-init"
        }
        "starship" | "zoxide" | "atuin" | "oh-my-posh" => "init",
        "mise" | "rtx" => "activate env hook-env",
        "direnv" => "hook export",
        "brew" | "devbox" => "shellenv",
        "conda" | "mamba" | "micromamba" => "shell shell.bash shell.zsh shell.posix",
        "pixi" => "shell-hook",
        "vfox" | "proto" | "flox" => "activate",
        "minikube" => "docker-env podman-env",
        "luarocks" => "path",
        "kubectl" | "helm" | "gh" | "npm" => "completion",
        _ => "",
    }
}

/// What such a call prints. Its code sets variables and defines the tool's own functions, which is what a
/// user's start-up files do unseen as well, so a comment stands for it.
pub(super) fn output(line: &Line) -> Option<TextBuf> {
    let phrases = phrases(line.name.split(' ').next()?);
    let first = line.subcommand.first().map(|at| &*line.words[*at]);
    let first = first.or(line.operands.first().map(|operand| operand.text));
    let is_set_up = match first {
        // `ssh-agent COMMAND` prints what that does.
        Some(_) if line.name == "ssh-agent" => false,
        _ => phrases
            .split_whitespace()
            .any(|phrase| phrase == "*" || first.is_some_and(|first| first == phrase)),
    };
    is_set_up.then(|| text!("#{}\n", Text::LETTERS))
}
