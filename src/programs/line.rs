//! The option parser that all programs share.

use std::borrow::Cow;
use std::ops::Range;

use super::entry::{Entry, OptionSpec, Purpose, Settings, entry};
use super::{Form, OptionUse, find};
use crate::text::{Hole, Piece, Text, TextBuf};

/// For programs and subcommands without an entry: nothing takes a value, and anything may be a path.
const UNKNOWN: Entry = entry("<mention>...", "");
/// Letters of one cluster. A longer word is no cluster, and would cost a look-up for each letter.
const CLUSTER: usize = 32;

/// An operand, or the value of an option.
#[derive(Debug, Clone, Copy)]
pub(super) struct Argument<'a> {
    pub text: &'a Text,
    /// The word that holds it.
    pub word: usize,
    pub purpose: Purpose,
}

/// An option as given. One with two values is given twice.
#[derive(Debug, Clone)]
pub(super) struct Given<'a> {
    /// See [`OptionSpec::name`]. An option that is not declared keeps its spelling.
    pub name: Cow<'static, str>,
    pub value: Option<Argument<'a>>,
    pub words: Range<usize>,
    /// Comes before the subcommand.
    pub global: bool,
    /// It is declared, not doubted, and spelled in full.
    pub is_vouched: bool,
}

/// A command line, divided by its program's entry.
pub(super) struct Line<'a> {
    pub words: &'a [TextBuf],
    /// The program's base name, then its subcommands: `git push`.
    pub name: Cow<'a, str>,
    pub subcommand: Vec<usize>,
    pub options: Vec<Given<'a>>,
    pub operands: Vec<Argument<'a>>,
    /// How many operands come before `--`, if there is one.
    pub separator: Option<usize>,
    /// Of the last subcommand, or else of the program.
    pub entry: Entry,
    pub settings: Settings,
    /// The entries of the program and the subcommands that lead to `entry`.
    pub parents: Vec<Entry>,
    /// The next word to parse.
    next: usize,
    options_ended: bool,
}

impl<'a> Line<'a> {
    pub fn parse(words: &'a [TextBuf]) -> Self {
        let (name, entry) = program(words.first().map_or("", |first| first.base_name().coded()));
        let mut line = Self {
            words,
            name,
            subcommand: Vec::new(),
            options: Vec::new(),
            operands: Vec::new(),
            separator: None,
            entry,
            settings: entry.settings(),
            parents: Vec::new(),
            next: 1,
            options_ended: false,
        };
        line.parse_words();
        line.assign_purposes();
        line
    }

    fn parse_words(&mut self) {
        let mut last_with_options = self.last_operand_with_options();
        while let Some(argument) = self.take_word(Purpose::Mention) {
            let Argument { text, word, .. } = argument;
            if self.options_ended || self.settings.raw {
                self.operands.push(argument);
            } else if text == "--" {
                self.options_ended = !self.settings.subcommands;
                self.separator = self.options_ended.then_some(self.operands.len());
            } else if text != "-" && text.starts_with('-') {
                self.option(text, word);
            } else if self.settings.bundled && word == 1 && text.size() <= CLUSTER {
                self.bundle(text.coded());
            } else if self.settings.plus && text.starts_with('+') {
                self.whole_word(text.coded(), word);
            } else if self.settings.subcommands {
                self.enter(argument);
                last_with_options = self.last_operand_with_options();
            } else {
                self.options_ended = last_with_options == Some(self.operands.len());
                self.operands.push(argument);
            }
        }
    }

    fn last_operand_with_options(&self) -> Option<usize> {
        let command = || self.entry.slots().position(|slot| slot.purpose == Purpose::Command);
        self.settings.ordered.then_some(0).or_else(command)
    }

