//! Where zsh expands a word in another way than bash: arrays count from one, and no value is split or globbed
//! unless that is asked for.

use super::parameter::Held;
use super::{Expander, Fragment, Quoting, Target, Tildes, braces, is_name, joined};
use crate::Dialect;
use crate::effects::Cause;
use crate::fs::Last;
use crate::shell::state::Jump;
use crate::shell::value::{Array, Attributes, Key, Value, Variable};
use crate::syntax::{Expansion, Modes, Operator, Parameter, Part};
use crate::text::{Outcomes, Text, TextBuf, Trim};

/// Each array that is another view of a list with colons.
const TIES: [(&str, &str); 2] = [("path", "PATH"), ("cdpath", "CDPATH")];

/// Assigning to one of these changes the shell in a way that is not followed.
const UNFOLLOWED: [&str; 12] = [
    "argv",
    "dirstack",
    "fpath",
    "FPATH",
    "module_path",
    "NULLCMD",
    "READNULLCMD",
    "ARGV0",
    "STTY",
    "chpwd_functions",
    "zshexit_functions",
    "zsh_directory_name_functions",
];
/// The same for tables, to which no plain text can be assigned.
const UNFOLLOWED_TABLES: [&str; 8] =
    ["options", "functions", "commands", "aliases", "galiases", "saliases", "nameddirs", "mapfile"];

impl Expander<'_, '_> {
    /// What a target holds, where that is not what bash would find.
    pub(super) fn held_in_zsh(&mut self, target: &Target) -> Option<Held> {
        let name = target.name.known()?;
        let is_own = self.state.variables.own(name).is_some();
        let whole = |name: &str| Target { name: name.into(), index: None, is_raw: false };
        let Some(index) = &target.index else {
            let tie = TIES.iter().find(|(array, _)| *array == name && !is_own);
            return match (name, tie) {
                ("argv", _) => Some(self.held(&whole("*"))),
                ("status", _) if !is_own => Some(self.held(&whole("?"))),
                ("pipestatus", _) => Some(self.held(&whole("PIPESTATUS"))),
                ("DIRSTACK", _) if !is_own => Some(Held::Unset),
                ("dirstack", _) => Some(Held::Many { array: Array::clone(&self.state.stack), joined: true }),
                (_, Some((_, list))) => {
                    let list = self.held(&whole(list));
                    Some(Held::Many { array: divided(list, ":", true), joined: true })
                }
                _ => None,
            };
        };
        let is_all = index.is_one_of(&["@", "*"]);
        if !is_all && self.state.variable(name, self.shell.context).attributes.associative {
            return None;
        }
        Some(match self.held(&whole(name)) {
            Held::Many { array, .. } if is_all => Held::Many { array, joined: index == "*" },
            held if is_all => held,
            held => self.indexed(held, index),
        })
    }

    /// One element or character, or those from one to another.
    fn indexed(&mut self, held: Held, index: &Text) -> Held {
        let (first, last) = match index.split_once(',') {
            Some((first, last)) => (self.required_number(first), Some(self.required_number(last))),
            None => (self.required_number(index), None),
        };
        let Held::Many { array, joined } = held else {
            self.carried = self.carried.scrambled();
            return self.edit(held, |text, _| characters(text, first, last.unwrap_or(first)));
        };
        let size = array.elements.size() as i64;
        let place =
            |number: Option<i64>| number.map(|it| if it < 0 { size.saturating_add(it) } else { it - 1 });
        match (place(first), last.map(place)) {
            (first, None) => self.one_of(&array, first.map(Key::Index).as_ref()),
            (Some(first @ 0..), Some(Some(last))) if !array.loose => {
                let taken = array.values().into_iter().zip(0..).filter(|(_, at)| (first..=last).contains(at));
                Held::Many { array: Array::new(taken.map(|(text, _)| text), false), joined }
            }
            _ => Held::Many { array: Array { loose: true, ..array }, joined },
        }
    }

    /// Bash's own operators are errors. Returns whether this is one.
    pub(super) fn refuses(&mut self, Parameter { indirect, operator, .. }: &Parameter) -> bool {
        let is_refused = *indirect
            || matches!(
                operator,
                Operator::Keys | Operator::Names | Operator::Case { .. } | Operator::Transform(_)
            );
        if is_refused {
            self.state.abort(Jump::Discard);
        }
        is_refused
    }

    /// Between quotes, an array is joined before most operators see it.
    pub(super) fn before_operator(&self, held: Held, parameter: &Parameter, quoted: bool) -> Held {
        let counts = matches!(parameter.operator, Operator::Length | Operator::Slice { .. });
        match held {
            Held::Many { array, .. } if parameter.modes.keeps_elements => Held::Many { array, joined: false },
            Held::Many { joined: true, .. } if quoted && !counts => self.in_one(held, &parameter.modes),
            held => held,
        }
    }

