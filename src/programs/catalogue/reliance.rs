//! How far the output that an entry works out can be relied on. By default a program may fail, or print nothing.

use crate::fs::{Kind, Moment};
use crate::programs::entry::Purpose;
use crate::programs::{Printing, Reading, Reliance, walkers};
use crate::text::Text;

pub(in crate::programs) fn reliance(reading: &Reading, output: &Text) -> Reliance {
    if cannot_fail(reading, output) {
        Reliance::Sure
    } else if repeats(reading) {
        Reliance::AnyNumberOfLines
    } else if reading.line.entry.settings().answers {
        Reliance::OnlyIfItSucceeds
    } else {
        Reliance::OrNothing
    }
}

/// What the program does to a line of its output that stands for many.
pub(in crate::programs) fn printing(reading: &Reading) -> Printing {
    match &*reading.line.name {
        "echo" => Printing::Joined,
        "xargs" if reading.operands().is_empty() && reading.count("--max-args") != Some(1) => {
            Printing::Joined
        }
        _ if walkers::keeps_one_line(reading) => Printing::OneLine,
        _ => Printing::Lines,
    }
}

/// Whether nothing can go wrong with these arguments, on this disk.
fn cannot_fail(reading: &Reading, output: &Text) -> bool {
    let (line, operands) = (&reading.line, reading.operands());
    let only = |names: &[&str]| line.options.iter().all(|option| names.contains(&&*option.name));
    let are_declared = line.options.iter().all(|option| line.entry.option(&option.name).is_some());
    let is_way = |above: &Text| above.is_surely_empty() || reading.kind(above) == Kind::Directory;
    let is_there = |path: &Text| {
        path.is_known() && reading.kind(path) != Kind::Missing && path.starts_before('/').all(is_way)
    };
    let has_parent = |path: &Text| is_there(&(path.split_after_last('/').0.to_owned() + "."));
    match &*line.name {
        "echo" | "printf" => true,
        "dirname" => are_declared,
        "basename" => are_declared && (operands.len() < 2 || reading.has_any(&["--multiple", "--suffix"])),
        "date" => only(&["--utc", "--iso-8601"]) && operands.len() < 2,
        "whoami" | "nproc" | "id" | "uname" | "hostname" => {
            operands.is_empty() && only(&["--user", "--group", "-s", "-m", "-r"])
        }
        "sed" if walkers::only_picks_lines(reading) => false,
        "seq" | "printenv" | "git rev-parse" => output.is_known(),
        "mktemp" => {
            // Following the call records its file, after which the folder seems to be there.
            let before = reading.call.view.disk.at(Moment::START);
            let parent = output.split_after_last('/').0.to_owned() + ".";
            let is_template = operands.len() < 2 && operands.iter().all(|it| it.text.contains("XXX"));
            are_declared
                && is_template
                && parent.is_known()
                && before.kind_from(reading.call.directory, parent) != Kind::Missing
        }
        "realpath" | "readlink" => {
            let must_exist =
                reading.call.words.iter().any(|word| word.starts_with('-') && word.contains('e'));
            let works = |path: &Text| if must_exist { is_there(path) } else { has_parent(path) };
            are_declared
                && operands.iter().all(|operand| !operand.text.is_surely_empty() && works(operand.text))
        }
        "wc" | "md5sum" | "sha1sum" | "sha256sum" => {
            are_declared && operands.iter().all(|it| is_there(it.text) && reading.kind(it.text) == Kind::File)
        }
        // A filter whose input is known, or that passes it on.
        _ => {
            let is_worked_out = |input: &Text| input.is_known() && output.is_known();
            let is_passed_on = |input: &Text| input == output && matches!(&*line.name, "cat" | "tee");
            !line.options.iter().any(|it| it.name.starts_with("--") && line.entry.option(&it.name).is_none())
                && reading.operands_for(Purpose::Read).iter().all(|operand| operand.text == "-")
                && reading.call.input.is_some_and(|input| is_worked_out(input) || is_passed_on(input))
                && line.name != "which"
        }
    }
}

/// Whether one line with a hole stands for several.
fn repeats(reading: &Reading) -> bool {
    let is_open = |input: &Text| input.has_open_lines() || input.first_listing().is_some();
    match &*reading.line.name {
        "seq" | "pgrep" | "pidof" | "grep" | "rg" | "xxd" => true,
        // Where the names cannot be listed, they have a shape.
        "ls" | "find" | "fd" | "git ls-files" | "git diff" | "git status" | "git grep" => true,
        "git remote" | "git name-rev" | "git for-each-ref" | "git branch" => !reading.has("--show-current"),
        "git merge-base" => reading.has("--all"),
        "git describe" => reading.operands().len() > 1,
        "git rev-list" | "git log" => !reading.has_any(&["--count", "-1"]),
        "wc" | "head" | "tail" => false,
        "awk" | "sed" | "sort" | "shuf" => reading
            .call
            .input
            .is_none_or(|input| is_open(input) || input.contains(Text::ANY) || input.lines().count() > 1),
        _ => reading.call.input.is_some_and(is_open),
    }
}
