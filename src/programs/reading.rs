//! From a parsed command line to its meaning, and the tools of an entry's own code.

use std::ops::Range;

use super::catalogue::reliance;
use super::entry::{Purpose, Settings};
use super::line::{Argument, Line};
use super::vouch::Vouching;
use super::{Call, FileUse, Inner, Meaning, Reach, Role, Run, mention};
use crate::effects::Fate;
use crate::effects::opaque::Opaque;
use crate::effects::{Cause, EffectKind};
use crate::fs::walk::Descent;
use crate::fs::{AbsPath, Change, Kind, Last};
use crate::limits;
use crate::text::{Text, TextBuf};

/// A call that would take more steps than this counts as an unknown command.
const WORK: usize = 1 << 27;
/// Bytes of supplied text that cost as much as looking at one directory entry.
const BYTES_PER_ENTRY: usize = 256;
/// Options that make a silent program print.
const TALKATIVE: [&str; 3] = ["--verbose", "--help", "--version"];

/// One call, while its meaning is worked out.
pub(super) struct Reading<'a> {
    pub call: &'a Call<'a>,
    pub line: Line<'a>,
    pub meaning: Meaning,
}

impl<'a> Reading<'a> {
    pub fn new(call: &'a Call<'a>) -> Self {
        Self { call, line: Line::parse(call.words), meaning: Meaning::default() }
    }

    pub fn finish(mut self) -> Meaning {
        if self.work() > WORK {
            self.run_shell(Text::ANY);
            self.meaning.effects.push(EffectKind::Opaque(Opaque::Argument));
            return self.meaning;
        }
        self.enter_given();
        let vouching = Vouching::of(&self);
        let Settings { silent, transparent, .. } = self.line.settings;
        if (silent || transparent && self.command().is_some()) && !self.has_any(&TALKATIVE) {
            self.meaning.output = Some(TextBuf::default());
        }
        let entries = std::mem::take(&mut self.line.parents).into_iter().chain([self.line.entry]);
        entries.filter_map(|entry| entry.refine).for_each(|refine| refine(&mut self));
        if self.call.wants_output && self.meaning.output.is_none() {
            self.meaning.output = super::walkers::filtered(&self);
        }
        if let Some(output) = self.meaning.output.as_ref().filter(|_| self.call.wants_output) {
            self.meaning.reliance = reliance::reliance(&self, output);
            self.meaning.printing = reliance::printing(&self);
        }
        for argument in self.arguments() {
            self.apply(argument, argument.purpose);
        }
        if let Some(command) = self.command() {
            self.run_words(command);
        }
        super::flows::trace(&mut self);
        self.meaning.passes_status = transparent && self.meaning.inner.len() == 1;
        if let Some(directory) = &self.meaning.directory {
            for inner in &mut self.meaning.inner {
                inner.directory = Some(directory.join_path(inner.directory.as_deref().unwrap_or_default()));
            }
        }
        vouching.conclude(&mut self.meaning);
        self.meaning
    }

    /// For each word, an entry's code may go through all options and copy the longest text.
    fn work(&self) -> usize {
        let longest = self.call.words.iter().map(|word| word.size()).max().unwrap_or(0);
        (longest + 16 * self.line.options.len()).saturating_mul(self.call.words.len())
    }

