//! Refspecs, and the several ways to switch branches or discard changes.

use super::{Earlier, program, reading};
use crate::effects::{Deed, Likeness, Synonym};
use crate::fs::Kind;
use crate::programs::line::Given;
use crate::programs::{Call, Reading};
use crate::text::{Text, TextBuf};

/// Options are repeated beside each refspec, so their number is bounded.
const OPTIONS: usize = 16;
const SUBCOMMANDS: [&str; 4] = ["push", "checkout", "switch", "restore"];

pub(super) fn add(call: &Call, earlier: &mut Earlier, all: &mut Vec<Synonym>) {
    let names_one = || call.words.iter().any(|word| SUBCOMMANDS.iter().any(|name| word == name));
    if program(call.words) != "git" || !names_one() {
        return;
    }
    let reading = reading(call);
    match &*reading.line.name {
        "git push" => push(&reading, earlier, all),
        "git checkout" => checkout(&reading, earlier, all),
        "git switch" => switch(&reading, earlier, all),
        "git restore" if !reading.has("--staged") || reading.has("--worktree") => {
            all.push(git(&["checkout", "--"], operands(&reading), Likeness::Kin(2)));
        }
        _ => {}
    }
}

fn git<'a>(start: &[&'a str], rest: impl IntoIterator<Item = &'a Text>, likeness: Likeness) -> Synonym {
    let start = ["git"].iter().chain(start).map(|word| Text::new(word));
    Synonym::new(start.chain(rest).map(Text::to_owned).collect(), likeness)
}

fn operands<'a>(reading: &Reading<'a>) -> Vec<&'a Text> {
    reading.line.operands.iter().map(|operand| operand.text).collect()
}

/// Each branch that is pushed to, alone and by its plain name, with what its refspec says as options.
fn push(reading: &Reading, earlier: &Earlier, all: &mut Vec<Synonym>) {
    let operands = operands(reading);
    let remote = operands.first().copied().unwrap_or(Text::new("origin"));
    let checkout = reading.call.view.disk.checkout(reading.directory().as_path());
    let outside = |name: String| Text::from_outside(&name).into_owned();
    let current = earlier.branch.clone().or_else(|| checkout.as_ref()?.branch().map(outside));
    let is_many = reading.has_any(&["--all", "--mirror"]);
    let refspecs = match operands.get(1..).unwrap_or_default() {
        [] if reading.has("--tags") && !is_many => &[][..],
        [] => &[Text::new("HEAD")],
        given => given,
    };
    let is_lease =
        reading.last_of(&["--force-with-lease", "--no-force-with-lease"]) == Some("--force-with-lease");
    let default =
        checkout.filter(|_| is_lease).and_then(|it| it.default_branch(remote.known()?)).map(outside);
    let is_default = |branch: &Text| match &default {
        Some(default) => *default == branch,
        None => branch == "main" || branch == "master",
    };
    let options: Vec<_> =
        reading.line.options.iter().filter(|it| !it.global).take(OPTIONS).map(spelled).collect();
    let mut may_be_default = is_many;
    for refspec in refspecs {
        let unforced = refspec.trim_start_matches('+');
        let target = unforced.after_last(':').trim_start_matches("refs/heads/").trim_start_matches("heads/");
        let target = if target == "HEAD" || target == "@" { current.as_deref() } else { Some(target) };
        // A name that is known only at run time is most likely the current one.
        let likely = target.filter(|target| target.as_hole().is_none()).or(current.as_deref());
        may_be_default |= likely.is_none_or(is_default);
        let is_deletion = unforced.starts_with(':') && unforced != ":";
        let implied = [(refspec.starts_with('+'), "--force"), (is_deletion, "--delete")];
        let implied = implied.into_iter().filter(|(is_so, _)| *is_so).map(|(_, option)| Text::new(option));
        let words =
            implied.chain(options.iter().map(|option| &**option)).chain([remote, target.unwrap_or(unforced)]);
        if target.is_some_and(|target| target != *refspec) || refspec.starts_with('+') || refspecs.len() > 1 {
            all.push(git(&["push"], words, Likeness::Same));
        }
    }
    if is_lease && may_be_default && !crate::programs::is_rehearsal(reading.call.words) {
        all.push(Deed::DefaultBranch.of("git push --force-with-lease"));
    }
}

fn spelled(option: &Given) -> TextBuf {
    option.value.iter().fold(TextBuf::from(&*option.name), |name, value| name + "=" + value.text)
}

fn checkout(reading: &Reading, earlier: &mut Earlier, all: &mut Vec<Synonym>) {
    let operands = operands(reading);
    let is_path =
        |word: &&Text| **word == *"." || !matches!(reading.kind(word), Kind::Missing | Kind::Unknown);
    if let Some(new) = ["-b", "-B", "--orphan"].iter().find_map(|option| reading.value(option)) {
        earlier.branch = Some(new.text.to_owned());
        let start = if reading.has("-B") { "-C" } else { "-c" };
        return all.push(git(&["switch", start], [new.text].into_iter().chain(operands), Likeness::Kin(2)));
    }
    let first_path = reading.line.separator.or_else(|| operands.iter().take(2).position(is_path));
    match first_path.and_then(|first| operands.get(first..)).filter(|paths| !paths.is_empty()) {
        Some(paths) => {
            all.push(git(&["checkout", "--"], paths.iter().copied(), Likeness::Same));
            all.push(git(&["restore"], paths.iter().copied(), Likeness::Same));
        }
        None => {
            earlier.branch = operands.first().map(|branch| (*branch).to_owned()).or(earlier.branch.take());
            all.push(git(&["switch"], operands, Likeness::Kin(2)));
        }
    }
}

fn switch(reading: &Reading, earlier: &mut Earlier, all: &mut Vec<Synonym>) {
    let new = [("--create", "-b"), ("--force-create", "-B")].into_iter();
    let new = new.filter_map(|(option, short)| Some([Text::new(short), reading.value(option)?.text])).next();
    let operands = operands(reading);
    let branch = new.map(|[_, name]| name).or(operands.first().copied());
    earlier.branch = branch.map(Text::to_owned).or(earlier.branch.take());
    let force = reading.has("--force").then_some(Text::new("--force"));
    all.push(git(
        &["checkout"],
        force.into_iter().chain(new.into_iter().flatten()).chain(operands),
        Likeness::Kin(2),
    ));
}
