//! Whether the hole of a listing stands for one name or for several. Either way each name is judged, but
//! several make another text once they are cut, joined or put beside something.

use std::collections::BTreeSet;

use super::Shell;
use super::record::Line;
use super::state::{Input, State};
use crate::limits;
use crate::programs::Printing;
use crate::text::{Text, TextBuf, text};

fn has_listing(text: &Text) -> bool {
    text.first_listing().is_some()
}

/// Chooses one of the forms that a program's output may take, and notes whether it may be several names.
pub(super) fn as_printed(
    shell: &mut Shell,
    line: &Line,
    state: &State,
    shape: TextBuf,
    printing: Printing,
) -> TextBuf {
    let words = &line.fields.words;
    let loose =
        line.fields.loose_from.and_then(|first| words.get(first..line.fields.unordered.as_ref()?.end));
    // Only a listing keeps its open number and order in a text.
    if words[0].is_one_of(&["echo", "printf"])
        && loose.is_some_and(|it| !it.iter().all(|word| has_listing(word)))
    {
        return shell.choices.pick(vec![shape, Text::ANY.line()]);
    }
    if !has_listing(&shape) {
        return shape;
    }
    let mut given = words.iter().map(|word| &**word).chain(state.input.as_ref().map(Input::rest));
    shell.is_list = printing != Printing::OneLine && (shell.is_list || !given.any(has_listing));
    if printing == Printing::OneLine && !shape.contains('\0') {
        return shell.choices.pick(shape.lines().map(Text::line).collect());
    }
    if printing != Printing::Joined && shape.ends_with(['\n', '\0']) {
        // What was printed before sticks to the first name alone.
        let is_mid_line =
            state.output.as_ref().is_some_and(|it| !it.is_surely_empty() && !it.ends_with(['\n', '\0']));
        return if is_mid_line && shell.is_list { shape.clone() + &shape } else { shape };
    }
    let mut forms = vec![shape.clone()];
    if let Some((_, hole)) = shape.first_listing().filter(|_| is_list(shell, &shape)) {
        forms.push(shape.replace(&*hole.to_text(), text!("{0} {0}", hole.to_text())));
    }
    if shell.is_list && printing == Printing::Joined {
        forms.extend(thinned(&shape));
    }
    shell.choices.pick(forms)
}

/// A line of words in which one listing at most has names, for an empty one leaves no space behind.
fn thinned(shape: &Text) -> impl Iterator<Item = TextBuf> {
    let listing = |word: &Text| word.first_listing().map(|(index, _)| index);
    let words = move || shape.trim_end_matches('\n').split(' ');
    let kept: BTreeSet<_> = words().map(listing).collect();
    kept.into_iter().take(limits::WAYS).map(move |kept| {
        let rest = words().filter(|word| listing(word).is_none_or(|it| Some(it) == kept));
        TextBuf::join(rest, " ") + if shape.ends_with('\n') { "\n" } else { "" }
    })
}

/// Whether a text that was just printed or expanded may be several names of a listing.
pub(super) fn is_list(shell: &Shell, text: &Text) -> bool {
    let has_lines = || text.trim_end_matches('\n').contains('\n');
    has_listing(text)
        && (shell.is_list || has_lines() || text.joins_names())
        && shell.disk.now().has_several_names(text)
}
