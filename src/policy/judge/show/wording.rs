//! What a stopped flow would have done, and the way that works.

use crate::effects::Role;
use crate::effects::flow::{Content, Flow, Sieve, Sink};
use crate::policy::judge::Judge;
use crate::policy::verdict::{Finding, Ground};
use crate::secrets::is_settings_file;
use crate::text::Text;

pub(super) fn told(finding: Finding, content: &Content, flow: &Flow, judge: &Judge) -> Finding {
    let what = match (content, finding.path(), &finding.ground) {
        (Content::File(_), None, _) => return finding,
        (Content::File(_), Some(path), Ground::Unresolved(_)) => format!("a file that may be {path}"),
        (Content::File(_), Some(path), _) => path.to_owned(),
        (Content::Variable(_), _, Ground::Unresolved(_)) => format!("{}, if it is set", finding.subject),
        (.., Ground::Unresolved(_)) => format!("{}, which may hold secrets", finding.subject),
        _ => finding.subject.clone(),
    };
    let event = match &flow.sink {
        Sink::Agent => format!("shows {what}"),
        Sink::File(path) | Sink::Copy(path) => {
            format!("copies {what} to {}, which no rule covers", path.display())
        }
        Sink::Network => format!("sends {what} to another machine"),
        Sink::Commit => format!("commits {what}"),
        Sink::Unknown => format!("hands {what} to code that is out of sight"),
    };
    let advice = advice(&finding, content, flow, judge).filter(|_| finding.hint.is_none());
    Finding { event: Some(event), advice, ..finding }
}

fn advice(finding: &Finding, content: &Content, flow: &Flow, judge: &Judge) -> Option<String> {
    let path = match content {
        Content::Variable(name) => {
            return Some(for_variable(name) + "; list the names of all variables with `env | cut -d= -f1`");
        }
        Content::Credentials { command, is_sure: true } => {
            return Some(format!("hand it over unseen, as in `TOKEN=$({command}) PROGRAM`"));
        }
        Content::Credentials { .. } => return Some("list only the names, with `| cut -d= -f1`".to_owned()),
        Content::File(_) if finding.unresolved().is_some() => return Some("spell the path out".to_owned()),
        Content::File(_) => finding.path()?,
    };
    let near = finding.directory().and_then(|directory| path.strip_prefix(directory)?.strip_prefix('/'));
    let quoted = shell_words::quote(near.unwrap_or(path));
    let is_edited = !judge.is_command && judge.analysis.files().iter().any(|file| file.role == Role::Edit);
    Some(match (&flow.sink, &*flow.sieves) {
        (Sink::Commit, _) => "leave it out, and add it to .gitignore".to_owned(),
        // One variable that was loaded from it, and not a list of all.
        (_, [Sieve::Setting(name), rest @ ..]) if !matches!(rest, [Sieve::Prefix(_), ..]) => {
            for_variable(name)
        }
        _ if !is_settings_file(Text::new(path).base_name().coded()) => {
            format!(
                "give its path to the program that needs it; test what it holds with `grep -c PATTERN {quoted}`"
            )
        }
        _ if is_edited => format!("change it with `sed -i`, or add to it with `echo NAME=value >> {quoted}`"),
        _ => format!("load it with `source {quoted}`; list its names with `cut -d= -f1 {quoted}`"),
    })
}

fn for_variable(name: &str) -> String {
    format!("give \"${name}\" to the program that needs it; test it with `[ -n \"${name}\" ]`")
}
