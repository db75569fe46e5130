//! Code that is run as it comes from the network.
//!
//! No text is traced from one program to the next. It is enough that the request fetches something, and right
//! after runs code that it does not show.

use super::{Earlier, program};
use crate::effects::{Deed, Synonym};
use crate::programs::entry::Purpose;
use crate::programs::{Call, Reading};
use crate::text::{Text, TextBuf, text};

/// Calls after a fetch that may be handed what it got, as in `curl | tee | sudo sh`.
const REACH: usize = 3;

impl Earlier {
    /// The deed of a command that runs unknown code now.
    pub fn running_download(&self) -> Option<Synonym> {
        self.fetch.as_ref().filter(|(_, since)| *since <= REACH).map(|(fetch, _)| deed(fetch))
    }
}

fn deed(fetch: &[TextBuf]) -> Synonym {
    Deed::Download.of(text!("code from {}", program(fetch)))
}

pub(super) fn add(call: &Call, earlier: &mut Earlier, all: &mut Vec<Synonym>) {
    match program(call.words) {
        "curl" | "wget" | "http" | "https" | "xh" | "fetch" | "aria2c" => {
            earlier.fetch = Some((call.words.to_vec(), 0));
        }
        // The shell reports its own code.
        "python" | "node" | "perl" | "ruby" | "php" | "lua" | "Rscript" | "osascript" | "pwsh" | "deno"
            if earlier.fetch.is_some() =>
        {
            all.extend(interpreted(&Reading::new(call), earlier));
        }
        _ => {}
    }
}

fn interpreted(reading: &Reading, earlier: &Earlier) -> Option<Synonym> {
    let is_unknown = |code: &Text| code.trim().as_hole().is_some();
    let mut values = reading.line.options.iter().filter_map(|option| option.value);
    if let Some(code) = values.find(|value| value.purpose == Purpose::Code) {
        return earlier.running_download().filter(|_| is_unknown(code.text));
    }
    if reading.has_any(&["-m", "--print", "--version", "--check"]) {
        return None;
    }
    let script = reading.line.operands.first().map_or("-".as_ref(), |script| script.text);
    let is_supplied = is_unknown(&reading.supplied_text(script));
    if script == "-" || script.starts_with("/dev/") {
        return earlier.running_download().filter(|_| is_supplied || script.starts_with("/dev/fd/"));
    }
    let (fetch, _) = earlier.fetch.as_ref().filter(|_| is_supplied)?;
    let is_named = fetch.iter().any(|word| word.ends_with(script.base_name()));
    if is_named { Some(deed(fetch)) } else { earlier.running_download() }
}
