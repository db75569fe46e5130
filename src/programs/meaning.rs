//! What the shell tells the program table, and what it gets back.

use std::borrow::Cow;
use std::ops::Range;

use super::Passage;
use crate::effects::{EffectKind, Fate, Reach, Role};
use crate::fs::{AbsPath, Change, Moment, View};
use crate::text::{Text, TextBuf};

/// One call of a program.
pub(crate) struct Call<'a> {
    /// The program, then its arguments.
    pub words: &'a [TextBuf],
    /// Standard input; `None` when nothing is piped or redirected into it.
    pub input: Option<&'a Text>,
    /// The absolute path of the file that standard input comes from.
    pub input_file: Option<&'a Text>,
    /// The real working directory.
    pub directory: &'a AbsPath,
    pub view: View<'a>,
    /// The changes to the disk that surely came before it.
    pub certain: &'a [Moment],
    /// A variable of the program's environment, if it is known to be set.
    pub variable: &'a dyn Fn(&str) -> Option<TextBuf>,
    /// Whether anything reads the output. If not, `Meaning::output` is not worth working out.
    pub wants_output: bool,
    /// How many fresh names were made up before this call.
    pub fresh_names: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Meaning {
    /// Where the program goes before it opens `files`, as with `git -C`.
    pub directory: Option<TextBuf>,
    pub files: Vec<FileUse>,
    /// Paths that it changes, as seen from `directory`; so is the source of a copy.
    pub changes: Vec<(TextBuf, Change)>,
    pub inner: Vec<Inner>,
    /// What it does besides, as seen from `directory`.
    pub effects: Vec<EffectKind>,
    /// Where it lets its files, its input and its words go.
    pub passages: Vec<Passage>,
    /// What it prints if it works, besides the output of `inner`; `None` for anything at all.
    pub output: Option<TextBuf>,
    pub reliance: Reliance,
    /// It makes up a name that no other call gets.
    pub takes_fresh_name: bool,
    /// It may stop in the middle of its input, and leave the rest to the next command.
    pub leaves_input: bool,
    pub printing: Printing,
    /// How it makes the directories among its `changes`, if nothing but the disk can keep it from that.
    pub makes: Option<Making>,
    /// The file whose text it prints, and nothing else.
    pub copies: Option<TextBuf>,
    /// It ends as its one inner command does, as `env` and `nice` do.
    pub passes_status: bool,
}

/// What else a program may print, besides what it prints if it works.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Reliance {
    /// Nothing can go wrong with these arguments.
    Sure,
    #[default]
    OrNothing,
    /// Nothing, as it always does when it fails.
    OnlyIfItSucceeds,
    /// Nothing, or more lines of the same shape.
    AnyNumberOfLines,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Making {
    Alone,
    WithParents,
}

#[derive(Debug, Clone)]
pub(crate) struct FileUse {
    /// Relative to the program's directory, or absolute.
    pub path: TextBuf,
    /// The word that it comes from. `None` for a default, such as the `.` of a bare `ls`.
    pub word: Option<usize>,
    pub role: Role,
    pub reach: Reach,
    pub fate: Fate,
}

/// A command that a program runs.
#[derive(Debug, Clone)]
pub(crate) struct Inner {
    pub run: Run,
    /// Where it runs, as seen from the directory of the call.
    pub directory: Option<TextBuf>,
    /// Starts from an empty environment, as with `env -i`.
    pub clears_environment: bool,
    /// Variables to set, or to unset.
    pub environment: Vec<(String, Option<TextBuf>)>,
    /// Whether it reads the standard input of the call.
    pub inherits_input: bool,
    /// It comes from a task or a script on disk, where only definite findings count.
    pub from_disk: bool,
}

/// Words with the mark of a listing are run once for each of its names.
#[derive(Debug, Clone)]
pub(crate) enum Run {
    Program {
        words: Vec<TextBuf>,
        /// The words of the call that spell it, if any do.
        spelled_by: Option<Range<usize>>,
    },
    Shell {
        script: Script,
        /// `$0`, then the positional parameters.
        arguments: Vec<TextBuf>,
        /// Names of `set -o` and `shopt` options that start switched on, such as `errexit`.
        options: Vec<String>,
        zsh: bool,
    },
}

impl Run {
    /// Text as `sh -c` runs it.
    pub fn in_shell(text: TextBuf) -> Self {
        Self::Shell {
            script: Script::Text(text),
            arguments: vec!["sh".into()],
            options: Vec::new(),
            zsh: false,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Script {
    Text(TextBuf),
    File(TextBuf),
    StandardInput,
}

/// The parts of a command line, as indexes of its words.
#[derive(Debug, Default)]
pub(crate) struct Form {
    /// `push` in `git -C src push`.
    pub subcommand: Vec<usize>,
    pub options: Vec<OptionUse>,
}

#[derive(Debug, Clone)]
pub(crate) struct OptionUse {
    /// The same for every spelling of one option: `-f`, `--force` and `--forc` are all `--force`.
    pub name: Cow<'static, str>,
    pub value: Option<TextBuf>,
    /// The word that holds it, and the next if that is its value. A cluster's options share a word.
    pub words: Range<usize>,
    /// Comes before the subcommand.
    pub global: bool,
}

/// What becomes of a line of the output that stands for many.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Printing {
    #[default]
    Lines,
    /// Just one line of all is printed, as by `head -1`.
    OneLine,
    /// They come on one line, as from `echo`.
    Joined,
}
