//! Which parts of its lines sed prints.

use super::Script;
use crate::effects::flow::{Replacement, Search, Sieve};
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::programs::walkers::has_only;
use crate::text::{Expression, Flavor, Text, TextBuf};

/// Commands of a script that is followed.
const COMMANDS: usize = 16;

enum Address {
    Pattern(Search),
    /// Lines by their number, or a range.
    Some,
    All,
}

/// The sieves before each place at which a line is printed, if the script only substitutes, prints and deletes.
pub(in crate::programs) fn sieves(reading: &mut Reading) -> Option<Vec<Vec<Sieve>>> {
    let given = reading.values("--expression");
    let scripts = if given.is_empty() { reading.operands_for(Purpose::Text) } else { given };
    let text = TextBuf::join(scripts.iter().map(|script| script.text), "\n");
    let mut script = Script {
        rest: text
            .known()
            .filter(|_| has_only(reading, &["--quiet", "--expression", "--regexp-extended"]))?,
    };
    let flavor = if reading.has("--regexp-extended") { Flavor::Extended } else { Flavor::Basic };
    let (mut so_far, mut printed) = (Vec::new(), Vec::new());
    for _ in 0..COMMANDS {
        script.rest = script.rest.trim_start_matches([' ', ';', '\n']);
        if script.rest.is_empty() {
            printed.extend((!reading.has("--quiet")).then_some(so_far));
            return Some(printed);
        }
        let address = script.address(flavor)?;
        let search = if let Address::Pattern(search) = &address { Some(search.clone()) } else { None };
        let picked = search.iter().map(|search| Sieve::Search(search.clone().into()));
        match (script.next_char()?, address) {
            ('p', _) => printed.push(so_far.iter().cloned().chain(picked).collect()),
            ('q', _) => printed.extend((!reading.has("--quiet")).then(|| so_far.clone())),
            ('d', Address::Pattern(search)) => so_far.push(Sieve::lines(search.pattern, !search.inverts)),
            ('d' | '=', _) => {}
            ('s', Address::Pattern(_) | Address::All) => {
                let (replacement, prints) = script.replacement(search.clone(), flavor)?;
                let changed = Sieve::lines(replacement.pattern.clone(), false);
                let replace = Sieve::Replace(replacement.into());
                printed.extend(prints.then(|| {
                    so_far.iter().cloned().chain(picked).chain([changed, replace.clone()]).collect()
                }));
                so_far.push(replace);
            }
            _ => return None,
        }
    }
    None
}

impl Script<'_> {
    fn address(&mut self, flavor: Flavor) -> Option<Address> {
        let first = self.rest;
        let mut address = Address::All;
        loop {
            let is_first = self.rest.len() == first.len();
            if self.take_if('/') {
                let pattern = self.part('/', true).filter(|pattern| !pattern.is_empty())?;
                let pattern = Expression::new([Text::new(pattern)], flavor, self.take_if('I'));
                address = if is_first {
                    Address::Pattern(Search { pattern, ..Search::default() })
                } else {
                    Address::Some
                };
            } else if self.rest.starts_with(|c: char| c.is_ascii_digit() || "$,~+".contains(c)) {
                self.next_char();
                address = Address::Some;
            } else {
                break;
            }
        }
        self.rest = self.rest.trim_start();
        if let (true, Address::Pattern(search)) = (self.take_if('!'), &mut address) {
            search.inverts = true;
        }
        self.rest = self.rest.trim_start();
        Some(address)
    }

    /// What follows an `s`, and whether it prints the lines that it changes.
    fn replacement(&mut self, address: Option<Search>, flavor: Flavor) -> Option<(Replacement, bool)> {
        let delimiter = self.next_char()?;
        let (pattern, text) =
            (self.part(delimiter, true).filter(|it| !it.is_empty())?, self.part(delimiter, false)?);
        let flags = self.take_until(&[';', '\n']).trim_end();
        let (template, _) =
            super::output::replacement(text).filter(|_| flags.chars().all(|c| "gpiI".contains(c)))?;
        let pattern = Expression::new([Text::new(pattern)], flavor, flags.contains(['i', 'I']));
        Some((
            Replacement { address, pattern, template, is_global: flags.contains('g') },
            flags.contains('p'),
        ))
    }
}
