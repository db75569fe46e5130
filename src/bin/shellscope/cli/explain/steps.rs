//! All that a request would do: each invocation with its directory and its files.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use serde::Serialize;
use shellscope::{
    Access, Analysis, Decision, Effect, FileAccess, Invocation, Loss, Permission, Rule, Verdict,
};

use crate::output::{cite, distinct, paint, shorten};

const MOST_INVOCATIONS: usize = 40;
const MOST_FILES: usize = 10;
/// The most characters of a command or a path.
const WIDTH: usize = 110;

#[derive(Debug, Serialize)]
pub(super) struct Steps<'a> {
    invocations: Vec<Step<'a>>,
    /// Those that belong to no invocation, such as the target of a redirected loop.
    files: Vec<File>,
    effects: Vec<Consequence>,
    #[serde(skip)]
    analysis: &'a Analysis,
    #[serde(skip)]
    losses: &'a [Loss],
}

#[derive(Debug, Serialize)]
struct Step<'a> {
    decision: Decision,
    text: Cow<'a, str>,
    span: Range<usize>,
    words: Vec<String>,
    directory: String,
    files: Vec<File>,
    /// Its effects besides running and using files.
    #[serde(skip)]
    remarks: Vec<String>,
    #[serde(skip)]
    allowed_by: Option<&'a Rule>,
}

#[derive(Debug, Serialize)]
struct File {
    access: &'static str,
    recursive: bool,
    path: String,
    /// Where links lead, if elsewhere.
    targets: Vec<String>,
    span: Range<usize>,
}

#[derive(Debug, Serialize)]
struct Consequence {
    kind: &'static str,
    message: String,
    span: Range<usize>,
    /// An index in `invocations`.
    #[serde(skip_serializing_if = "Option::is_none")]
    invocation: Option<usize>,
}

impl<'a> Steps<'a> {
    pub fn new(analysis: &'a Analysis, verdict: &'a Verdict) -> Self {
        let invocations = analysis.invocations().iter().map(Step::new).collect();
        let effects = analysis.effects().iter().map(|effect| Consequence::new(effect, analysis)).collect();
        let mut steps = Self { invocations, files: Vec::new(), effects, analysis, losses: verdict.losses() };
        for file in analysis.files() {
            let step = file.invocation().and_then(|index| steps.invocations.get_mut(index));
            step.map_or(&mut steps.files, |step| &mut step.files).push(File::new(file, analysis));
        }
        for effect in &steps.effects {
            if let Some(step) = effect.invocation.and_then(|index| steps.invocations.get_mut(index)) {
                step.remarks.extend(effect.remark());
            }
        }
        for finding in verdict.findings() {
            let Some(step) = finding.invocation().and_then(|index| steps.invocations.get_mut(index)) else {
                continue;
            };
            step.decision = step.decision.max(finding.decision());
            if step.decision == Decision::Allow && finding.permission() == Permission::Bash {
                // A default or catch-all would only repeat itself under every invocation.
                step.allowed_by = finding.rule().filter(|rule| !rule.is_catch_all());
            }
        }
        steps
    }
}

impl<'a> Step<'a> {
    fn new(invocation: &'a Invocation) -> Self {
        Self {
            decision: Decision::Allow,
            text: invocation.text(),
            span: invocation.span(),
            words: invocation.shown_words().collect(),
            directory: invocation.shown_directory(),
            files: Vec::new(),
            remarks: Vec::new(),
            allowed_by: None,
        }
    }
}

impl Consequence {
    fn new(effect: &Effect, analysis: &Analysis) -> Self {
        let call = effect.invocation().and_then(|index| analysis.invocations().get(index));
        let message = match (effect.file().and_then(|index| analysis.files().get(index)), call) {
            (Some(file), _) => format!("it uses {}", file.shown_path()),
            (None, Some(call)) if effect.kind() == "run" => {
                format!("it runs `{}`", shorten(&call.text(), WIDTH))
            }
            _ => effect.to_string(),
        };
        Self { kind: effect.kind(), message, span: effect.span(), invocation: effect.invocation() }
    }

    /// Its line, unless that would only repeat a command or a file.
    fn remark(&self) -> Option<String> {
        let label = match self.kind {
            "run" | "file" | "flow" => return None,
            "opaque" => "opaque",
            _ => "effect",
        };
        Some(format!("{label:<8} {}\n", shorten(&self.message, WIDTH)))
    }
}

impl File {
    fn new(file: &FileAccess, analysis: &Analysis) -> Self {
        Self {
            access: match file.access() {
                Access::Read => "read",
                Access::Edit => "edit",
                Access::List => "list",
                Access::Metadata => "metadata",
                _ => "mention",
            },
            recursive: file.is_recursive(),
            path: file.shown_path(),
            targets: analysis.shown_targets(file).collect(),
            span: file.span(),
        }
    }
}

impl fmt::Display for Steps<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unresolved = self.analysis.unresolved();
        let of_shell = self.effects.iter().filter(|effect| effect.invocation.is_none());
        let remarks: Vec<_> = of_shell.filter_map(Consequence::remark).collect();
        if !(self.invocations.is_empty()
            && self.files.is_empty()
            && remarks.is_empty()
            && unresolved.is_empty())
        {
            writeln!(f)?;
        }
        list(f, "", &self.invocations, MOST_INVOCATIONS)?;
        list(f, "", &self.files, MOST_FILES)?;
        list(f, "", remarks, MOST_FILES)?;
        let losses =
            self.losses.iter().map(|loss| format!("loses {}\n", shorten(&loss.to_string(), 2 * WIDTH)));
        list(f, "", losses, MOST_INVOCATIONS)?;
        list(f, "", unresolved.iter().map(|spot| format!("unresolved: {spot}\n")), MOST_FILES)
    }
}

const INDENT: &str = "         ";

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}  {}", paint(self.decision), shorten(&self.text, WIDTH))?;
        let mut detail = |name, text: &str| writeln!(f, "{INDENT}{name:<8} {}", shorten(text, WIDTH));
        if self.words.iter().take(WIDTH).any(|word| !self.text.contains(&**word)) {
            detail("as", &self.words.join(" "))?;
        }
        self.allowed_by.iter().try_for_each(|rule| detail("rule", &cite(rule)))?;
        detail("in", &self.directory)?;
        list(f, INDENT, &self.files, MOST_FILES)?;
        list(f, INDENT, &self.remarks, MOST_FILES)
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:<8} {}", self.access, shorten(&self.path, WIDTH))?;
        if !self.targets.is_empty() {
            write!(f, " -> {}", shorten(&self.targets.join(" or "), WIDTH))?;
        }
        writeln!(f, "{}", if self.recursive { " and below" } else { "" })
    }
}

/// Writes the first distinct items, each of which ends its own line, and counts the rest.
fn list(
    f: &mut fmt::Formatter<'_>,
    indent: &str,
    items: impl IntoIterator<Item = impl ToString>,
    most: usize,
) -> fmt::Result {
    let mut items = distinct(items.into_iter().map(|item| item.to_string()));
    items.by_ref().take(most).try_for_each(|item| write!(f, "{indent}{item}"))?;
    match items.count() {
        0 => Ok(()),
        more => writeln!(f, "{indent}and {more} more (--json lists all)"),
    }
}
