//! Keeps a report short, and its advice worth following.

use std::collections::HashMap;

use super::Problem;

/// Up to so many problems with one cause are each reported.
const FEW: usize = 3;
/// Runs of lines that are listed.
const RUNS: usize = 8;

/// Where the fix is to write a rule that the file has already, it is to remove this one.
pub(super) fn spare_needless_advice(problem: &mut Problem) {
    let Some(advised) = problem.fix.strip_prefix("write `").and_then(|rest| rest.strip_suffix('`')) else {
        return;
    };
    let spellings = [advised.to_owned(), advised.replace(" *)", ":*)")];
    let is_written = |rule: &&String| {
        ['"', '\''].iter().any(|quote| problem.source.text.contains(&format!("{quote}{rule}{quote}")))
    };
    if let Some(rule) = spellings.iter().find(is_written) {
        problem.fix = format!("remove it, as the file has `{rule}` already");
    }
}

/// Of many problems with one cause in one file, keeps the first, which then gives the lines of the others.
pub(super) fn without_repeats(problems: Vec<Problem>) -> Vec<Problem> {
    let mut groups: HashMap<_, Vec<Problem>> = HashMap::new();
    for problem in problems {
        let is_removal = problem.fix.starts_with("remove");
        let key = (problem.source.file.clone(), problem.kind.name(), problem.topic.clone(), is_removal);
        groups.entry(key).or_default().push(problem);
    }
    let mut kept = Vec::new();
    for mut group in groups.into_values() {
        if group.len() > FEW {
            let others = group.split_off(1);
            group[0].cause += &format!("; likewise {} more, on {}", others.len(), lines(&others));
        }
        kept.append(&mut group);
    }
    kept.sort_by(|a, b| super::place(a).cmp(&super::place(b)));
    kept
}

/// "lines 2-5, 9" for problems in one file, in its order.
fn lines(problems: &[Problem]) -> String {
    let (mut line, mut counted) = (1, 0);
    let mut runs: Vec<(usize, usize)> = Vec::new();
    for problem in problems {
        line +=
            problem.source.text.get(counted..problem.span.start).unwrap_or_default().matches('\n').count();
        counted = problem.span.start;
        match runs.last_mut() {
            Some((_, last)) if line <= *last + 1 => *last = line,
            _ => runs.push((line, line)),
        }
    }
    let shown = |(first, last): &(usize, usize)| {
        if first == last { first.to_string() } else { format!("{first}-{last}") }
    };
    let listed: Vec<_> =
        runs.iter().take(RUNS).map(shown).chain((runs.len() > RUNS).then(|| "…".into())).collect();
    let noun = if matches!(runs[..], [(first, last)] if first == last) { "line" } else { "lines" };
    format!("{noun} {}", listed.join(", "))
}