    fn take_word(&mut self, purpose: Purpose) -> Option<Argument<'a>> {
        let text = self.words.get(self.next)?;
        self.next += 1;
        Some(Argument { text, word: self.next - 1, purpose })
    }

    /// Goes on with the entry of a subcommand.
    fn enter(&mut self, subcommand: Argument<'a>) {
        let name = [&self.name, " ", subcommand.text.coded()].concat();
        let declared = find(&name);
        let entry = declared.or_else(|| find(&[&self.name, " *"].concat())).unwrap_or(UNKNOWN);
        self.parents.push(std::mem::replace(&mut self.entry, entry));
        self.settings = entry.settings();
        self.name = Cow::Owned(name);
        if self.subcommand.is_empty() {
            self.options.iter_mut().for_each(|option| option.global = true);
        }
        // `bun app.ts` runs a file.
        if declared.is_none() && subcommand.text.contains(['.', '/']) {
            self.options_ended = self.settings.ordered;
            self.operands.push(subcommand);
        } else {
            self.subcommand.push(subcommand.word);
        }
    }

    fn declared(&self, spelling: &str) -> Option<OptionSpec> {
        self.entry.option(spelling).or_else(|| {
            let inherited = self.parents.iter().rev().filter(|parent| parent.settings().inherited);
            inherited.into_iter().find_map(|parent| parent.option(spelling))
        })
    }

    fn option(&mut self, text: &'a Text, word: usize) {
        let (spelling, attached) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
        let spelling = spelling.coded();
        let is_long = spelling.starts_with("--");
        let spec = if self.settings.words {
            let other = if is_long { Cow::Borrowed(&spelling[1..]) } else { format!("-{spelling}").into() };
            self.declared(spelling).or_else(|| self.declared(&other))
        } else if is_long {
            // It may be the whole name of an option that is not declared.
            let abbreviated = || self.settings.gnu.then(|| self.entry.abbreviated(spelling)).flatten();
            self.declared(spelling).or_else(|| abbreviated().map(OptionSpec::doubted))
        } else {
            (spelling.len() > 2).then(|| self.declared(spelling)).flatten()
        };
        match spec {
            Some(spec) => self.give(spec, attached, word),
            None if is_long || self.settings.words => self.undeclared(spelling, attached, word),
            None => self.cluster(text, word),
        }
    }

    fn cluster(&mut self, text: &'a Text, word: usize) {
        if is_count(text) {
            return self.whole_word(text.coded(), word);
        }
        // What follows an undeclared letter may be its value, and not more options.
        let mut doubtful = false;
        for (start, letter) in text.coded().char_indices().skip(1).take(CLUSTER) {
            let spelling = format!("-{letter}");
            let rest = Some(Text::new(&text.coded()[start + letter.len_utf8()..])).filter(|rest| *rest != "");
            let spec = self.declared(&spelling);
            match spec.map(|spec| (spec, spec.purposes().next())) {
                Some((spec, None)) => self.give(spec, None, word),
                Some((mut spec, Some(purpose))) => {
                    spec.optional |= doubtful && purpose == Purpose::Text;
                    return self.give(spec, rest, word);
                }
                None => {
                    let is_value =
                        |rest: &&Text| !rest.consists_of(|c| c.is_ascii_alphanumeric() || c == '*');
                    let value = rest.filter(is_value).filter(|_| !doubtful);
                    self.undeclared(&spelling, value, word);
                    if value.is_some() {
                        return;
                    }
                    doubtful = true;
                }
            }
        }
        if text.coded().chars().nth(CLUSTER + 1).is_some() {
            self.options.last_mut().into_iter().for_each(|last| last.is_vouched = false);
        }
    }

    /// In `tar cfT a b`, each letter takes its value from the words that follow.
    fn bundle(&mut self, letters: &str) {
        letters.chars().for_each(|letter| self.whole_word(&format!("-{letter}"), 1));
    }

    fn whole_word(&mut self, spelling: &str, word: usize) {
        match self.declared(spelling) {
            Some(spec) => self.give(spec, None, word),
            None => self.undeclared(spelling, None, word),
        }
    }

    fn give(&mut self, spec: OptionSpec, mut attached: Option<&'a Text>, word: usize) {
        let name = Cow::Borrowed(spec.name());
        let (given, is_vouched) = (self.options.len(), !spec.is_doubted);
        for purpose in spec.purposes() {
            let value = match attached.take() {
                Some(text) => Some(Argument { text, word, purpose }),
                None if spec.optional => None,
                None => self.take_word(purpose),
            };
            let end = value.map_or(word, |value| value.word) + 1;
            self.options.push(Given {
                name: name.clone(),
                value,
                words: word..end,
                global: false,
                is_vouched,
            });
        }
        if self.options.len() == given {
            let value = attached.map(|text| Argument { text, word, purpose: Purpose::Text });
            let is_vouched = is_vouched && attached.is_none_or(|text| text.is_one_of(&["true", "false"]));
            for name in spec.name().split('+').map(Cow::Borrowed) {
                self.options.push(Given { name, value, words: word..word + 1, global: false, is_vouched });
            }
        }
        self.options_ended |= spec.ends_options;
    }

    /// It never takes the next word, which may be an operand.
    fn undeclared(&mut self, spelling: &str, attached: Option<&'a Text>, word: usize) {
        let value = attached.map(|text| Argument { text, word, purpose: Purpose::Mention });
        let name = Cow::Owned(spelling.to_owned());
        let is_vouched =
            value.is_none() && is_count(Text::new(spelling)) && self.entry.option("-#").is_some();
        self.options.push(Given { name, value, words: word..word + 1, global: false, is_vouched });
    }

    /// Operands that no slot takes stay mentions.
    fn assign_purposes(&mut self) {
        let is_given = |name: &str| self.options.iter().any(|option| option.name == name);
        let slots: Vec<_> =
            self.entry.slots().filter(|slot| !slot.unless.split_terminator(',').any(is_given)).collect();
        let mut operands = self.operands.iter_mut();
        for (index, slot) in slots.iter().enumerate() {
            let count = match slot.purpose {
                Purpose::Command => operands.len(),
                _ if slot.repeats => {
                    let later = slots[index + 1..].iter().filter(|slot| !slot.repeats).count();
                    operands.len().saturating_sub(later).max(1)
                }
                _ => 1,
            };
            operands.by_ref().take(count).for_each(|operand| operand.purpose = slot.purpose);
        }
    }

    /// The program, its subcommands and its operands, as indexes.
    pub fn positional(&self) -> Vec<usize> {
        let operands = self.operands.iter().map(|operand| operand.word);
        let mut words: Vec<_> =
            [0].into_iter().chain(self.subcommand.iter().copied()).chain(operands).collect();
        words.sort_unstable();
        words
    }

    /// The values of these options. One that the catalogue does not declare takes the next word here.
    pub fn values_of<'s>(&'s self, names: &'s str) -> impl Iterator<Item = &'s Text> {
        let given = self.options.iter().filter(|option| names.split('|').any(|name| option.name == name));
        given
            .filter_map(|it| it.value.map(|value| value.text).or_else(|| Some(self.words.get(it.words.end)?)))
    }

    /// The indexes of the positional words after the program, if they start as `phrase` does.
    pub fn after(&self, phrase: &str) -> Option<Vec<usize>> {
        let mut words = self.positional().into_iter().skip(1);
        let fits = |wanted: &str| words.next().is_some_and(|at| self.words[at] == wanted);
        phrase.split_whitespace().all(fits).then(|| words.collect())
    }

    pub fn into_form(self) -> Form {
        let options = self.options.into_iter().map(|Given { name, value, words, global, .. }| OptionUse {
            name,
            value: value.map(|value| value.text.to_owned()),
            words,
            global,
        });
        Form { subcommand: self.subcommand, options: options.collect() }
    }
}

