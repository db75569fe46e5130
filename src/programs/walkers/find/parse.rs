//! find's command line, for GNU and BSD alike.

use std::cmp::Ordering;
use std::time::Duration;

use super::expression::{Action, Query, Term};
use crate::fs::Kind;
use crate::fs::walk::Links;
use crate::limits;
use crate::programs::Reading;
use crate::programs::entry::Purpose;
use crate::programs::line::Argument;
use crate::programs::walkers::pattern::{Expression, Flavor, Wildcard};
use crate::text::{Text, TextBuf};

/// Tests that are not worked out, and take one word.
const OTHER_TESTS: &str =
    "-amin -anewer -atime -Bmin -Bnewer -Btime -cmin -cnewer -context -ctime -flags -fstype -gid
    -group -ilname -inum -links -lname -mnewer -samefile -uid -used -user -xattrname -xtype";

pub(super) struct Parsed<'a> {
    pub starts: Vec<Argument<'a>>,
    /// The list of `-files0-from`.
    pub starts_from: Option<&'a Text>,
    pub search: Query,
    pub actions: Vec<Action>,
    pub files: Vec<(Argument<'a>, Purpose)>,
}

struct Parser<'a, 'w> {
    rest: &'w [Argument<'a>],
    parsed: Parsed<'a>,
    /// `None` for one that is not known here.
    flavor: Option<Flavor>,
    /// An action has taken the place of the implied `-print`.
    acts: bool,
}

pub(super) fn parse<'a>(words: &[Argument<'a>]) -> Parsed<'a> {
    let root = Term::Constant(None);
    let search =
        Query { root, links: Links::Never, depths: 0..=usize::MAX, bottom_up: false, is_loose: false };
    let parsed =
        Parsed { starts: Vec::new(), starts_from: None, search, actions: Vec::new(), files: Vec::new() };
    let mut parser = Parser { rest: words, parsed, flavor: Some(Flavor::Emacs), acts: false };
    parser.options_and_starts();
    let mut root = parser.list(0);
    // A stray `)`: the actions after it still count.
    while parser.take().is_some() {
        parser.parsed.search.is_loose = true;
        parser.list(0);
    }
    if !parser.acts {
        root = Term::All(vec![root, parser.action(Action::Print("%p\\n".into()), Some(true))]);
    }
    parser.parsed.search.root = root;
    parser.parsed
}

/// Whether every word is one that is known here, none that is unknown could be an action, and no link is followed.
pub(super) fn is_understood(reading: &Reading) -> bool {
    let words = reading.operands();
    let parsed = parse(&words);
    let is_pattern = |before: &Argument| {
        before.text.is_one_of(&["-name", "-iname", "-path", "-ipath", "-regex", "-newermt"])
    };
    // A pattern that is unknown as a whole may be no word at all, or several.
    let is_safe = |(at, word): (usize, &Argument)| {
        word.text.as_hole().is_none() && (!word.text.may_be_option() || at > 0 && is_pattern(&words[at - 1]))
    };
    !parsed.search.is_loose
        && parsed.search.links != Links::Always
        && parsed.starts_from.is_none()
        && words.iter().enumerate().all(is_safe)
}

