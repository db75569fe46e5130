//! What runs a file that is run by name.

use crate::text::Text;

/// The program that a script's first line names, without its directory or `env`.
pub(crate) fn interpreter(text: &str) -> Option<&str> {
    let words = text.strip_prefix("#!")?.lines().next()?.split_whitespace();
    words
        .map(|word| Text::new(word).base_name().coded())
        .find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))
}

/// Whether a shell would run a file that starts like this.
pub(crate) fn is_shell_script(start: &str) -> bool {
    !start.contains('\0')
        && interpreter(start)
            .is_none_or(|name| matches!(name, "sh" | "bash" | "dash" | "ash" | "ksh" | "zsh"))
}