/// Whether an option is a number, as in `head -5`.
fn is_count(option: &Text) -> bool {
    option
        .pieces()
        .skip(1)
        .all(|piece| matches!(piece, Piece::Known('0'..='9') | Piece::Unknown(Hole::NUMBER)))
}

/// The name under which a program is declared, and its entry.
fn program(name: &str) -> (Cow<'_, str>, Entry) {
    let name = match name {
        _ if name.contains(' ') => return (name.into(), UNKNOWN),
        "podman" | "nerdctl" => "docker",
        "docker-compose" | "podman-compose" => "docker compose",
        "oc" => "kubectl",
        _ => name,
    };
    let declared = |name| find(name).map(|entry| (Cow::Borrowed(name), entry));
    // `python3.12`
    let unversioned =
        || declared(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == '-'));
    // `gcat`, as macOS names the GNU tools.
    let unprefixed = || declared(name.strip_prefix('g')?).filter(|(_, entry)| entry.settings().gnu);
    // `CAT`, on a disk that ignores case.
    let lowered = || {
        let name = name.contains(|c: char| c.is_ascii_uppercase()).then(|| name.to_ascii_lowercase())?;
        find(&name).map(|entry| (name.into(), entry))
    };
    declared(name).or_else(unversioned).or_else(unprefixed).or_else(lowered).unwrap_or((name.into(), UNKNOWN))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use crate::programs::testing::{Bench, check, compare, words};
    use crate::programs::{catalogue, form, walkers};

    /// Global options, subcommand, options and operands, divided by `/`.
    fn parts(command: &str) -> String {
        let words = words(command);
        let form = form(&words);
        let operands: Vec<_> =
            super::Line::parse(&words).operands.iter().map(|operand| operand.text.coded()).collect();
        let spelled = |indexes: &[usize]| {
            indexes.iter().map(|index| words[*index].coded()).collect::<Vec<_>>().join(" ")
        };
        let options = |global: bool| {
            let options = form.options.iter().filter(|option| option.global == global);
            let named = options.map(|it| {
                it.value.iter().fold(it.name.to_string(), |name, value| name + "=" + value.coded())
            });
            named.collect::<Vec<_>>().join(" ")
        };
        [options(true), spelled(&form.subcommand), options(false), operands.join(" ")].join("/")
    }

    #[test]
    fn every_spelling_of_an_option_has_one_name() {
        compare(
            &[
                ("git -C d push -fu origin", "-C=d/push/--force --set-upstream/origin"),
                ("git push origin --force-w", "/push/--force-with-lease/origin"),
                ("git push --force *", "/push/--force/*"),
                ("git reset --har", "/reset/--hard/"),
                ("git branch -D x", "/branch/--delete --force/x"),
                ("gh pr merge 1 -d", "/pr merge/--delete-branch/1"),
                ("sort a -rk2 --out b -- -n", "//--reverse --key=2 --output=b/a -n"),
                ("sort --r", "//--r/"),
                ("head -5 a", "//-5/a"),
                ("go test --run=x -v", "/test/-run=x -v/"),
                ("sudo -u x rm -r", "//--user=x/rm -r"),
                ("tool run -ab --c=d e", "//-a -b --c=d/run e"),
            ],
            parts,
        );
    }

    #[test]
    fn an_undeclared_option_hides_no_operand() {
        check(&[
            ("cat --new a", "read a"),
            ("cat --new=b a", "mention b, read a"),
            ("head -Xn a", "read a"),
            ("cut --… a", "read a"),
            ("uniq --new x a b", "read x, edit a, mention b, a=written"),
        ]);
    }

    #[test]
    fn a_program_is_found_under_its_other_names() {
        check(&[
            ("/usr/bin/cat a", "read a"),
            ("gcat a", "read a"),
            ("CAT a", "read a"),
            ("perl5.36 a", "read a"),
        ]);
    }

    #[test]
    fn too_much_work_is_an_unknown_command() {
        check(&[(&format!("cat {}", "-n a ".repeat(5_000)), "shell […]")]);
    }

    const ODD_WORD: &str = r#"(-|--|-[a-zA-Z]|)[-aeqsw01é… \n/.=:@%$#,+*|<>()\[\]{}"'`\\]{0,8}"#;

    fn seeded() -> ProptestConfig {
        ProptestConfig {
            cases: 4_000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_words_have_a_meaning_within_them(
            name in prop::sample::select(catalogue::names().chain(walkers::names()).collect::<Vec<_>>()),
            arguments in prop::collection::vec(ODD_WORD, 0..6),
        ) {
            let command = format!("{name} {}", shell_words::join(&arguments));
            let count = words(&command).len();
            let meaning = Bench::new().with_input(&arguments.concat()).meaning(&command);
            prop_assert!(meaning.files.iter().all(|file| file.word < Some(count)));
            prop_assert!(form(&words(&command)).options.iter().all(|option| option.words.end <= count));
        }
    }
}
