//! The notation in which programs are declared; `docs/programs.md` describes it.
//!
//! An entry is two strings, read only when its program is called, and a table is one `match`. So the
//! size of the table adds nothing to the start of the process, not even relocations.

use super::Reading;
use super::vouch::Conduct;

/// Declares a table: `find`, and for tests `NAMES`.
macro_rules! table {
    ($($($name:literal)|+ => $entry:expr,)*) => {
        pub(in crate::programs) fn find(name: &str) -> Option<$crate::programs::Entry> {
            match name {
                $($($name)|+ => Some($entry),)*
                _ => None,
            }
        }

        #[cfg(test)]
        pub(in crate::programs) const NAMES: &[&str] = &[$($($name,)+)*];
    };
}
pub(super) use table;

/// Joins the tables of some modules: `find`, and for tests `names`.
macro_rules! tables {
    ($($($module:ident)::+),*) => {
        pub(super) fn find(name: &str) -> Option<$crate::programs::Entry> {
            None$(.or_else(|| $($module)::+::find(name)))*
        }

        #[cfg(test)]
        pub(super) fn names() -> impl Iterator<Item = &'static str> {
            [$($($module)::+::NAMES),*].into_iter().flatten().copied()
        }
    };
}
pub(super) use tables;

/// How one program, or one subcommand, reads its command line.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    usage: &'static str,
    options: [&'static str; 2],
    pub refine: Option<fn(&mut Reading)>,
    pub provided: Option<fn(&Reading) -> bool>,
    pub acting: Option<fn(&Reading) -> Option<Conduct>>,
}

/// `usage` holds settings and operands, as in `+gnu <text>/--regexp <read>...`.
/// `options` holds options, as in `-v|--verbose -o|--output=write --color=?`.
pub(super) const fn entry(usage: &'static str, options: &'static str) -> Entry {
    Entry { usage, options: [options, ""], refine: None, provided: None, acting: None }
}

impl Entry {
    /// Adds options that it shares with other entries. Its own come first.
    pub const fn and(mut self, options: &'static str) -> Self {
        self.options[1] = options;
        self
    }

    /// Adds code for what the notation cannot say. It runs before the purposes take effect, so it may
    /// change them.
    pub const fn then(mut self, refine: fn(&mut Reading)) -> Self {
        self.refine = Some(refine);
        self
    }

    /// Vouches only for the calls that meet a condition, those of its subcommands too.
    pub const fn provided(mut self, condition: fn(&Reading) -> bool) -> Self {
        self.provided = Some(condition);
        self
    }

    /// Lets code say how a call acts, in place of the setting. `None` does not vouch for it.
    pub const fn acting(mut self, conduct: fn(&Reading) -> Option<Conduct>) -> Self {
        self.acting = Some(conduct);
        self
    }

    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        for name in self.usage.split_ascii_whitespace().map_while(|item| item.strip_prefix('+')) {
            settings.switch_on(name);
        }
        settings
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        self.usage.split_ascii_whitespace().filter_map(|item| {
            let (purpose, rest) = item.strip_prefix('<')?.split_once('>')?;
            let (repeats, rest) = rest.strip_prefix("...").map_or((false, rest), |rest| (true, rest));
            Some(Slot { purpose: Purpose::named(purpose), repeats, unless: rest.trim_start_matches('/') })
        })
    }

    pub fn options(&self) -> impl Iterator<Item = OptionSpec> + use<> {
        self.options.into_iter().flat_map(str::split_ascii_whitespace).map(OptionSpec::new)
    }

    /// The option with exactly this spelling.
    pub fn option(&self, spelling: &str) -> Option<OptionSpec> {
        self.options.into_iter().find_map(|list| {
            let bytes = list.as_bytes();
            let (start, _) = list.match_indices(spelling).find(|(start, _)| {
                bytes[..*start].last().is_none_or(|before| b" \n|^".contains(before))
                    && bytes.get(start + spelling.len()).is_none_or(|after| b" \n|=".contains(after))
            })?;
            let item = list[..start].rfind([' ', '\n']).map_or(0, |space| space + 1);
            list[item..].split_ascii_whitespace().next().map(OptionSpec::new)
        })
    }

    /// The only option that has a spelling with this start.
    pub fn abbreviated(&self, start: &str) -> Option<OptionSpec> {
        let mut fitting = self.options().filter(|spec| spec.spellings().any(|name| name.starts_with(start)));
        let first = fitting.next()?;
        fitting.all(|other| other.name() == first.name()).then_some(first)
    }
}

