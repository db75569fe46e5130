//! The spellings of an invocation.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::{Detour, Roots};
use crate::effects::Role;
use crate::fs::{Kind, Name, base_name};
use crate::programs::{self, Form};
use crate::text::unknown;
use crate::{Analysis, FileAccess, Invocation};

/// Mixes of spellings across operands. Each operand also appears alone, so none is lost to this cap.
const MIXES: usize = 512;
/// A longer line is not mixed, and its options are not repeated beside each operand.
const SHORT_LINE_BYTES: usize = 2048;

pub(crate) struct Alias {
    pub text: String,
    /// No option is left in it.
    pub is_bare: bool,
}

/// An invocation, ready to be spelled in other ways.
pub(crate) struct Speller<'a> {
    invocation: &'a Invocation,
    analysis: &'a Analysis,
    roots: Roots<'a>,
    /// Takes the place of its listing's mark.
    name: Option<&'a Name>,
    pub words: Cow<'a, [String]>,
    pub form: Form,
    /// For each word: whether it belongs to an option, and then whether to a global one.
    in_option: Vec<Option<bool>>,
    pub detours: Vec<Detour>,
    /// Whether to spell paths in quotes and with backslashes too.
    pub quotes: bool,
    operands: OnceCell<Vec<Operand>>,
}

/// A path that a command names or defaults to.
struct Operand {
    /// The word that holds it, and the text before it there. A default is added at the end.
    word: Option<(usize, String)>,
    spellings: Vec<String>,
}

impl<'a> Speller<'a> {
    pub fn new(
        invocation: &'a Invocation,
        analysis: &'a Analysis,
        roots: Roots<'a>,
        name: Option<&'a Name>,
    ) -> Self {
        let words: Cow<[String]> = match name {
            Some(name) => invocation.words.iter().map(|word| name.put_into(word)).collect(),
            None => Cow::Borrowed(&invocation.words),
        };
        let form = if words.is_empty() {
            Form::default()
        } else {
            programs::form(&words.iter().map(|word| word.as_str().into()).collect::<Vec<_>>())
        };
        // Without its `--`, an operand that starts with a dash would pass for an option.
        let is_needed =
            words.iter().skip_while(|word| *word != "--").skip(1).any(|word| word.starts_with('-'));
        let mut in_option: Vec<_> =
            words.iter().map(|word| (word == "--" && !is_needed).then_some(false)).collect();
        for option in &form.options {
            in_option
                .iter_mut()
                .take(option.words.end)
                .skip(option.words.start)
                .for_each(|word| *word = Some(option.global));
        }
        let (detours, operands) = (Vec::new(), OnceCell::new());
        Self { invocation, analysis, roots, name, words, form, in_option, detours, quotes: true, operands }
    }

    /// Every alias, the cheap ones first. Some may repeat.
    pub fn aliases(&self) -> impl Iterator<Item = Alias> {
        let collapsed =
            self.invocation.text.replace("\\\n", "").split_whitespace().collect::<Vec<_>>().join(" ");
        let plain = [collapsed, self.words.join(" "), shell_words::join(self.words.iter())];
        let plain =
            plain.into_iter().filter(|text| !text.is_empty()).map(|text| Alias { text, is_bare: false });
        let with_paths =
            std::iter::once_with(|| self.programs().chain(self.alone()).chain(self.mixes())).flatten();
        plain.chain(self.lines(Vec::new())).chain(with_paths)
    }

    /// The words of its options, without the global ones.
    pub fn options(&self) -> impl Iterator<Item = &str> {
        let words = self.words.iter().zip(&self.in_option);
        words.filter(|(word, option)| **option == Some(false) && *word != "--").map(|(word, _)| word.as_str())
    }

    fn program(&self) -> &str {
        self.words.first().map_or("", |program| base_name(program))
    }

    /// The line with these spellings of its operands: whole, without global options, and without any.
    fn lines(&self, spellings: Vec<&str>) -> impl Iterator<Item = Alias> + use<> {
        let mut words: Vec<Cow<str>> = self.words.iter().map(Cow::from).collect();
        let operands = if spellings.is_empty() { &[][..] } else { self.operands() };
        for (operand, spelling) in operands.iter().zip(spellings) {
            match &operand.word {
                Some((word, before)) => words[*word] = format!("{before}{spelling}").into(),
                None => words.push(spelling.into()),
            }
        }
        let without = |dropped: fn(bool) -> bool| {
            let kept = words
                .iter()
                .enumerate()
                .skip(1)
                .filter(|(at, _)| !self.in_option.get(*at).copied().flatten().is_some_and(dropped));
            kept.fold(self.program().to_owned(), |line, (_, word)| line + " " + word)
        };
        let has = |global: bool| self.in_option.contains(&Some(global));
        let whole = (has(true) || has(false)).then(|| Alias { text: without(|_| false), is_bare: false });
        let local =
            (has(true) && has(false)).then(|| Alias { text: without(|global| global), is_bare: false });
        let bare = (!words.is_empty()).then(|| Alias { text: without(|_| true), is_bare: true });
        [whole, local, bare].into_iter().flatten()
    }