    fn arguments(&self) -> Vec<Argument<'a>> {
        let values = self.line.options.iter().filter_map(|option| option.value);
        values.chain(self.line.operands.iter().copied()).filter(|it| it.purpose != Purpose::Text).collect()
    }

    /// Whether an option is given. Here and below, `name` is the option's first long spelling.
    pub fn has(&self, name: &str) -> bool {
        self.line.options.iter().any(|option| option.name == name)
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        self.last_of(names).is_some()
    }

    /// Which of some options that override each other is given last.
    pub fn last_of<'n>(&self, names: &[&'n str]) -> Option<&'n str> {
        let mut options = self.line.options.iter().rev();
        options.find_map(|option| names.iter().copied().find(|name| option.name == *name))
    }

    pub fn values(&self, name: &str) -> Vec<Argument<'a>> {
        self.line.options.iter().filter(|option| option.name == name).filter_map(|it| it.value).collect()
    }

    /// The last value of an option.
    pub fn value(&self, name: &str) -> Option<Argument<'a>> {
        self.line.options.iter().rev().filter(|option| option.name == name).find_map(|option| option.value)
    }

    pub fn operands(&self) -> Vec<Argument<'a>> {
        self.line.operands.clone()
    }

    pub fn operands_for(&self, purpose: Purpose) -> Vec<Argument<'a>> {
        self.line.operands.iter().copied().filter(|operand| operand.purpose == purpose).collect()
    }

    /// The operands that are read, or `-` if there are none.
    pub fn files_or_input(&self) -> Vec<&'a Text> {
        let files: Vec<_> = self.operands_for(Purpose::Read).iter().map(|file| file.text).collect();
        if files.is_empty() { vec![Text::new("-")] } else { files }
    }

    /// Gives the operands of one purpose another.
    pub fn repurpose(&mut self, from: Purpose, to: Purpose) {
        self.line.operands.iter_mut().filter(|it| it.purpose == from).for_each(|it| it.purpose = to);
    }

    /// Takes the operands of a purpose away from it, for code that handles them itself.
    pub fn claim(&mut self, purpose: Purpose) -> Vec<Argument<'a>> {
        let operands = self.operands_for(purpose);
        self.repurpose(purpose, Purpose::Text);
        operands
    }

    /// The words of the operands that are a command.
    pub fn command(&self) -> Option<Range<usize>> {
        let first = self.line.operands.iter().find(|operand| operand.purpose == Purpose::Command)?;
        Some(first.word..self.call.words.len())
    }

    /// Does with an argument what declaring it for `purpose` would. `-` is a standard stream.
    pub fn apply(&mut self, argument: Argument, purpose: Purpose) {
        let Argument { text, word, .. } = argument;
        if text.is_surely_empty() || text == "-" && purpose != Purpose::Remove {
            return;
        }
        let (role, reach, change) = match purpose {
            Purpose::Text | Purpose::Chdir | Purpose::Command => return,
            Purpose::Mention => return mention::in_word(self, argument, true),
            Purpose::Input => return mention::in_word(self, argument, false),
            Purpose::Code => return mention::in_code(self, text, Some(word)),
            Purpose::Shell => {
                self.run_shell(text);
                return;
            }
            Purpose::Read => (Role::Read, Reach::Itself, None),
            Purpose::Tree => (Role::Read, Reach::Tree(Descent::default()), None),
            Purpose::Edit => (Role::Edit, Reach::Itself, None),
            Purpose::Write | Purpose::Update => (Role::Edit, Reach::Itself, Some(written(None))),
            Purpose::Build => (Role::Edit, Reach::Itself, Some(Change::Built)),
            Purpose::Inside => (Role::Edit, Reach::Inside, Some(Change::Built)),
            Purpose::Remove => (Role::Remove, Reach::Itself, Some(Change::Removed)),
            Purpose::List => (Role::List, Reach::Itself, None),
            Purpose::Metadata => (Role::Metadata, Reach::Itself, None),
        };
        if purpose == Purpose::Update {
            self.file(text, Some(word), Role::Read);
        }
        let fate = if purpose == Purpose::Write { Fate::Overwritten } else { Fate::of(role) };
        self.with_fate(fate, |reading| reading.reach(text, Some(word), role, reach));
        if let Some(change) = change {
            self.change(text, change);
        }
    }

    /// Applies a purpose to a path that is part of an argument, or made from it.
    pub fn apply_to(&mut self, path: impl AsRef<Text>, argument: Argument, purpose: Purpose) {
        self.apply(Argument { text: path.as_ref(), ..argument }, purpose);
    }

    pub fn file(&mut self, path: impl AsRef<Text>, word: Option<usize>, role: Role) {
        self.reach(path, word, role, Reach::Itself);
    }

    pub fn reach(&mut self, path: impl AsRef<Text>, word: Option<usize>, role: Role, reach: Reach) {
        self.meaning.files.push(FileUse {
            path: path.as_ref().to_owned(),
            word,
            role,
            reach,
            fate: Fate::of(role),
        });
    }

    pub fn change(&mut self, path: impl AsRef<Text>, change: Change) {
        self.meaning.changes.push((path.as_ref().to_owned(), change));
    }

    /// Makes the program go to a directory, from where it is.
    pub fn enter(&mut self, directory: impl AsRef<Text>) {
        self.meaning.directory =
            Some(self.meaning.directory.as_deref().unwrap_or_default().join_path(directory));
    }

    /// Changes to the directory that the arguments name.
    pub fn enter_given(&mut self) {
        let stacks = self.line.parents.iter().chain([&self.line.entry]).any(|it| it.settings().stacks);
        for directory in self.arguments().into_iter().filter(|argument| argument.purpose == Purpose::Chdir) {
            self.meaning.directory.take_if(|_| !stacks);
            self.enter(directory.text);
        }
    }

    /// The real directory that the program works in.
    pub fn directory(&self) -> AbsPath {
        let Some(directory) = &self.meaning.directory else { return self.call.directory.clone() };
        match self.call.view.resolve(self.call.directory, directory, Last::Follow).as_slice() {
            [only] => only.clone(),
            _ => AbsPath::unknown(),
        }
    }

    /// What a path of the program leads to, with all links followed.
    pub fn kind(&self, path: impl AsRef<Text>) -> Kind {
        self.call.view.kind_from(&self.directory(), path)
    }

    /// Applies the edit of a file in place, which puts a new file where a link was.
    pub fn replace(&mut self, file: Argument) {
        let resolved = |last| self.call.view.resolve(&self.directory(), file.text, last);
        if resolved(Last::Keep) == resolved(Last::Follow) {
            return self.apply(file, Purpose::Update);
        }
        self.apply(file, Purpose::Read);
        self.with_fate(Fate::Kept, |reading| reading.apply(file, Purpose::Remove));
    }

    /// What the command itself may have put into a file, or into standard input for `-`.
    pub fn supplied_text(&self, path: impl AsRef<Text>) -> TextBuf {
        // One call may ask for a long text thousands of times.
        let spent = |bytes: usize| self.call.view.disk.spend(bytes / BYTES_PER_ENTRY);
        if matches!(spent(0), Err(Cause::Limit(_))) {
            return Text::ANY.into();
        }
        let text = self.text_at(path.as_ref());
        _ = spent(text.size());
        text
    }

    fn text_at(&self, path: &Text) -> TextBuf {
        let view = self.call.view;
        if path.is_one_of(&["-", "/dev/stdin", "/dev/fd/0"]) {
            return self.call.input.unwrap_or_default().to_owned();
        }
        let files = view.resolve(&self.directory(), path, Last::Follow);
        files.iter().for_each(|file| view.disk.watch(file));
        let changes = files.iter().flat_map(|file| view.changes_at(file));
        changes.fold(TextBuf::default(), |text, (moment, change)| match change {
            Change::Written(new) if files.len() == 1 && self.call.certain.contains(&moment) => (&*new).into(),
            Change::Written(more) | Change::Appended(more) if text.size() < limits::TEXT_BYTES => {
                text + &more
            }
            _ => text,
        })
    }

    /// A variable of the program's environment.
    pub fn variable(&self, name: &str) -> Option<TextBuf> {
        (self.call.variable)(name)
    }

    /// Sets what the program prints, if anything reads it.
    pub fn print(&mut self, output: impl FnOnce(&Self) -> Option<TextBuf>) {
        if self.call.wants_output {
            self.meaning.output = output(self);
        }
    }

    /// Adds an inner command. Its directory, if it is given one, is seen from the program's.
    pub fn run(&mut self, run: Run) -> &mut Inner {
        let index = self.meaning.inner.len();
        self.meaning.inner.push(Inner {
            run,
            directory: None,
            clears_environment: false,
            environment: Vec::new(),
            inherits_input: true,
            from_disk: false,
        });
        &mut self.meaning.inner[index]
    }

    /// Runs some words of the call as a command.
    pub fn run_words(&mut self, range: Range<usize>) -> &mut Inner {
        let words = self.call.words.get(range.clone()).unwrap_or_default().to_vec();
        self.run(Run::Program { words, spelled_by: Some(range) })
    }

    /// Runs text as `sh -c` does.
    pub fn run_shell(&mut self, text: impl AsRef<Text>) -> &mut Inner {
        self.run(Run::in_shell(text.as_ref().to_owned()))
    }
}

/// The change of a file that gets this text, or unknown text.
pub(super) fn written(text: Option<&Text>) -> Change {
    Change::Written(text.unwrap_or(Text::ANY).into())
}
