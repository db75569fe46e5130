//! The scripts of sed that are vouched for: those that every sed reads alike, and that name no file.

use super::Script;
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::text::{Hole, Text};

pub(super) fn only_edits_text(reading: &Reading) -> bool {
    let mut scripts = [reading.values("--expression"), reading.operands_for(Purpose::Text)].concat();
    let mut files = reading.operands_for(Purpose::Read);
    if reading.has("--in-place") {
        // On BSD the suffix is a word of its own, so the first file may be the script.
        if scripts.first().is_some_and(|first| first.text == "" || first.text.starts_with('.'))
            && !files.is_empty()
        {
            scripts[0] = files.remove(0);
        }
        if files.first().is_some_and(|file| file.text.contains(char::is_whitespace)) {
            return false;
        }
    }
    scripts.iter().all(|script| is_plain(script.text))
}

fn is_plain(script: &Text) -> bool {
    if !script.holes().all(|hole| hole == Hole::NUMBER) {
        return false;
    }
    // A part that does not end would go on in the next script, so a last command must be reached.
    let text = script.fill(|_| Some(Text::new("1"))) + "\nz";
    let mut script = Script { rest: text.coded() };
    while let Some(command) = script.next_command() {
        let line = script.rest.lines().next().unwrap_or_default();
        let is_understood = match command {
            'z' if script.rest.is_empty() => return true,
            ':' | 'b' | 't' => {
                let label = line.split(';').next().unwrap_or_default().trim();
                label.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            }
            's' | 'y' => line.starts_with(['/', '|', '#', ',', '@', '!', '%', '~', ':']),
            _ => "aic#dDgGhHlnNpPqQx".contains(command),
        };
        if !is_understood || script.operand(command).is_some() {
            return false;
        }
    }
    false
}