impl<'a> Parser<'a, '_> {
    fn peek(&self) -> Option<&'a str> {
        self.rest.first().map(|word| word.text.coded())
    }

    fn take(&mut self) -> Option<Argument<'a>> {
        self.rest.split_off_first().copied()
    }

    fn take_if(&mut self, texts: &[&str]) -> bool {
        self.peek().is_some_and(|next| texts.contains(&next)) && self.take().is_some()
    }

    fn value(&mut self) -> &'a Text {
        self.take().map_or(Text::EMPTY, |word| word.text)
    }

    fn options_and_starts(&mut self) {
        while let Some(option) = self.peek().and_then(|word| word.strip_prefix('-')) {
            if !option.chars().all(|c| "HLPEXdsxfDO0123-".contains(c)) {
                break;
            }
            self.take();
            for letter in option.chars() {
                match letter {
                    'H' => self.parsed.search.links = Links::Root,
                    'L' => self.parsed.search.links = Links::Always,
                    'P' => self.parsed.search.links = Links::Never,
                    'E' => self.flavor = Some(Flavor::Extended),
                    'd' => self.parsed.search.bottom_up = true,
                    'D' => _ = self.take(),
                    _ => {}
                }
            }
        }
        while self.peek().is_some_and(|word| !word.starts_with('-') && !matches!(word, "(" | "!")) {
            let start = self.take();
            self.parsed.starts.extend(start);
        }
    }

    fn list(&mut self, depth: usize) -> Term {
        let mut parts = vec![self.alternatives(depth)];
        while self.take_if(&[","]) {
            parts.push(self.alternatives(depth));
        }
        joined(parts, Term::Each)
    }

    fn alternatives(&mut self, depth: usize) -> Term {
        let mut parts = vec![self.conditions(depth)];
        while self.take_if(&["-o", "-or"]) {
            parts.push(self.conditions(depth));
        }
        joined(parts, Term::Any)
    }

    fn conditions(&mut self, depth: usize) -> Term {
        let (mut parts, mut is_negated) = (Vec::new(), false);
        while let Some(word) = self.peek().filter(|word| !matches!(*word, ")" | "," | "-o" | "-or")) {
            self.take();
            let part = match word {
                "-a" | "-and" => continue,
                "!" | "-not" => {
                    is_negated = !is_negated;
                    continue;
                }
                "(" if depth < limits::NESTING => (self.list(depth + 1), self.take_if(&[")"])).0,
                _ => self.primary(word),
            };
            parts.push(if std::mem::take(&mut is_negated) { Term::Not(Box::new(part)) } else { part });
        }
        joined(parts, Term::All)
    }

    fn primary(&mut self, name: &str) -> Term {
        self.test(name).or_else(|| self.deed(name)).unwrap_or_else(|| {
            let is_setting = self.setting(name);
            self.parsed.search.is_loose |= !is_setting;
            Term::Constant(Some(true))
        })
    }

    fn test(&mut self, name: &str) -> Option<Term> {
        let ignores_case = name.starts_with("-i");
        let maybe = Term::Constant(None);
        Some(match name {
            "-name" | "-iname" => {
                let pattern = self.value();
                let ending =
                    if ignores_case { "" } else { pattern.after_last(['*', '?', ']', '\\']).known_end() };
                Term::Name(Wildcard::new(pattern).ignoring_case(ignores_case), ending.to_owned())
            }
            "-path" | "-ipath" | "-wholename" | "-iwholename" => {
                Term::Path(Wildcard::new(self.value()).ignoring_case(ignores_case))
            }
            "-regex" | "-iregex" => {
                let pattern = self.value();
                self.flavor
                    .map_or(maybe, |it| Term::Regex(Expression::new([pattern], it, ignores_case).whole()))
            }
            "-type" => {
                self.value().coded().split(',').map(kind).collect::<Option<_>>().map_or(maybe, Term::Kinds)
            }
            "-size" => size(self.value().coded()).unwrap_or(maybe),
            "-mtime" => age(self.value().coded(), 86_400, 1).unwrap_or(maybe),
            "-mmin" => age(self.value().coded(), 60, 0).unwrap_or(maybe),
            "-perm" => mode(self.value().coded()).unwrap_or(maybe),
            "-executable" => Term::All(vec![Term::AnyMode(0o111), maybe]),
            "-empty" => Term::Empty,
            "-true" | "-quit" => Term::Constant(Some(true)),
            "-false" => Term::Constant(Some(false)),
            "-prune" => Term::Prune,
            "-readable" | "-writable" | "-nouser" | "-nogroup" => maybe,
            _ if name.starts_with("-newer") || OTHER_TESTS.split_ascii_whitespace().any(|it| it == name) => {
                self.take();
                maybe
            }
            _ => return None,
        })
    }

    fn deed(&mut self, name: &str) -> Option<Term> {
        let action = match name {
            "-print" => Action::Print("%p\\n".into()),
            "-print0" => Action::Print("%p\\0".into()),
            "-printf" => Action::Print(self.value().to_owned()),
            "-ls" | "-help" | "--help" | "-version" | "--version" => Action::Print(TextBuf::default()),
            "-delete" => {
                self.parsed.search.bottom_up = true;
                return Some(self.action(Action::Delete, None));
            }
            "-exec" | "-execdir" | "-ok" | "-okdir" => return Some(self.command(name.ends_with("dir"))),
            "-fprint" | "-fprint0" | "-fls" | "-fprintf" => {
                let file = self.take();
                self.parsed.files.extend(file.map(|file| (file, Purpose::Write)));
                if name == "-fprintf" {
                    self.take();
                }
                self.acts = true;
                return Some(Term::Constant(Some(true)));
            }
            _ => return None,
        };
        Some(self.action(action, Some(true)))
    }

    fn command(&mut self, in_directory: bool) -> Term {
        let words = self.rest;
        let ends = |at: &usize| {
            words[*at].text == ";" || *at > 0 && words[*at].text == "+" && words[at - 1].text == "{}"
        };
        let length = (0..words.len()).find(ends).unwrap_or(words.len());
        self.rest = &words[length..];
        let takes_many = self.value() == "+";
        let Some(first) = words[..length].first() else { return Term::Constant(None) };
        let words = first.word..first.word + length;
        self.action(Action::Run { words, in_directory, takes_many }, takes_many.then_some(true))
    }

    fn action(&mut self, action: Action, value: Option<bool>) -> Term {
        self.acts = true;
        self.parsed.actions.push(action);
        Term::Action(self.parsed.actions.len() - 1, value)
    }

    /// Whether it is an option that holds for the whole search.
    fn setting(&mut self, name: &str) -> bool {
        let (least, most) = self.parsed.search.depths.clone().into_inner();
        match name {
            "-maxdepth" => self.parsed.search.depths = least..=self.value().parse().unwrap_or(usize::MAX),
            "-mindepth" => self.parsed.search.depths = self.value().parse().unwrap_or(0)..=most,
            "-depth" | "-d" => self.parsed.search.bottom_up = true,
            "-follow" => self.parsed.search.links = Links::Always,
            "-regextype" => {
                self.flavor = match self.value().trim_start_matches("posix-").coded() {
                    "extended" | "egrep" => Some(Flavor::Extended),
                    "basic" | "grep" | "sed" => Some(Flavor::Basic),
                    _ => None,
                }
            }
            "-files0-from" => {
                let list = self.take();
                self.parsed.starts_from = list.map(|list| list.text);
                self.parsed.files.extend(list.map(|list| (list, Purpose::Read)));
            }
            "-xdev" | "-mount" | "-noleaf" | "-warn" | "-nowarn" => {}
            _ => return name.ends_with("ignore_readdir_race"),
        }
        true
    }
}

