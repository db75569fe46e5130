//! The search tools, as the commands that reach the same files.

use std::path::Path;

use super::Caller;
use crate::failure::Failure;
use crate::hosts::Action;
use crate::hosts::fields::Fields;

/// Every host searches with ripgrep, each with options of its own.
#[derive(Debug, Clone, Copy)]
pub(in crate::hosts) struct SearchHabits {
    pub hidden: bool,
    /// Unless the call says otherwise.
    pub ignores_case: bool,
    /// It prints only the names of files, unless the call has an `output_mode`.
    pub lists_names: bool,
    /// One filter may hold several globs.
    pub splits_globs: bool,
    /// It leaves out the files that the host's own rules deny.
    pub skips_denied: bool,
}

impl SearchHabits {
    pub const RIPGREP: Self = Self {
        hidden: true,
        ignores_case: false,
        lists_names: false,
        splits_globs: false,
        skips_denied: false,
    };
}

const FILTER: &[&str] = &["glob", "glob_pattern", "include", "include_pattern", "includePattern"];
const CONTEXT: &[&str] = &["-A", "-B", "-C", "context", "before", "after", "context_before", "context_after"];
const ROOT: &[&str] = &["path", "paths", "file_path", "dir_path", "directory_path", "folder"];

pub(super) fn grep(input: &Fields<'_>, caller: &Caller) -> Result<Action, Failure> {
    let habits = caller.protocol.search;
    let mode = input.optional::<String>(&["output_mode"])?;
    let is_name_only = |mode: &str| matches!(mode, "files_with_matches" | "file_paths" | "count");
    let ignores_case = habits.ignores_case && !input.is_true(&["case_sensitive"]);
    let has_context =
        CONTEXT.iter().any(|name| input.optional::<u64>(&[name]).map_or(true, |it| it > Some(0)));
    let lists_names =
        mode.as_deref().map_or(habits.lists_names, is_name_only) || input.is_true(&["names_only"]);
    let is_literal = matches!(input.optional(&["isRegexp"]), Ok(Some(false)));
    let options = [
        ("--hidden", habits.hidden),
        ("--no-ignore", input.is_true(&["no_ignore", "include_ignored", "includeIgnoredFiles"])),
        ("--ignore-case", ignores_case || input.is_true(&["-i", "ignoreCase", "case_insensitive"])),
        ("--fixed-strings", is_literal || input.is_true(&["literal", "fixed_string", "fixed_strings"])),
        ("--multiline", input.is_true(&["multiline"])),
        ("--multiline-dotall", input.is_true(&["multiline"])),
        ("--context=1000000", has_context),
        ("--files-with-matches", lists_names),
    ];
    let mut words = vec!["rg".to_owned()];
    words.extend(options.into_iter().filter(|(_, is_given)| *is_given).map(|(option, _)| option.to_owned()));
    for filter in input.strings(FILTER)? {
        let globs = if habits.splits_globs { split_globs(&filter) } else { vec![filter.as_str()] };
        words.extend(globs.into_iter().map(glob_option));
    }
    words.extend(input.strings(&["type"])?.iter().map(|name| type_option(name)));
    let pattern: String = input.optional(&["pattern", "query"])?.unwrap_or_default();
    words.extend(["--glob=!.git".to_owned(), format!("--regexp={pattern}"), "--".to_owned()]);
    words.extend(roots(input, caller)?);
    Ok(Action::files_of(words))
}

/// One glob that leaves out all that a hint for ripgrep does, as a search tool takes no other options.
pub(in crate::hosts) fn excluding_glob(hint: &str) -> Option<String> {
    let words = shell_words::split(hint).ok()?;
    let name = |option: &[String]| {
        let [flag, glob] = option else { return None };
        Some(glob.strip_prefix('!').filter(|_| flag == "-g")?.replace([',', '{', '}', ' '], "?"))
    };
    Some(match &words.chunks(2).map(name).collect::<Option<Vec<_>>>()?[..] {
        [only] => format!("!{only}"),
        names => format!("!{{{}}}", names.join(",")),
    })
}

/// Names seen from above are no read, so only the directory that a pattern starts in counts.
pub(super) fn glob(input: &Fields<'_>, caller: &Caller) -> Result<Action, Failure> {
    let patterns = input.strings(&["pattern", "patterns"])?;
    let starts = patterns.iter().map(|pattern| {
        let literal = pattern.split(['*', '?', '[', '{']).next().unwrap_or_default();
        literal.rfind('/').map_or("", |slash| &literal[..=slash])
    });
    let starts: Vec<_> = starts.chain(patterns.is_empty().then_some("")).collect();
    let below = |root: String| starts.iter().map(move |it| Path::new(&root).join(it).display().to_string());
    Ok(listing(roots(input, caller)?.into_iter().flat_map(below)))
}

pub(super) fn list(input: &Fields<'_>, caller: &Caller) -> Result<Action, Failure> {
    Ok(listing(roots(input, caller)?))
}

fn listing(directories: impl IntoIterator<Item = String>) -> Action {
    Action::files_of(["ls", "--"].map(String::from).into_iter().chain(directories))
}

fn roots(input: &Fields<'_>, caller: &Caller) -> Result<Vec<String>, Failure> {
    let given = input.strings(ROOT)?;
    if given.is_empty() {
        return Ok(vec![".".to_owned()]);
    }
    Ok(given.iter().flat_map(|path| caller.readings(path)).collect())
}

/// Claude Code takes several globs in one, apart by spaces, or by commas where there are no braces.
fn split_globs(filter: &str) -> Vec<&str> {
    let parts = filter.split_whitespace();
    let globs = parts.flat_map(|part| part.split(|c| c == ',' && !part.contains('{')));
    globs.filter(|glob| !glob.is_empty()).collect()
}

/// ripgrep anchors a glob with a slash where it is started, and the hosts differ in that.
fn glob_option(glob: &str) -> String {
    if glob.contains('/') && !glob.starts_with(['!', '/']) && !glob.starts_with("**/") {
        return format!("--glob=**/{glob}");
    }
    format!("--glob={glob}")
}

/// Copilot takes two names that ripgrep does not know.
fn type_option(name: &str) -> String {
    let name = if matches!(name, "tsx" | "jsx") { name.trim_end_matches('x') } else { name };
    format!("--type={name}")
}
