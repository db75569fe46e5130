//! Whether the catalogue accounts for all that a call does. Whatever it does not is opaque.

mod arguments;
pub(super) mod forges;
pub(super) mod project;
#[cfg(test)]
mod tests;
pub(super) mod usual;
mod variables;

use self::arguments::Strays;
pub(crate) use self::variables::{reading_variable, setting_variable};
use super::entry::Entry;
use super::line::Given;
use super::{Call, Meaning, Reading, find};
use crate::effects::EffectKind;
use crate::effects::opaque::{Contact, Opaque};
use crate::text::{Text, TextBuf};

/// Only an administrator puts programs here.
const SYSTEM_FOLDERS: [&str; 6] =
    ["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/opt/homebrew/bin"];
/// Names that stand for the same program as the entry that they lead to.
const OTHER_NAMES: [&str; 5] = ["gawk", "gsed", "gmake", "podman", "docker-compose"];

/// What a program does besides what its entry says of its arguments.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Conduct {
    /// Nothing.
    Plain,
    /// It reads the repository that it runs in.
    Git,
    /// It changes that repository's index, refs or tracked files.
    Stages,
    /// It also asks one of the repository's remotes.
    Fetches,
    /// It changes the repository, and runs its hooks.
    Commits,
    /// It asks the repository's forge a question.
    Queries,
    /// It runs the project's own code, or is steered by its settings.
    Project,
    /// It runs one of the project's tasks, which gets all that follows this word.
    Task { word: usize },
    /// It acts as the program that is spelled from this word on. `by_project`: the project supplies that.
    Like { word: usize, by_project: bool },
}

impl Conduct {
    /// The setting of this name, such as `+git`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "vouched" => Self::Plain,
            "git" => Self::Git,
            "stages" => Self::Stages,
            "fetches" => Self::Fetches,
            "commits" => Self::Commits,
            "queries" => Self::Queries,
            "project" => Self::Project,
            _ => return None,
        })
    }

    fn effects(self) -> Vec<EffectKind> {
        let repository = |changes| EffectKind::UsesRepository { changes };
        match self {
            Self::Plain | Self::Like { by_project: false, .. } => Vec::new(),
            Self::Git => vec![repository(false)],
            Self::Stages => vec![repository(true)],
            Self::Fetches => vec![repository(true), EffectKind::Network(Contact::Fetch)],
            Self::Commits => vec![repository(true), EffectKind::Opaque(Opaque::Hooks)],
            Self::Queries => vec![repository(false), EffectKind::Network(Contact::Query)],
            Self::Project | Self::Task { .. } | Self::Like { by_project: true, .. } => {
                vec![EffectKind::Opaque(Opaque::Project)]
            }
        }
    }
}

/// The outcome for one call. It is worked out before the entry's own code changes the line.
pub(super) struct Vouching {
    effects: Vec<EffectKind>,
    strays: Strays,
}

impl Vouching {
    pub fn of(reading: &Reading) -> Self {
        let mut vouching = Self { effects: Vec::new(), strays: Strays::default() };
        if let Err(opaque) = vouching.examine(reading) {
            let is_networked = entries(reading).any(|entry| entry.settings().network);
            vouching.effects.extend(is_networked.then_some(EffectKind::Network(Contact::Any)));
            vouching.effects.push(EffectKind::Opaque(opaque));
        }
        vouching
    }

    /// Adds its effects to the finished meaning of the call.
    pub fn conclude(self, meaning: &mut Meaning) {
        meaning.effects.extend(self.strays.unaccounted(&meaning.files).map(EffectKind::Opaque));
        meaning.effects.extend(self.effects);
    }

    fn examine(&mut self, reading: &Reading) -> Result<(), Opaque> {
        let program = reading.call.words.first().map_or(Text::EMPTY, |word| word);
        let folder = program.rsplit_once('/').map(|(folder, _)| folder);
        if let Some(folder) = folder.filter(|folder| !folder.is_one_of(&SYSTEM_FOLDERS)) {
            self.effects.push(EffectKind::Opaque(Opaque::Script(program.to_owned())));
            self.effects.push(EffectKind::Opaque(Opaque::Project));
            // A script of the project's own may have any name. An installed tool goes by its entry.
            let is_tool = folder.base_name().is_one_of(&["bin", ".bin"]) || program.ends_with('w');
            if !is_tool || !is_declared(reading) {
                return self.examine_script(reading, program);
            }
        }
        let conduct = conduct(reading)?;
        self.effects.extend(conduct.effects());
        match conduct {
            Conduct::Like { word, .. } => {
                let words = reading.call.words.get(word..).unwrap_or_default();
                self.examine(&Reading::new(&Call { words, ..*reading.call }))
            }
            Conduct::Task { word } => {
                reading.call.words[word + 1..].iter().try_for_each(|word| self.strays.add(reading, word))?;
                arguments::examine(reading, Conduct::Project, &mut self.strays)
            }
            _ => arguments::examine(reading, conduct, &mut self.strays),
        }
    }

