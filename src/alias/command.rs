//! The spellings of an invocation.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::operand::Operand;
use super::{Detour, Roots};
use crate::effects::{Likeness, Synonym};
use crate::fs::Name;
use crate::programs::{self, Form};
use crate::text::{Text, TextBuf, text};
use crate::{Analysis, Invocation};

/// Mixes of spellings across operands. Each operand also appears alone, so none is lost to this cap.
const MIXES: usize = 512;
/// A longer line is not mixed, and its options are not repeated beside each operand.
const SHORT_LINE_BYTES: usize = 2048;

pub(crate) struct Alias {
    pub text: TextBuf,
    /// No option is left in it.
    pub is_bare: bool,
}

/// What is spelled, and in which ways.
#[derive(Clone, Copy)]
pub(crate) struct Wording<'a> {
    pub invocation: &'a Invocation,
    pub analysis: &'a Analysis,
    pub roots: Roots<'a>,
    /// Takes the place of its listing's hole.
    pub name: Option<&'a Name>,
    pub detours: &'a [Detour],
    /// Whether to spell paths in quotes and with backslashes too.
    pub quotes: bool,
}

/// An invocation or one of its synonyms, ready to be spelled in other ways.
pub(crate) struct Speller<'a> {
    pub(super) wording: Wording<'a>,
    /// `None` for the invocation's own words.
    pub synonym: Option<&'a Synonym>,
    pub words: Cow<'a, [TextBuf]>,
    pub form: Form,
    /// For each word: whether it belongs to an option, and then whether to a global one.
    in_option: Vec<Option<bool>>,
    operands: OnceCell<Vec<Operand>>,
}

impl<'a> Wording<'a> {
    pub fn new(invocation: &'a Invocation, analysis: &'a Analysis, roots: Roots<'a>) -> Self {
        Self { invocation, analysis, roots, name: None, detours: &[], quotes: true }
    }

    /// The invocation's own words, then each synonym that is wanted.
    pub fn spellers(self, wanted: impl Fn(&Synonym) -> bool) -> Vec<Speller<'a>> {
        let synonyms = self.invocation.synonyms.iter().filter(|synonym| wanted(synonym));
        let others = synonyms.map(|synonym| self.speller(&synonym.words, Some(synonym)));
        std::iter::once(self.speller(&self.invocation.words, None)).chain(others).collect()
    }

    fn speller(self, words: &'a [TextBuf], synonym: Option<&'a Synonym>) -> Speller<'a> {
        let words: Cow<[TextBuf]> = match self.name {
            Some(name) => words.iter().map(|word| name.put_into(word)).collect(),
            None => Cow::Borrowed(words),
        };
        let form = programs::form(&words);
        // Without its `--`, an operand that starts with a dash would pass for an option.
        let is_needed =
            words.iter().skip_while(|word| **word != "--").skip(1).any(|word| word.starts_with('-'));
        let mut in_option: Vec<_> =
            words.iter().map(|word| (*word == "--" && !is_needed).then_some(false)).collect();
        for option in &form.options {
            let spanned = in_option.iter_mut().take(option.words.end).skip(option.words.start);
            spanned.for_each(|word| *word = Some(option.global));
        }
        Speller { wording: self, synonym, words, form, in_option, operands: OnceCell::new() }
    }
}

