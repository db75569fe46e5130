//! Tells the plain commands that bash and zsh surely read alike. Most requests are such.

use super::ir::*;
use super::scan::is_zsh_keyword;

/// A simple command without expansions.
pub(crate) struct PlainCommand {
    pub words: Vec<String>,
    pub is_piped: bool,
}

/// The commands of a text that was read as bash, if zsh would surely give them the same words and streams.
pub(crate) fn plain_commands(text: &str, script: &List) -> Option<Vec<PlainCommand>> {
    if text.contains(['$', '`']) || script.iter().any(|statement| statement.background) {
        return None;
    }
    let pipelines =
        script.iter().flat_map(|it| [&it.first].into_iter().chain(it.rest.iter().map(|it| &it.1)));
    pipelines.flat_map(|it| it.stages.iter().map(|stage| plain(stage, it.stages.len() > 1))).collect()
}

fn plain(command: &Command, is_piped: bool) -> Option<PlainCommand> {
    let CommandKind::Simple { assignments, arguments } = &command.kind else { return None };
    let mut descriptors = if is_piped { vec![0, 1] } else { Vec::new() };
    for redirect in &command.redirects {
        let descriptor = match (&redirect.descriptor, redirect.operator) {
            (Descriptor::Default, RedirectOperator::HereDocument) => 0,
            (Descriptor::Default, RedirectOperator::Write | RedirectOperator::Append) => 1,
            (Descriptor::Number(2), RedirectOperator::Write | RedirectOperator::DuplicateOutput) => 2,
            _ => return None,
        };
        // Zsh joins two streams where bash keeps the last.
        literal(&redirect.target).filter(|_| !descriptors.contains(&descriptor))?;
        descriptors.push(descriptor);
    }
    let word = |argument: &Argument| if let Argument::Word(word) = argument { literal(word) } else { None };
    let words: Vec<_> = arguments.iter().map(word).collect::<Option<_>>()?;
    let name = words.first()?;
    (assignments.is_empty() && !name.contains('=') && !is_zsh_keyword(name))
        .then_some(PlainCommand { words, is_piped })
}

fn literal(word: &Word) -> Option<String> {
    let is_special = |text: &str| {
        text.contains(['*', '?', '[', '(', '{', '}'])
            || text.starts_with(['=', '!'])
            || text.starts_with('~') && !text.starts_with("~/")
            || text.contains("=~")
    };
    let texts = word.parts.iter().map(|part| match part {
        Part::Bare(text) if !is_special(text) => Some(text.as_str()),
        Part::Quoted(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}
