//! A pattern that one name of a listing is tested against leaves a narrower listing on each branch.

use super::Expander;
use crate::fs::walk::{Admit, WalkEntry};
use crate::shell::value::{Value, Variable};
use crate::syntax::{Expansion, Operator, Parameter, Part, Word};
use crate::text::{Hole, NamePart, TextBuf, Trim};

/// A variable that holds one name of a listing, as a test sees it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::shell) struct ListedName {
    name: String,
    text: TextBuf,
    hole: Hole,
    /// What is cut off first, as in `${file##*/}`.
    cut: Option<(TextBuf, Trim)>,
}

/// An item, the patterns, and whether it matches one.
pub(in crate::shell) type Narrowing = (ListedName, Vec<TextBuf>, bool);

impl ListedName {
    /// Whether it matches a pattern, if it is this entry.
    fn matches(&self, entry: &WalkEntry, patterns: &[TextBuf]) -> Option<bool> {
        let name = if self.hole.listing()?.1 == NamePart::Base { entry.name() } else { entry.spelled };
        let mut text = self.text.fill(|_| Some(name));
        if let Some((pattern, trim)) = &self.cut {
            [text] = text.trimmed(pattern, *trim).try_into().ok()?;
        }
        // The locale decides how characters beyond ASCII count, and `read` may drop blanks and backslashes.
        let counts = !name.coded().is_ascii() && patterns.iter().any(|pattern| pattern.contains(['?', '[']));
        (!counts && name.trim() == name && !name.contains('\\')).then_some(())?;
        patterns.iter().try_fold(false, |found, pattern| Some(found | text.fits(pattern, false)?))
    }
}

impl Expander<'_, '_> {
    /// The item that a word consists of.
    pub fn item(&mut self, word: &Word) -> Option<ListedName> {
        let [Part::Expansion { kind, .. }] = &*word.parts else { return None };
        let Expansion::Parameter(Parameter { name, index: None, indirect: false, operator, .. }) = &**kind
        else {
            return None;
        };
        self.state.variables.own(name)?;
        let text = Some(self.variable(name)).filter(|variable| variable.is_one_item)?.scalar()?;
        let (_, hole) = text.first_listing().filter(|_| text.holes().count() == 1 && !text.contains('\n'))?;
        let cut = match operator {
            Operator::Value => None,
            Operator::Trim { suffix, longest, pattern } => {
                Some((self.plain_pattern(pattern)?, Trim { suffix: *suffix, longest: *longest }))
            }
            _ => return None,
        };
        let is_followed = hole.listing()?.1 != NamePart::Directory && !self.state.options.nocasematch;
        is_followed.then(|| ListedName { name: name.clone(), text, hole, cut })
    }

    /// A known pattern whose expansion has no effects.
    fn plain_pattern(&mut self, word: &Word) -> Option<TextBuf> {
        let is_plain = |part: &Part| match part {
            Part::Expansion { kind, .. } => {
                matches!(
                    **kind,
                    Expansion::Parameter(Parameter { index: None, operator: Operator::Value, .. })
                )
            }
            _ => true,
        };
        word.parts.iter().all(is_plain).then(|| self.pattern(word)).filter(|pattern| pattern.is_known())
    }

    /// Chooses whether the item that a word consists of matches, and leaves its variable with the names for
    /// which that is so.
    pub fn narrow(&mut self, subject: &Word, patterns: &[Word]) -> Option<bool> {
        let item = self.item(subject)?;
        let patterns: Vec<_> = patterns.iter().map(|word| self.plain_pattern(word)).collect::<Option<_>>()?;
        let matches = patterns.iter().any(|it| it == "*") || self.shell.choices.either(&patterns)?;
        let key = (item.clone(), patterns, matches);
        // The same test gives the same listing, so that a loop comes to rest.
        let hole = self.shell.narrowed.get(&key).copied().or_else(|| self.narrowed(key.clone()))?;
        self.shell.narrowed.insert(key, hole);
        let (hole, old) = (hole.to_text(), self.variable(&item.name));
        let value = Value::Text(item.text.fill(|_| Some(&hole)));
        self.state.variables.insert(&item.name, Variable { value, ..Variable::clone(&old) });
        Some(matches)
    }

    fn narrowed(&self, (item, patterns, matches): Narrowing) -> Option<Hole> {
        self.shell
            .disk
            .narrowed(item.hole, move |entry| Admit::take(item.matches(entry, &patterns) != Some(!matches)))
    }
}