impl Speller<'_> {
    /// Every alias, the cheap ones first. Some may repeat.
    pub fn aliases(&self) -> impl Iterator<Item = Alias> {
        let is_command = self.likeness() != Likeness::Deed;
        let collapsed = self
            .synonym
            .is_none()
            .then(|| TextBuf::join(self.wording.invocation.text.replace("\\\n", "").split_whitespace(), " "));
        let quoted = is_command.then(|| shell_words::join(self.words.iter().map(|word| word.coded())).into());
        let plain = collapsed.into_iter().chain([TextBuf::join(self.words.iter(), " ")]).chain(quoted);
        let plain = plain.filter(|text| !text.is_surely_empty()).map(|text| Alias { text, is_bare: false });
        let with_paths = || self.programs().chain(self.alone()).chain(self.mixes());
        let with_paths = std::iter::once_with(with_paths).filter(|_| self.is_here()).flatten();
        plain.chain(self.lines(Vec::new()).filter(move |_| is_command)).chain(with_paths)
    }

    /// Whether its paths mean this machine's files.
    pub fn is_here(&self) -> bool {
        self.synonym.is_none_or(|synonym| !synonym.is_remote && synonym.likeness != Likeness::Deed)
    }

    pub fn likeness(&self) -> Likeness {
        self.synonym.map_or(Likeness::Same, |synonym| synonym.likeness)
    }

    /// The words of its options, without the global ones.
    pub fn options(&self) -> impl Iterator<Item = &Text> {
        let words = self.words.iter().zip(&self.in_option);
        words.filter(|(word, option)| **option == Some(false) && **word != "--").map(|(word, _)| &**word)
    }

    pub fn program(&self) -> &Text {
        self.words.first().map_or(Text::EMPTY, |program| program.base_name())
    }

    fn line<'w>(&self, words: impl Iterator<Item = &'w Text>) -> TextBuf {
        words.fold(self.program().to_owned(), |line, word| line + " " + word)
    }

    /// The line with these spellings of its operands: whole, without global options, and without any.
    fn lines(&self, spellings: Vec<&Text>) -> impl Iterator<Item = Alias> + use<> {
        let mut words: Vec<Cow<Text>> = self.words.iter().map(|word| Cow::from(&**word)).collect();
        let operands = if spellings.is_empty() { &[][..] } else { self.operands() };
        for (operand, spelling) in operands.iter().zip(spellings) {
            match &operand.word {
                Some((word, before)) => words[*word] = text!("{before}{spelling}").into(),
                None => words.push(spelling.into()),
            }
        }
        let without = |dropped: fn(bool) -> bool| {
            let is_kept = |at: &usize| !self.in_option.get(*at).copied().flatten().is_some_and(dropped);
            self.line((1..words.len()).filter(is_kept).map(|at| &*words[at]))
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
        let Wording { invocation, analysis, roots, detours, .. } = self.wording;
        let program = self.words.first().filter(|program| program.contains('/'));
        let file = program.map(|program| invocation.file(program, analysis));
        let spellings =
            file.into_iter().flat_map(move |file| roots.spellings(&file, &analysis.disk, detours));
        let forms = |path: TextBuf| {
            let dotted = (!path.starts_with(['/', '~'])).then(|| text!("./{path}"));
            // A link may lead to a program of another name.
            let name = Some(path.base_name()).filter(|name| *name != self.program()).map(Text::to_owned);
            dotted.into_iter().chain(name).chain([path])
        };
        let line = |program: TextBuf| self.words.iter().skip(1).fold(program, |line, word| line + " " + word);
        spellings.flat_map(forms).map(move |program| Alias { text: line(program), is_bare: false })
    }

    /// Each operand as the only one, without and with the options.
    fn alone(&self) -> impl Iterator<Item = Alias> {
        let start = |with_options: bool| {
            let is_kept = |at: &usize| {
                self.form.subcommand.contains(at) || with_options && self.in_option[*at] == Some(false)
            };
            self.line((1..self.words.len()).filter(is_kept).map(|at| &*self.words[at]))
        };
        let (bare, full) = (start(false), start(true));
        let full = (full != bare && full.size() <= SHORT_LINE_BYTES).then_some((full, false));
        let starts: Vec<_> = std::iter::once((bare, true)).chain(full).collect();
        self.operands().iter().flat_map(|operand| &operand.spellings).flat_map(move |spelling| {
            let alias = |(start, is_bare): &(TextBuf, bool)| Alias {
                text: text!("{start} {spelling}"),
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
            spellings.map(|spelling| &**spelling).collect()
        });
        let is_mixed = operands.len() > 1
            && self.words.iter().map(|word| word.size()).sum::<usize>() <= SHORT_LINE_BYTES;
        let count = if is_mixed { counts().fold(1, usize::saturating_mul).min(MIXES) } else { 0 };
        let mixed = (0..count).map(move |mut number| {
            let spellings = operands.iter().map(|operand| {
                let way = number % operand.spellings.len();
                number /= operand.spellings.len();
                &*operand.spellings[way]
            });
            spellings.collect()
        });
        alike.chain(mixed).flat_map(|spellings| self.lines(spellings))
    }

    fn operands(&self) -> &[Operand] {
        self.operands.get_or_init(|| self.find_operands())
    }
}