    fn examine_script(&mut self, reading: &Reading, path: &Text) -> Result<(), Opaque> {
        if project::leads_outward(path.base_name())
            || reading.call.words.get(1).is_some_and(|it| project::is_outward_verb(it))
        {
            return Err(Opaque::Usage(path.base_name().display().into()));
        }
        reading.call.words[1..].iter().try_for_each(|word| self.strays.add(reading, word))
    }
}

/// A program that the catalogue does not know with its next word, if that looks like a subcommand which says
/// what any call of it does. The options of a known program may make any subcommand dangerous.
fn family(words: &[TextBuf]) -> Option<String> {
    let [program, verb, ..] = words else { return None };
    let is_word = |word: &Text| {
        word.starts_with(|c: char| c.is_ascii_lowercase())
            && word.consists_of(|c| c.is_ascii_lowercase() || c == '-')
    };
    let is_open = verb.is_one_of(&["api", "do", "eval", "exec", "run", "sh", "shell", "x"])
        || find(verb.coded()).is_some_and(|it| it.settings().subcommands || it.settings().version);
    (is_word(program) && find(program.coded()).is_none() && is_word(verb) && !is_open)
        .then(|| format!("{program} {verb}"))
}

/// The entry of the program, then those of its subcommands.
fn entries<'a>(reading: &'a Reading) -> impl Iterator<Item = &'a Entry> {
    reading.line.parents.iter().chain([&reading.line.entry])
}

fn is_declared(reading: &Reading) -> bool {
    reading.line.name.split(' ').next().and_then(find).is_some()
}

/// Whether the program is the entry's own, and not one with a like name, as `god` is to `od`.
fn has_plain_name(reading: &Reading) -> bool {
    let declared = reading.line.name.split(' ').next().unwrap_or_default();
    let given = reading.call.words.first().map_or(Text::EMPTY, |word| word.base_name());
    let is_version = |rest: &Text| rest.consists_of(|c| c.is_ascii_digit() || c == '.' || c == '-');
    let has_versions = entries(reading).any(|entry| entry.settings().version);
    given == declared
        || given.is_one_of(&OTHER_NAMES)
        || has_versions && given.strip_prefix(declared).is_some_and(is_version)
}

fn conduct(reading: &Reading) -> Result<Conduct, Opaque> {
    let line = &reading.line;
    let name = || Text::new(&line.name).display().into();
    if !has_plain_name(reading) {
        return Err(Opaque::Program(reading.call.words[0].display().into()));
    }
    let sole = match reading.call.words {
        [_, _] => line.options.first().map(|option| &*option.name),
        _ => None,
    };
    if sole == Some("--version") && line.settings.version {
        return Ok(Conduct::Plain);
    }
    let is_vouched = entries(reading).all(|entry| entry.settings().conduct.is_some());
    let declared = line.settings.conduct.filter(|_| is_vouched).ok_or_else(|| {
        family(reading.call.words).map_or_else(|| Opaque::Program(name()), |it| Opaque::Family(it.into()))
    })?;
    if matches!(sole, Some("--version" | "--help")) {
        return Ok(if declared == Conduct::Project { declared } else { Conduct::Plain });
    }
    let conduct = line.entry.acting.map_or(Some(declared), |acting| acting(reading));
    let end = if let Some(Conduct::Like { word, .. } | Conduct::Task { word }) = conduct {
        word
    } else {
        usize::MAX
    };
    let is_doubted = |option: &&Given| {
        let asks_for_help = declared == Conduct::Project && option.name == "--help";
        option.words.start < end && !option.is_vouched && !asks_for_help
    };
    if let Some(option) = line.options.iter().find(is_doubted) {
        return Err(Opaque::Option(reading.call.words[option.words.start].before('=').display().into()));
    }
    let is_met = entries(reading).filter_map(|entry| entry.provided).all(|provided| provided(reading));
    conduct.filter(|_| is_met).ok_or_else(|| Opaque::Usage(name()))
}
