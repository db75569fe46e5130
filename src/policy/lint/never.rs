//! Rules that no request can match.

use regex_syntax::hir::{Hir, HirKind};

use super::{Kind, Problem, as_rule, command_of, directory_of, with_home};
use crate::effects::Deed;
use crate::fs::AbsPath;
use crate::policy::load::Format;
use crate::policy::pattern::{Anchor, PatternKind};
use crate::policy::rule::Rule;
use crate::text::Text;
use crate::{Context, Decision};

/// Directories at the root of common systems. The policy may be written for another machine than this.
const TOP_DIRECTORIES: &[&str] = &["Users", "etc", "home", "mnt", "opt", "root", "tmp", "usr", "var"];

/// Why, and the fix.
type Reason = (String, String);

pub(super) fn check(rule: &Rule, format: Format, context: &Context) -> Option<Problem> {
    let (why, fix) = match &rule.pattern.kind {
        PatternKind::Wildcard { text, .. } if !rule.permissions.bash => path_wildcard(rule, text, context),
        PatternKind::Wildcard { .. } => command(rule, command_of(rule)?, format),
        PatternKind::Regex(text) => regex(text),
        PatternKind::Path { anchor, glob } => named_parameter(rule, format)
            .or_else(|| path_syntax(glob))
            .or_else(|| path_anchor(rule, anchor, glob, format, context)),
        PatternKind::External(_) => None,
    }?;
    Some(Problem::new(Kind::NeverMatches, rule, format!("`{}` never matches: {why}", rule.pattern()), fix))
}

fn command(rule: &Rule, text: &str, format: Format) -> Option<Reason> {
    operator(text).map(joins_commands).or_else(|| named_parameter(rule, format)).or_else(|| {
        let (why, mended) = misplaced_star(rule, text, format)?;
        Some((why.to_owned(), format!("write {}", as_rule(&mended, format))))
    })
}

/// Slips with `:*`, which Claude Code alone reads as ` *`, and only at the end. Gives the mended wildcard.
fn misplaced_star(rule: &Rule, text: &str, format: Format) -> Option<(&'static str, String)> {
    let start = text.strip_suffix(" *").filter(|_| rule.pattern().ends_with(":*)"));
    // After a further word, a colon may be part of a name, as in `npm run test:*`.
    let after_program = text.split_once(":*").filter(|(program, _)| !program.contains(' '));
    match (start, after_program) {
        (Some(start), _) if start.ends_with(' ') => {
            Some(("`:*` brings its own space, so this needs two", format!("{} *", start.trim_end())))
        }
        (Some(start), _) if start.ends_with(['=', ':']) || is_start_of_program(start) => {
            Some(("`:*` begins a new word", format!("{start}*")))
        }
        (_, Some((program, rest))) if !program.contains('*') && !Deed::is_label(program) => {
            let why = match format {
                Format::Claude => "`:*` has its meaning only at the end",
                Format::Native | Format::OpenCode => {
                    "`:*` is Claude Code's notation, and here asks for a colon"
                }
            };
            Some((why, format!("{program} *{rest}")))
        }
        _ => None,
    }
}

/// `./scripts/` or `mkfs.`
fn is_start_of_program(text: &str) -> bool {
    !text.contains(' ') && text.len() > 1 && text.ends_with(['/', '.', '-'])
}

/// `Read(path:.env)`
fn named_parameter(rule: &Rule, format: Format) -> Option<Reason> {
    let (tool, specifier) = rule.pattern().split_once('(').filter(|_| format == Format::Claude)?;
    let (name, rest) = specifier.split_once([':', '='])?;
    let names = if rule.permissions.bash {
        &["command", "cmd"][..]
    } else {
        &["path", "file", "file_path", "pattern"]
    };
    // `command` is a program too.
    (names.contains(&name) && rest != "*)").then(|| {
        (format!("`{name}` is taken as part of the pattern"), format!("write `{tool}({}`", rest.trim_start()))
    })
}

fn joins_commands(operator: &str) -> Reason {
    let why = format!("the commands around `{operator}` are judged one by one");
    (why, "write a rule for each command that matters".into())
}