fn joined(mut parts: Vec<Term>, join: fn(Vec<Term>) -> Term) -> Term {
    if parts.len() == 1 { parts.remove(0) } else { join(parts) }
}

fn kind(letter: &str) -> Option<Kind> {
    match letter {
        "f" => Some(Kind::File),
        "d" => Some(Kind::Directory),
        "l" => Some(Kind::Link),
        "b" | "c" | "p" | "s" => Some(Kind::Special),
        _ => None,
    }
}

/// `+5` is more than five and `-5` less.
fn compared(text: &str) -> Option<(Ordering, u64)> {
    let (order, number) = match text.split_at_checked(1)? {
        ("+", number) => (Ordering::Greater, number),
        ("-", number) => (Ordering::Less, number),
        _ => (Ordering::Equal, text),
    };
    Some((order, number.parse().ok()?))
}

fn size(text: &str) -> Option<Term> {
    let units = [('c', 1), ('k', 1 << 10), ('M', 1 << 20), ('G', 1 << 30)];
    let unit = units.into_iter().find_map(|(letter, unit)| Some((text.strip_suffix(letter)?, unit)));
    let (number, unit) = unit.unwrap_or((text, 512));
    compared(number).map(|(order, count)| Term::Size(order, count, unit))
}

/// `644`, `-u+x` or `/111`.
fn mode(text: &str) -> Option<Term> {
    let rest = text.strip_prefix(['-', '/', '+']).unwrap_or(text);
    let bits = u32::from_str_radix(rest, 8).ok().or_else(|| {
        let bits = |letters: &str, table: &[(char, u32)]| {
            letters.chars().try_fold(0, |all, c| Some(all | table.iter().find(|it| it.0 == c)?.1))
        };
        let (who, rights) = rest.split_once(['+', '='])?;
        let who = bits(who, &[('u', 0o700), ('g', 0o070), ('o', 0o007), ('a', 0o777)])?;
        Some(who & bits(rights, &[('r', 0o444), ('w', 0o222), ('x', 0o111)])?)
    });
    let bits = bits.filter(|bits| *bits != 0)?;
    Some(match text.chars().next()? {
        '-' => Term::Mode(bits, bits),
        '/' | '+' => Term::AnyMode(bits),
        _ => Term::Mode(0o7777, bits),
    })
}

/// `-mtime +1` drops the fraction of a day first, which makes its `slack` one.
fn age(text: &str, unit_seconds: u64, slack: u64) -> Option<Term> {
    let older = |units: u64| Term::Older(Duration::from_secs(units.saturating_mul(unit_seconds)));
    match compared(text)? {
        (Ordering::Greater, count) => Some(older(count.saturating_add(slack))),
        (Ordering::Less, count) => Some(Term::Not(Box::new(older(count)))),
        (Ordering::Equal, _) => None,
    }
}
