//! What runs a file that is run by name.

use crate::text::Text;

/// The program that a script's first line names, without its directory or `env`.
pub(crate) fn interpreter(text: &str) -> Option<&str> {
    interpreter_words(text).next().map(|word| Text::new(word).base_name().coded())
}

/// The words of a script's first line, from the name of its interpreter on.
pub(crate) fn interpreter_words(text: &str) -> impl Iterator<Item = &str> {
    let line = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
    let is_env =
        |word: &&str| Text::new(word).base_name() == "env" || word.starts_with('-') || word.contains('=');
    line.split_whitespace().skip_while(is_env)
}

/// Whether a shell would run a file that starts like this.
pub(crate) fn is_shell_script(start: &str) -> bool {
    !start.contains('\0')
        && interpreter(start)
            .is_none_or(|name| matches!(name, "sh" | "bash" | "dash" | "ash" | "ksh" | "zsh"))
}