/// The `+name` items at the start of a usage.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Settings {
    /// Long options may be abbreviated. Only for entries that list every option that is the start of
    /// another.
    pub gnu: bool,
    /// Options end at the first operand.
    pub ordered: bool,
    /// There are no clusters, and one dash is as good as two.
    pub words: bool,
    /// A first word without a dash is a cluster, as in `tar czf`.
    pub bundled: bool,
    /// Every word is an operand.
    pub raw: bool,
    /// The first operand names the entry `PROGRAM OPERAND`, or failing that `PROGRAM *`.
    pub subcommands: bool,
    /// Its subcommands take its options too.
    pub inherited: bool,
    /// It prints nothing of its own, unless told to be verbose.
    pub silent: bool,
    /// It is silent, and ends as its command does.
    pub transparent: bool,
    /// It prints its answer exactly if it succeeds.
    pub answers: bool,
    /// Each directory that it changes to is taken from the one before. Otherwise the last counts alone.
    pub stacks: bool,
    /// A word that starts with `+` is an option.
    pub plus: bool,
    /// The entry vouches for its program: with the options that it declares, this is all that it does besides.
    pub conduct: Option<Conduct>,
    /// `--version` alone only prints, and the name may end in a version.
    pub version: bool,
    /// A call that is not vouched for may reach the network.
    pub network: bool,
}

impl Settings {
    /// Whether there is such a setting.
    fn switch_on(&mut self, name: &str) -> bool {
        if let Some(conduct) = Conduct::named(name) {
            return self.conduct.replace(conduct).is_none();
        }
        *match name {
            "version" => &mut self.version,
            "network" => &mut self.network,
            "gnu" => &mut self.gnu,
            "ordered" => &mut self.ordered,
            "words" => &mut self.words,
            "bundled" => &mut self.bundled,
            "raw" => &mut self.raw,
            "subcommands" => &mut self.subcommands,
            "inherited" => &mut self.inherited,
            "silent" => &mut self.silent,
            "transparent" => &mut self.transparent,
            "answers" => &mut self.answers,
            "stacks" => &mut self.stacks,
            "plus" => &mut self.plus,
            _ => return false,
        } = true;
        true
    }
}

/// One declared operand.
#[derive(Debug, Clone, Copy)]
pub(super) struct Slot {
    pub purpose: Purpose,
    pub repeats: bool,
    /// Options that take its place, separated by commas.
    pub unless: &'static str,
}

/// One declared option.
#[derive(Debug, Clone, Copy)]
pub(super) struct OptionSpec {
    spellings: &'static str,
    /// The purposes of its values, separated by commas; `None` for a flag.
    values: Option<&'static str>,
    /// `=?`: it has a value only if one is attached.
    pub optional: bool,
    /// `!`: every word after its value is an operand.
    pub ends_options: bool,
    /// `^`: it does more than the entry says, so nothing vouches for it.
    pub is_doubted: bool,
}

impl OptionSpec {
    fn new(item: &'static str) -> Self {
        let (spellings, values) = item.split_once('=').map_or((item, None), |(a, b)| (a, Some(b)));
        Self {
            is_doubted: spellings.starts_with('^'),
            spellings: spellings.trim_start_matches('^'),
            values: values.map(|values| values.trim_matches(['?', '!'])),
            optional: values.is_some_and(|values| values.starts_with('?')),
            ends_options: item.ends_with('!'),
        }
    }

    pub fn doubted(self) -> Self {
        Self { is_doubted: true, ..self }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.spellings.split('|')
    }

    /// The first spelling with two dashes, or else the first. `--a+--b` names a short form of two options.
    pub fn name(&self) -> &'static str {
        let long = self.spellings().find(|spelling| spelling.starts_with("--"));
        long.or_else(|| self.spellings().next()).unwrap_or_default()
    }

    pub fn purposes(&self) -> impl Iterator<Item = Purpose> + use<> {
        self.values.into_iter().flat_map(|values| values.split(',')).map(Purpose::named)
    }
}