    fn in_one(&self, held: Held, modes: &Modes) -> Held {
        let joiner = modes.joiner.as_deref().map_or_else(|| self.first_separator(), TextBuf::from);
        match held {
            Held::Many { array, .. } if array.is_ordered() => {
                Held::one(TextBuf::join(array.values(), joiner))
            }
            Held::Many { .. } => Held::one(Text::ANY),
            held => held,
        }
    }

    pub(super) fn splits(&self, modes: &Modes, quoted: bool) -> bool {
        modes.splits || self.state.options.shwordsplit && !quoted
    }

    pub(super) fn emit_in_zsh(&mut self, held: Held, modes: &Modes, quoted: bool, to: &mut Vec<Fragment>) {
        let is_rejoined = modes.joiner.is_some() || modes.separator.is_some();
        let mut held = if is_rejoined { self.in_one(held, modes) } else { held };
        if let Some(separator) = &modes.separator {
            self.carried = self.carried.scrambled();
            held = Held::Many { array: divided(held, separator, modes.keeps_elements), joined: false };
        }
        let (texts, is_ordered) = match held {
            Held::Many { joined: true, .. } if quoted => {
                return self.emit_in_zsh(self.in_one(held, modes), modes, quoted, to);
            }
            Held::Many { array, .. } => (array.values(), array.is_ordered()),
            Held::One { text, .. } => (vec![text], true),
            Held::Unset => (vec![TextBuf::default()], true),
        };
        to.extend((!is_ordered).then(|| Fragment::new("", Quoting::Loose)));
        for (index, text) in texts.into_iter().enumerate() {
            to.extend((index > 0).then(|| Fragment::new(self.first_separator(), Quoting::Break)));
            if modes.globs && !quoted {
                // Its glob qualifiers may run code.
                self.shell.note_evaluation(&text, self.state);
                if self.splits(modes, quoted) {
                    self.shell.unresolved(Cause::Syntax);
                }
                self.with_tildes(text.coded(), (to.is_empty() || index > 0, true), Tildes::Start, to);
            } else if self.splits(modes, quoted) {
                to.push(Fragment::new(text, Quoting::Split));
            } else {
                to.push(Fragment::new(text, if quoted { Quoting::Quoted } else { Quoting::Unsplit }));
            }
        }
    }

    /// What one modifier, such as the `t` of `$file:t`, makes of a text.
    pub(super) fn modified(&self, text: &Text, letter: char) -> Outcomes {
        let cut = |pattern, suffix, longest| text.trimmed(Text::new(pattern), Trim { suffix, longest });
        let name = text.trim_end_matches('/');
        let extension = text.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
        let here = &*self.state.directory;
        match (letter, text.is_known()) {
            ('h', true) => vec![match name.rsplit_once('/').map(|(start, _)| start.trim_end_matches('/')) {
                Some(start) if !start.is_surely_empty() => start.into(),
                _ => if text.starts_with('/') { "/" } else { "." }.into(),
            }],
            ('h', false) => [cut("/*", true, false), vec![".".into(), "/".into()]].concat(),
            ('t', _) => name.trimmed(Text::new("*/"), Trim { suffix: false, longest: true }),
            ('r', true) => vec![extension.map_or(text, |(start, _)| start).into()],
            ('r', false) => [cut(".*", true, false), vec![text.into()]].concat(),
            ('e', true) => vec![extension.map_or(Text::EMPTY, |(_, extension)| extension).into()],
            ('e', false) => text.parts(),
            ('u' | 'l', _) => text.in_case(letter == 'u', true, Text::EMPTY),
            ('a' | 'A' | 'P', true) if !text.is_surely_empty() => {
                let spelled = [here.logical.join(text), here.real.join(text)];
                let view = self.shell.disk.now();
                let reals = view.resolve(
                    &here.real,
                    if letter == 'P' { text } else { spelled[1].text() },
                    Last::Follow,
                );
                let paths = if letter == 'a' || reals.is_empty() { &spelled[..] } else { &reals };
                paths.iter().map(|path| path.text().into()).collect()
            }
            _ => vec![Text::ANY.into()],
        }
    }

    /// `=name` is the path of a program, and an error if there is none.
    pub(super) fn expand_equals(&mut self, fragments: &mut [Fragment]) {
        let is_longer = fragments.len() > 1;
        let Some(first) = fragments.first_mut().filter(|first| first.quoting == Quoting::Bare) else {
            return;
        };
        let Some(name) = first.text.strip_prefix('=').filter(|it| is_longer || !it.is_surely_empty()) else {
            return;
        };
        if !name.starts_with('=') {
            let directory = if name.contains('/') { TextBuf::default() } else { Text::PATH.to_owned() + "/" };
            first.text = directory + name;
        }
        self.may_discard();
    }

