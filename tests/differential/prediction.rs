//! What the analysis says that a script may do, in the terms in which bash is observed.

use std::collections::BTreeSet;
use std::path::Path;

use shellscope::{Access, Analysis, Context, Decision, FileAccess, Invocation, Policy, Request};

use crate::rig::Event;

/// The events that are predicted in full. Paths are resolved in the tree as it is now.
pub fn events(analysis: &Analysis) -> BTreeSet<Event> {
    let calls = probes(analysis).filter_map(|probe| {
        let words = probe.words().skip(1).map(|word| word.map(str::to_owned)).collect::<Option<_>>()?;
        Some(Event::Call { directory: probe.directory()?.to_owned(), words })
    });
    calls.chain(analysis.files().iter().filter_map(redirection)).collect()
}

fn probes(analysis: &Analysis) -> impl Iterator<Item = &Invocation> {
    analysis.invocations().iter().filter(|invocation| invocation.words().next() == Some(Some("probe")))
}

/// The name that stands in for one from `mktemp` counts as unknown.
fn arguments(probe: &Invocation) -> impl Iterator<Item = Option<&str>> {
    probe.words().skip(1).map(|word| word.filter(|word| !is_random(word)))
}

fn is_random(word: &str) -> bool {
    word.contains("tmp.")
}

fn redirection(file: &FileAccess) -> Option<Event> {
    let path = Path::new(file.path()?);
    let (folder, name) = (path.parent()?, path.file_name()?.to_str()?);
    let real = folder.canonicalize().unwrap_or(folder.to_owned()).join(name).to_str()?.to_owned();
    match file.access() {
        Access::Read if name == "k" => Some(Event::Read(real)),
        Access::Edit if name.starts_with("out") => Some(Event::Write(real)),
        _ => None,
    }
}

/// Whether something that is not known in full could be this event.
pub fn leaves_open(analysis: &Analysis, event: &Event, blurs_globs: bool) -> bool {
    // The public API does not tell where a link led at the time, and `moving` may lead elsewhere by now.
    let is_open = |file: &FileAccess| file.path().is_none_or(|path| path.contains("/moving/"));
    let has_open = |access| analysis.files().iter().any(|file| file.access() == access && is_open(file));
    !analysis.unresolved().is_empty()
        || match event {
            Event::Call { directory, words } => probes(analysis).any(|probe| {
                probe.directory().is_none_or(|known| known == directory)
                    && fits(&arguments(probe).collect::<Vec<_>>(), words, blurs_globs)
            }),
            Event::Read(_) => has_open(Access::Read),
            Event::Write(_) => has_open(Access::Edit),
        }
}

/// Whether a rule against just this call would let the script pass. Unlike [`leaves_open`], this goes by the
/// shapes of unknown words. A call that no rule can spell counts as stopped.
pub fn slips_through(text: &str, context: &Context, event: &Event) -> bool {
    // In a script on disk, only what is definite counts.
    let is_from_disk = |words: &[String]| words.first().is_some_and(|it| it == "visit" || it == "enter");
    !matches!(event, Event::Call { words, .. } if is_from_disk(words))
        && under_rule_against(text, context, event) == Some(Decision::Allow)
}

/// Whether its words were predicted in another order or number, and such a rule would stop it all the same.
pub fn is_rearranged(analysis: &Analysis, text: &str, context: &Context, event: &Event) -> bool {
    let Event::Call { directory, words } = event else { return false };
    let has_its_words = |probe: &Invocation| {
        probe.directory().is_none_or(|known| known == directory)
            && words.iter().all(|word| arguments(probe).any(|it| it.is_none_or(|it| it == word)))
    };
    probes(analysis).any(has_its_words) && under_rule_against(text, context, event) != Some(Decision::Allow)
}

fn under_rule_against(text: &str, context: &Context, event: &Event) -> Option<Decision> {
    let Event::Call { words, .. } = event else { return None };
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/.:,_=+-".contains(c);
    // In a rule, `-1` is an option, which an unknown number is not taken for.
    let is_negative = |word: &str| word.starts_with('-') && word.contains(|c: char| c.is_ascii_digit());
    let is_spelled = |word: &String| {
        !word.is_empty() && word.chars().all(is_plain) && !is_random(word) && !is_negative(word)
    };
    if !words.iter().all(is_spelled) {
        return None;
    }
    let call = [&["probe".to_owned()], &words[..]].concat().join(" ");
    let rule = format!("default = 'allow'\n[[rule]]\naction = 'deny'\nbash = ['{call}']");
    Some(Policy::parse(&rule, "rule.toml").unwrap().check(Request::Command(text), context).decision())
}

/// `None` stands for any number of words. With `blurs_globs`, a word but the first may be missing, and
/// a pattern that matched nothing may stand in its place.
fn fits(predicted: &[Option<&str>], words: &[String], blurs_globs: bool) -> bool {
    let words: Vec<_> =
        words.iter().filter(|word| !(blurs_globs && word.contains(['*', '?', '[']))).collect();
    // Whether the predicted words so far can stand for the first `index` words.
    let mut reached: Vec<_> = (0..=words.len()).map(|index| index == 0).collect();
    for word in predicted {
        let step = |index: usize| match word {
            Some(_) if blurs_globs && index > 0 && reached[index] => true,
            Some(word) => index > 0 && reached[index - 1] && words[index - 1] == word,
            None => reached[..=index].contains(&true),
        };
        reached = (0..=words.len()).map(step).collect();
    }
    reached[words.len()]
}

/// What is not known in full, if anything.
pub fn gap(analysis: &Analysis) -> Option<String> {
    let is_open =
        |probe: &&Invocation| probe.directory().is_none() || probe.words().any(|word| word.is_none());
    let is_redirection = |file: &&FileAccess| matches!(file.access(), Access::Read | Access::Edit);
    let spot = analysis.unresolved().first().map(ToString::to_string);
    let probe = probes(analysis).find(is_open).map(|probe| format!("`{}`", probe.text()));
    let file = analysis.files().iter().filter(is_redirection).find(|file| file.path().is_none());
    spot.or(probe).or(file.map(|file| format!("the path at {:?}", file.span())))
}