/// What an operand, or the value of an option, is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// No file.
    Text,
    Read,
    /// Read with all that is below it.
    Tree,
    /// Changed in a way that leaves its text alone, or does not matter to later commands.
    Edit,
    /// Filled with unknown text.
    Write,
    /// Read, then written.
    Update,
    /// Filled by a compiler or an archiver.
    Build,
    /// A directory that gets files of unknown names.
    Inside,
    Remove,
    List,
    Metadata,
    /// May be a path that is read or changed.
    Mention,
    /// May be a path that is read.
    Input,
    /// The directory to work in.
    Chdir,
    /// A command, which takes all the remaining words.
    Command,
    /// Text for `sh -c`.
    Shell,
    /// Code in another language.
    Code,
}

impl Purpose {
    fn parse(name: &str) -> Option<Self> {
        Some(match name {
            "" | "text" => Self::Text,
            "read" => Self::Read,
            "tree" => Self::Tree,
            "edit" => Self::Edit,
            "write" => Self::Write,
            "update" => Self::Update,
            "build" => Self::Build,
            "inside" => Self::Inside,
            "remove" => Self::Remove,
            "list" => Self::List,
            "metadata" => Self::Metadata,
            "mention" => Self::Mention,
            "input" => Self::Input,
            "chdir" => Self::Chdir,
            "command" => Self::Command,
            "shell" => Self::Shell,
            "code" => Self::Code,
            _ => return None,
        })
    }

    fn named(name: &str) -> Self {
        Self::parse(name).unwrap_or(Self::Mention)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::programs::{catalogue, find, walkers};

    fn faults(entry: &Entry) -> Vec<String> {
        let mut faults = Vec::new();
        let mut past_settings = false;
        for item in entry.usage.split_ascii_whitespace() {
            let is_sound = match item.strip_prefix('+') {
                Some(name) => !past_settings && Settings::default().switch_on(name),
                None => item.strip_prefix('<').and_then(|item| item.split_once('>')).is_some_and(
                    |(purpose, rest)| {
                        let rest = rest.strip_prefix("...").unwrap_or(rest);
                        Purpose::parse(purpose).is_some() && (rest.is_empty() || rest.starts_with('/'))
                    },
                ),
            };
            past_settings |= !item.starts_with('+');
            faults.extend((!is_sound).then(|| format!("bad item {item}")));
        }
        for name in entry.slots().flat_map(|slot| slot.unless.split_terminator(',')) {
            let is_declared = entry.options().any(|spec| spec.name() == name);
            faults.extend((!is_declared).then(|| format!("{name} is not the name of an option")));
        }
        let has_code = entry.provided.is_some() || entry.acting.is_some();
        let is_idle = has_code && entry.settings().conduct.is_none();
        faults.extend(is_idle.then(|| "a condition, but no setting that vouches".to_owned()));
        for list in entry.options {
            let mut seen = HashSet::new();
            for spec in list.split_ascii_whitespace().map(OptionSpec::new) {
                let bad =
                    spec.spellings().filter(|name| !name.starts_with(['-', '+']) || !seen.insert(*name));
                faults.extend(bad.map(|name| format!("bad or repeated spelling {name}")));
                let purposes = spec.values.into_iter().flat_map(|values| values.split(','));
                let bad = purposes.filter(|name| Purpose::parse(name).is_none());
                faults.extend(bad.map(|name| format!("bad purpose {name}")));
            }
        }
        faults
    }

    #[test]
    fn every_entry_is_well_formed_and_declared_once() {
        let mut seen = HashSet::new();
        let mut found = Vec::new();
        for name in catalogue::names().chain(walkers::names()) {
            found.extend(faults(&find(name).unwrap()).iter().map(|fault| format!("{name}: {fault}")));
            found.extend((!seen.insert(name)).then(|| format!("{name}: declared twice")));
            if let Some((parent, _)) = name.rsplit_once(' ') {
                let is_reached = find(parent).is_some_and(|parent| parent.settings().subcommands);
                found.extend((!is_reached).then(|| format!("{name}: {parent} has no subcommands")));
            }
        }
        assert_eq!(found, [""; 0]);
    }

    #[test]
    fn faults_of_notation_are_found() {
        assert_eq!(faults(&entry("+gnu <read>.../--file", "-f|--file=read -x=?")), [""; 0]);
        assert_eq!(faults(&entry("+gun <reed> <text>/-x", "-f|--file=raed -f")).len(), 5);
    }
}
