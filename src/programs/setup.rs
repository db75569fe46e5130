//! The set-up lines of common tools, as in `eval "$(fnm env)"`.

use super::line::Line;
use crate::text::{Text, TextBuf, text};

/// The first operands with which a program prints shell code that sets itself up, between commas. `*` is any.
fn phrases(program: &str) -> &'static str {
    match program {
        "dircolors"
        | "lesspipe"
        | "keychain"
        | "path_helper"
        | "dbus-launch"
        | "gpg-agent"
        | "register-python-argcomplete" => "*",
        "fnm" | "docker-machine" | "swiftenv" => "env",
        "opam" => "env, config env",
        "poetry" => "env activate",
        "pdm" => "venv activate",
        "op" => "signin",
        "nix" => "print-dev-env",
        "uv" => "generate-shell-completion",
        "pyenv" | "rbenv" | "nodenv" | "goenv" | "jenv" | "plenv" | "frum" | "anyenv" => {
            "init, virtualenv-init"
        }
        "starship" | "zoxide" | "atuin" | "oh-my-posh" => "init",
        "mise" | "rtx" => "activate, env, hook-env",
        "direnv" => "hook, export",
        "brew" | "devbox" => "shellenv",
        "conda" | "mamba" | "micromamba" => "shell, shell.bash, shell.zsh, shell.posix",
        "pixi" => "shell-hook",
        "vfox" | "proto" | "flox" => "activate",
        "minikube" => "docker-env, podman-env",
        "luarocks" => "path",
        "kubectl" | "helm" | "gh" | "npm" => "completion",
        _ => "",
    }
}

/// What such a call prints. Its code sets variables and defines the tool's own functions, which is what a
/// user's start-up files do unseen as well, so a comment stands for it.
pub(super) fn output(line: &Line) -> Option<TextBuf> {
    let is_set_up = match line.name.split(' ').next()? {
        // With a command, it prints what that does.
        "ssh-agent" => line.operands.is_empty(),
        "fzf" => line.options.iter().any(|option| option.name == "--bash" || option.name == "--zsh"),
        program => phrases(program).split_terminator(',').any(|it| it == "*" || line.after(it).is_some()),
    };
    is_set_up.then(|| text!("#{}\n", Text::LETTERS))
}