/// The first operator between two commands, outside quotes and substitutions.
fn operator(text: &str) -> Option<&'static str> {
    let (mut quote, mut depth) = (None, 0_usize);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match (c, quote) {
            ('\\', None | Some('"')) => _ = chars.next(),
            (_, Some(open)) => quote = quote.filter(|_| c != open),
            ('\'' | '"' | '`', None) => quote = Some(c),
            ('(', None) => depth += 1,
            (')', None) => depth = depth.saturating_sub(1),
            _ if depth > 0 || text[..at].ends_with('>') => {}
            _ => match ["&&", "||", "|", ";"].into_iter().find(|it| text[at..].starts_with(it)) {
                None => {}
                found => return found,
            },
        }
    }
    None
}

/// Looks only at the literals that every match must hold.
fn regex(text: &str) -> Option<Reason> {
    let hir = regex_syntax::parse(text).ok().filter(|_| !text.contains(['\'', '"']))?;
    let HirKind::Concat(parts) = hir.kind() else {
        return literal(&hir).and_then(operator).map(joins_commands);
    };
    operator(&parts.iter().filter_map(literal).collect::<Vec<_>>().join(" ")).map(joins_commands)
}

fn literal(hir: &Hir) -> Option<&str> {
    match hir.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).ok(),
        _ => None,
    }
}

/// OpenCode's wildcards are matched against whole paths, which are relative inside the workspace.
fn path_wildcard(rule: &Rule, text: &str, context: &Context) -> Option<Reason> {
    if let Some(relative) = text.strip_prefix("./") {
        return Some(("paths are spelled without `./`".into(), format!("write `{relative}`")));
    }
    if text.ends_with('/') {
        return Some(("no file's path ends with a slash".into(), format!("write `{text}*`")));
    }
    let absolute = with_home(text, context);
    let relative = context
        .workspace
        .path
        .leads_to(Text::new(&absolute))?
        .known()
        .filter(|_| rule.action == Decision::Allow)?;
    let why = "an allow matches a path as authored, and inside the workspace that is relative";
    Some((why.into(), format!("write `{}`", if relative.is_empty() { "*" } else { relative })))
}

fn path_syntax(glob: &str) -> Option<Reason> {
    if glob.split('/').any(|name| name == "$HOME" || name == "${HOME}") {
        return Some(("variables are not expanded in a path".into(), "write `~` for home".into()));
    }
    let braces = glob.split_once('{').and_then(|(_, rest)| rest.split_once('}'));
    if braces.is_some_and(|(inside, _)| inside.contains(',')) {
        return Some(("gitignore patterns have no `{a,b}`".into(), "write a pattern for each choice".into()));
    }
    let climbs = glob.split('/').any(|name| name == "..");
    climbs.then(|| ("paths are matched with `..` resolved".into(), "write the absolute path".into()))
}

/// A leading slash is the project for Claude Code and the root for us, and each is taken for the other.
fn path_anchor(
    rule: &Rule,
    anchor: &Anchor,
    glob: &str,
    format: Format,
    context: &Context,
) -> Option<Reason> {
    let directory = directory_of(anchor, context)?;
    let first = glob.split('/').next().filter(|first| !first.is_empty())?;
    let is_in = |directory: &AbsPath| directory.as_path().join(first).exists();
    let is_top = TOP_DIRECTORIES.contains(&first);
    match format {
        Format::Claude => {
            let (tool, path) = rule.pattern().split_once('(')?;
            let is_absolute =
                is_top || is_in(&AbsPath::root()) || path.starts_with(context.workspace.path.coded());
            (path.starts_with('/') && !path.starts_with("//") && is_absolute && !is_in(directory))
                .then(|| (format!("one slash starts from {directory}"), format!("write `{tool}(/{path}`")))
        }
        Format::Native => (rule.pattern().starts_with('/')
            && !is_top
            && !is_in(&AbsPath::root())
            && is_in(&context.workspace.path))
        .then(|| ("a leading slash is the root of the file system".into(), format!("write `./{glob}`"))),
        Format::OpenCode => None,
    }
}
