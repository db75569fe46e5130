//! Other ways to say what a call does. They add nothing to its effects: only deny and ask rules meet them.

mod databases;
mod downloads;
mod git;
mod names;
mod remote;
mod runners;
mod sql;
#[cfg(test)]
mod tests;

pub(crate) use self::databases::whole_input;
pub(crate) use self::remote::RemoteCommand;
use super::{Call, Reading};
use crate::effects::{Likeness, Synonym};
use crate::text::{Text, TextBuf};

/// Other names of one call, as they follow from each other.
const NAMES: usize = 12;

/// What the calls so far have done, as far as it bears on what a later one means.
#[derive(Debug, Default)]
pub(crate) struct Earlier {
    /// The last call that fetched something from the network, and the number of calls since.
    fetch: Option<(Vec<TextBuf>, usize)>,
    /// The branch that the request itself has switched to.
    branch: Option<TextBuf>,
}

impl Earlier {
    /// As a command on another system sees it.
    pub fn elsewhere(&self) -> Self {
        Self { fetch: self.fetch.clone(), branch: None }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Synonyms {
    pub list: Vec<Synonym>,
    /// The shell works out what this runs.
    pub remote: Option<RemoteCommand>,
}

pub(crate) fn synonyms(call: &Call, earlier: &mut Earlier) -> Synonyms {
    let mut found = Synonyms { list: other_names(call.words), remote: None };
    let names = found.list.iter().map(|synonym| &*synonym.words);
    let mut more = Vec::new();
    earlier.fetch.iter_mut().for_each(|(_, since)| *since += 1);
    // Under any of its names, a call may be one that these know.
    for words in [call.words].into_iter().chain(names) {
        let call = Call { words, ..*call };
        git::add(&call, earlier, &mut more);
        databases::add(&call, &mut more);
        downloads::add(&call, earlier, &mut more);
        more.extend(remote::mirror(words));
        found.remote = found.remote.or_else(|| remote::command(words));
    }
    found.list.append(&mut more);
    found
}

fn other_names(words: &[TextBuf]) -> Vec<Synonym> {
    let mut all: Vec<_> = renamed(words).collect();
    let mut next = 0;
    while let Some(from) = all.get(next).filter(|_| all.len() < NAMES).cloned() {
        for mut synonym in renamed(&from.words) {
            if synonym.likeness == Likeness::Same && from.likeness != Likeness::Same {
                let is_other_program = program(&synonym.words) != program(&from.words);
                synonym.likeness = if is_other_program { Likeness::Kin(1) } else { from.likeness };
            }
            if synonym.words != words && all.iter().all(|old| old.words != synonym.words) {
                all.push(synonym);
            }
        }
        next += 1;
    }
    all
}

fn renamed(words: &[TextBuf]) -> impl Iterator<Item = Synonym> + use<> {
    let same = |words| Synonym::new(words, Likeness::Same);
    let bare = names::without_version(words).into_iter().chain(runners::behind(words));
    bare.map(same).chain(names::rewritten(words))
}

/// A rule's wildcard with the usual names, and without a runner in front, if that is another. So a rule on
/// `npx prisma *` is one on `prisma *` too, and a rule on `pip3 *` one on `pip *`.
pub(crate) fn usual_pattern(pattern: &str) -> Option<String> {
    let first = Text::new(pattern).before(' ').coded();
    if !names::has_rewrites(first) && !runners::is_runner(first) {
        return None;
    }
    let step = |words: &Vec<TextBuf>| {
        let same = names::rewritten(words).into_iter().find(|synonym| synonym.likeness == Likeness::Same);
        same.map(|synonym| synonym.words).or_else(|| {
            let mut inner = runners::behind(words).filter(|inner| names_a_program(&inner[0]))?;
            // A script of this name is meant in any directory, unless that is also an installed program's.
            if let Some(script) =
                inner[0].strip_prefix("./").filter(|name| super::find(name.coded()).is_none())
            {
                inner[0] = script.to_owned();
            }
            Some(names::without_version(&inner).unwrap_or(inner))
        })
    };
    let words = pattern.split(' ').map(TextBuf::from).collect();
    let usual = std::iter::successors(Some(words), step).take(NAMES).skip(1).last()?;
    Some(TextBuf::join(usual, " ").into_coded())
}

/// `prisma` and `prisma*` do, but `*` and `p*` would stand for programs that the rule never meant.
fn names_a_program(word: &Text) -> bool {
    let literal = word.base_name().before(['*', '?']);
    literal.size() > 2 || literal == word.base_name()
}

fn program(words: &[TextBuf]) -> &str {
    words.first().map_or("", |first| first.base_name().coded())
}

/// A reading in the directory that the program's options send it to.
fn reading<'a>(call: &'a Call<'a>) -> Reading<'a> {
    let mut reading = Reading::new(call);
    reading.enter_given();
    reading
}