    /// The words of `{1..$n}`, whose ends zsh expands first. `None` for any other word.
    pub(super) fn open_sequence(&mut self, parts: &[Part]) -> Option<Vec<Vec<Part>>> {
        let is_bound = |pair: &[Part]| match pair {
            [Part::Bare(text), Part::Expansion { .. } | Part::Quoted(_)] => {
                text.rsplit_once('{').is_some_and(|(_, open)| !open.contains(['}', ',']))
            }
            _ => false,
        };
        let has_dots = parts.iter().any(|part| matches!(part, Part::Bare(text) if text.contains("..")));
        if !has_dots || !parts.windows(2).any(is_bound) {
            return None;
        }
        let text = joined(self.fragments(parts, Tildes::Start));
        let bare = |text: &Text| vec![Part::Bare(text.coded().to_owned())];
        let is_plain = text.consists_of(|c| c.is_alphanumeric() || "{}./_-".contains(c));
        let words = is_plain.then(|| braces::expand(&bare(&text), Dialect::Zsh).ok().flatten()).flatten();
        let around = text.split_once('{').zip(text.rsplit_once('}'));
        let unknown =
            around.map_or(Text::ANY.into(), |((start, _), (_, end))| start.to_owned() + Text::NUMBER + end);
        Some(words.unwrap_or_else(|| vec![vec![Part::Quoted(unknown.into_coded())]]))
    }

    /// A variable that zsh's arithmetic makes stays an integer.
    pub(super) fn declare_integer(&mut self, name: &str) {
        let old = self.state.variable(name, self.shell.context);
        let is_new =
            old.value == Value::Unset || old.may_be_unset && self.state.variables.own(name).is_none();
        if self.state.is_zsh() && is_name(name) && is_new {
            let attributes = Attributes { integer: true, ..Attributes::default() };
            self.state.variables.insert(name, Variable { attributes, ..Variable::default() });
        }
    }

    /// Follows what an assignment does besides setting its variable.
    pub(super) fn assigned_in_zsh(&mut self, name: &str) {
        let value = self.state.variable(name, self.shell.context).value.clone();
        if UNFOLLOWED.contains(&name) || UNFOLLOWED_TABLES.contains(&name) && matches!(value, Value::Array(_))
        {
            self.shell.unresolved(Cause::Code);
        }
        match TIES.into_iter().find(|(array, list)| name == *array || name == *list) {
            Some((array, list)) if name == list => self.state.variables.settle(array, None),
            Some((_, list)) => {
                let text = TextBuf::join(value.into_array().values(), ":");
                self.shell.note_assignment(Text::new(list), &text, true, self.state);
                let attributes = self.state.variable(list, self.shell.context).attributes;
                let variable = Variable { attributes, ..Variable::text(text) };
                match self.state.variables.depth_of(name).filter(|_| self.state.locals.contains(name)) {
                    Some(depth) => self.state.make_local(list, depth, variable),
                    None => self.state.variables.insert(list, variable),
                }
            }
            None => {}
        }
    }
}

/// Whether a modifier of this part may take in the rest of its word.
pub(super) fn takes_rest(part: &Part) -> bool {
    let Part::Expansion { kind, .. } = part else { return false };
    matches!(&**kind, Expansion::Parameter(Parameter { operator: Operator::Modify(it), .. }) if it.ends_with('?'))
}

/// From one character to another, counted from one or from the end.
fn characters(text: &Text, first: Option<i64>, last: Option<i64>) -> Outcomes {
    match first.zip(last) {
        Some((0, 0)) => vec![TextBuf::default()],
        Some((first @ 1.., last @ 0..)) => text.substring(first - 1, Some((last - first + 1).max(0))),
        Some((first @ 1.., last)) => text.substring(first - 1, (last < -1).then_some(last + 1)),
        Some((first @ ..0, last)) if first == last => text.substring(first, Some(1)),
        _ => text.parts(),
    }
}

fn divided(held: Held, separator: &str, keeps_empty: bool) -> Array {
    let text = if let Held::One { text, .. } = held { text } else { TextBuf::default() };
    let mut parts: Vec<_> = text
        .split(separator)
        .filter(|part| keeps_empty || !part.is_surely_empty())
        .map(TextBuf::from)
        .collect();
    if text.holes().any(|hole| separator.chars().all(|c| hole.may_split_at(c))) {
        parts.push(text.any_part());
    }
    Array::new(parts, !text.is_known())
}