    /// The line with each spelling of a program that is named by its path.
    fn programs(&self) -> impl Iterator<Item = Alias> {
        let program = self.words.first().filter(|program| program.contains('/'));
        let file = program.map(|program| self.invocation.file(program, self.analysis));
        let spellings =
            file.iter().flat_map(|file| self.roots.spellings(file, &self.analysis.disk, &self.detours));
        let forms = |path: String| {
            let dotted = (!path.starts_with(['/', '~'])).then(|| format!("./{path}"));
            // A link may lead to a program of another name.
            let name = Some(base_name(&path)).filter(|name| *name != self.program()).map(str::to_owned);
            dotted.into_iter().chain(name).chain([path])
        };
        let line = |program: String| self.words.iter().skip(1).fold(program, |line, word| line + " " + word);
        spellings
            .flat_map(forms)
            .map(|program| Alias { text: line(program), is_bare: false })
            .collect::<Vec<_>>()
            .into_iter()
    }

    /// Each operand as the only one, without and with the options.
    fn alone(&self) -> impl Iterator<Item = Alias> {
        let start = |with_options: bool| {
            let is_kept = |at: &usize| {
                self.form.subcommand.contains(at) || with_options && self.in_option[*at] == Some(false)
            };
            (1..self.words.len())
                .filter(is_kept)
                .fold(self.program().to_owned(), |line, at| line + " " + &self.words[at])
        };
        let (bare, full) = (start(false), start(true));
        let full = (full != bare && full.len() <= SHORT_LINE_BYTES).then_some((full, false));
        let starts: Vec<_> = std::iter::once((bare, true)).chain(full).collect();
        self.operands().iter().flat_map(|operand| &operand.spellings).flat_map(move |spelling| {
            let alias = |(start, is_bare): &(String, bool)| Alias {
                text: format!("{start} {spelling}"),
                is_bare: *is_bare,
            };
            starts.iter().map(alias).collect::<Vec<_>>()
        })
    }

    /// The operands respelled in place: all in the same way, and then mixed.
    fn mixes(&self) -> impl Iterator<Item = Alias> {
        let operands = self.operands();
        let counts = || operands.iter().map(|operand| operand.spellings.len());
        let alike = (0..counts().max().unwrap_or(0)).map(move |way| {
            let spellings =
                operands.iter().filter_map(|operand| operand.spellings.get(way).or(operand.spellings.last()));
            spellings.map(String::as_str).collect()
        });
        let is_mixed =
            operands.len() > 1 && self.words.iter().map(String::len).sum::<usize>() <= SHORT_LINE_BYTES;
        let count = if is_mixed { counts().fold(1, usize::saturating_mul).min(MIXES) } else { 0 };
        let mixed = (0..count).map(move |mut number| {
            let spellings = operands.iter().map(|operand| {
                let way = number % operand.spellings.len();
                number /= operand.spellings.len();
                operand.spellings[way].as_str()
            });
            spellings.collect()
        });
        alike.chain(mixed).flat_map(|spellings| self.lines(spellings))
    }

    fn operands(&self) -> &[Operand] {
        self.operands.get_or_init(|| {
            let mut files: Vec<_> =
                self.analysis.files().get(self.invocation.files.clone()).unwrap_or_default().iter().collect();
            // A word may have several roles, and a program may derive more paths from it.
            files.sort_by_key(|file| file.word.unwrap_or(usize::MAX));
            files.dedup_by(|next, first| next.word == first.word && next.spelled == first.spelled);
            files.into_iter().filter_map(|file| self.operand(file)).collect()
        })
    }

    fn operand(&self, file: &FileAccess) -> Option<Operand> {
        let disk = &self.analysis.disk;
        let file = self.name.map_or(Cow::Borrowed(file), |name| {
            Cow::Owned(file.respelled(name.put_into(&file.spelled), disk))
        });
        let word = match file.word {
            Some(word) => Some((word, path_start(self.words.get(word)?, &file.spelled)?.to_owned())),
            None => (file.spelled == ".").then_some(None)?,
        };
        let is_there =
            || disk.at(file.moment).kind_from(&file.directory.real, &file.spelled) != Kind::Missing;
        if matches!(file.role, Role::Mention { .. })
            && !crate::fs::looks_like_path(&file.spelled)
            && !is_there()
        {
            return None;
        }
        let mut spellings = self.roots.spellings(&file, disk, &self.detours);
        if !spellings.contains(&file.spelled) {
            spellings.push(file.spelled.clone());
        }
        spellings.iter_mut().filter(|path| path.starts_with('-')).for_each(|path| path.insert_str(0, "./"));
        if unknown::first_listing(&file.spelled).is_some() {
            spellings = vec![file.spelled.clone()];
        } else if self.quotes {
            let quoted: Vec<_> = spellings.iter().flat_map(|path| quoted(path)).collect();
            spellings.extend(quoted);
        }
        Some(Operand { word, spellings })
    }
}

/// What comes before a path in its word. `cp a dir` names `dir/a` by `dir`, which has nothing before it.
fn path_start<'w>(word: &'w str, path: &str) -> Option<&'w str> {
    word.strip_suffix(path).or(path.starts_with(word).then_some(""))
}

fn quoted(path: &str) -> impl Iterator<Item = String> + use<> {
    let escaped = |special: &dyn Fn(char) -> bool| -> String {
        path.chars().flat_map(|c| special(c).then_some('\\').into_iter().chain([c])).collect()
    };
    let double = format!("\"{}\"", escaped(&|c| "\"\\$`".contains(c)));
    let single = format!("'{}'", path.replace('\'', r"'\''"));
    let backslashed = escaped(&|c| c.is_ascii() && !c.is_ascii_alphanumeric() && !"/._-+,:=@%~".contains(c));
    [double, single].into_iter().chain(Some(backslashed).filter(|text| text != path))
}
