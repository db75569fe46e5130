//! The text of a script, or of a file of tasks, as a program would find it.

use super::Reading;
use crate::fs::{AbsPath, Change, Last, Moment};
use crate::limits;
use crate::text::{Text, TextBuf};

/// Scripts below these belong to installed packages, which are programs like any other.
const INSTALLED: [&str; 5] = ["/node_modules/", "/site-packages/", "/.venv/", "/venv/", "/.yarn/"];

/// One text that a file may hold.
pub(super) struct ScriptText {
    pub text: TextBuf,
    /// It was there before the request, so only definite findings count.
    pub is_on_disk: bool,
}

impl Reading<'_> {
    /// What the command has put into a file, and what was there before. `-` is standard input.
    pub(super) fn script_texts(&self, path: &Text) -> Vec<ScriptText> {
        let is_input = path.is_one_of(&["-", "/dev/stdin", "/dev/fd/0"]);
        let file = if is_input { self.call.input_file } else { Some(path) };
        let supplied =
            Some(self.supplied_text(path)).filter(|text| !text.is_surely_empty() && text != Text::ANY);
        let on_disk = file.map(|file| self.texts_on_disk(file)).unwrap_or_default();
        let on_disk = on_disk.into_iter().map(|text| ScriptText { text, is_on_disk: true });
        on_disk.chain(supplied.map(|text| ScriptText { text, is_on_disk: false })).collect()
    }

    /// Whether the text that a file had before the request has surely given way to known text.
    fn is_rewritten(&self, file: &AbsPath) -> bool {
        let changes = self.call.view.changes_at(file);
        changes.iter().any(|(moment, change)| {
            matches!(change, Change::Written(text) if text.as_hole().is_none() && !text.is_surely_empty())
                && self.call.certain.contains(moment)
        })
    }

    /// Each file has a share of steps, so that a loop or a task that calls itself does not read it for ever.
    fn texts_on_disk(&self, path: &Text) -> Vec<TextBuf> {
        let view = self.call.view;
        let mut files =
            if path.is_known() { view.resolve(&self.directory(), path, Last::Follow) } else { Vec::new() };
        if view.moment != Moment::START {
            files = files
                .iter()
                .flat_map(|file| view.sources(file).into_iter().skip(self.is_rewritten(file).into()))
                .collect();
        }
        files.retain(|file| {
            !INSTALLED.iter().any(|place| file.contains(place)) && view.disk.draw(file.coded(), 0)
        });
        let texts = files.iter().filter_map(|file| {
            let text = view.read(file, |start| !start.contains('\0'))?;
            view.disk.draw(file.coded(), limits::SCRIPT_SHARE / 256 + text.len());
            Some(Text::new(text.trim_start_matches('\u{FEFF}')).replace("\r\n", "\n"))
        });
        texts.collect()
    }
}
