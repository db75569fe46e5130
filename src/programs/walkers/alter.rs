//! Programs that remove files, or change their modes and owners.

use super::reach::Start;
use crate::effects::Fate;
use crate::fs::walk::{Admit, Descent, Links};
use crate::fs::{Change, Kind};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::vouch::usual;
use crate::programs::{Reach, Reading, Role};
use crate::text::Text;

table! {
    "rm" => entry(
        "+gnu +silent +vouched <remove>...",
        "-r|-R|--recursive -f|--force -d|--dir -i -I --interactive=? -v|--verbose --one-file-system \
         ^--no-preserve-root --preserve-root=? --help --version",
    ).then(rm),
    "grm" => entry(
        "+gnu +silent <remove>...",
        "-r|-R|--recursive -f|--force -d|--dir -i -I --interactive=? -v|--verbose --one-file-system \
         --no-preserve-root --preserve-root=? --help --version",
    ).then(rm),
    "unlink" => entry("+silent +vouched <remove>", ""),
    "rimraf" => entry("<remove>...", "").then(remove_trees),
    "trash" | "trash-put" => entry("<remove>...", "").then(|it| it.with_fate(Fate::Moved, remove_trees)),
    // A mode such as `-x` looks like options.
    "chmod" => entry(
        "+gnu +silent +vouched <text>/--reference,-r,-w,-x,-X,-s,-t,-u,-g,-o,-a <edit>...",
        "-r -w -x -X ^-s -t -u -g -o -a",
    ).and(MODES).then(chmod).provided(usual::mode),
    "chown" | "chgrp" => entry("+gnu +silent <text>/--reference <edit>...", "--from=").and(MODES).then(chown),
}

const MODES: &str = "-R|--recursive ^-H ^-L -P -h|--no-dereference --dereference ^--reference=metadata \
    -v|--verbose -c|--changes -f|--silent|--quiet --preserve-root --no-preserve-root --help --version";

fn rm(reading: &mut Reading) {
    let fate = if reading.asks_first("-i") { Fate::Moved } else { Fate::Removed };
    reading.with_fate(fate, remove);
}

fn remove(reading: &mut Reading) {
    if reading.has("--recursive") {
        remove_trees(reading);
    } else {
        for operand in reading.claim(Purpose::Remove) {
            let is_directory =
                reading.kind(operand.text) == Kind::Directory && !reading.is_link(operand.text);
            let is_refused = is_directory && !reading.has("--dir");
            reading.apply(operand, if is_refused { Purpose::Metadata } else { Purpose::Remove });
        }
    }
}

pub(in crate::programs) fn remove_trees(reading: &mut Reading) {
    for operand in reading.operands().into_iter().filter(|operand| !operand.text.is_surely_empty()) {
        remove_tree(reading, operand.into());
    }
    reading.repurpose(Purpose::Remove, Purpose::Text);
}

pub(super) fn remove_tree(reading: &mut Reading, start: Start) {
    reading.reach(start.path, start.word, Role::Remove, Reach::Tree(Descent::new(Links::Never)));
    reading.change(start.path, Change::Removed);
}

fn chmod(reading: &mut Reading) {
    // For later commands, a directory that cannot be entered or a file that cannot be read is as good as gone.
    let mode = reading.operands_for(Purpose::Text).first().map(|mode| mode.text);
    let takes = |right: char| {
        mode.map_or(reading.has_any(&[&format!("-{right}"), "--reference"]), |it| may_take(it, right))
    };
    let (takes_reading, takes_entry) = (takes('r'), takes('x'));
    for operand in reading.operands_for(Purpose::Edit) {
        if takes_reading || takes_entry && reading.kind(operand.text) == Kind::Directory {
            reading.change(operand.text, Change::Removed);
        }
    }
    change_status(reading, Links::Root);
}

/// Whether a mode may take the right `r` or `x` from the owner.
fn may_take(mode: &Text, right: char) -> bool {
    let Some(mode) = mode.known() else { return true };
    if let Ok(bits) = u32::from_str_radix(mode, 8) {
        return bits & if right == 'r' { 0o400 } else { 0o100 } == 0;
    }
    let takes = |clause: &str| {
        let (who, change) = clause.split_at(clause.find(['+', '-', '=']).unwrap_or(0));
        let names_it = change.to_lowercase().contains(right);
        (who.is_empty() || who.contains(['u', 'a'])) && change.contains(if names_it { '-' } else { '=' })
    };
    mode.split(',').any(takes)
}

fn chown(reading: &mut Reading) {
    change_status(reading, Links::Never);
}

/// `habit` is what a recursive call does with links unless it is told.
fn change_status(reading: &mut Reading, habit: Links) {
    let is_recursive = reading.has("--recursive");
    let links = match reading.last_of(&["-H", "-L", "-P"]).filter(|_| is_recursive) {
        Some("-H") => Links::Root,
        Some("-L") => Links::Always,
        Some(_) => Links::Never,
        None if reading.has("--no-dereference") => Links::Never,
        None if is_recursive => habit,
        None => return,
    };
    // With `-H`, chown does not enter the links that it meets, but it changes what they point to.
    let through_links = links == Links::Root && habit == Links::Never;
    let descent = Descent::new(links)
        .with(move |entry| Admit { take: through_links || entry.kind != Kind::Link, enter: is_recursive });
    for operand in
        reading.operands_for(Purpose::Edit).into_iter().filter(|operand| !operand.text.is_surely_empty())
    {
        if links == Links::Never && reading.is_link(operand.text) {
            reading.with_fate(Fate::Kept, |it| it.file(operand.text, Some(operand.word), Role::Remove));
        } else {
            reading.descend(operand.into(), Role::Edit, &descent);
        }
    }
    reading.repurpose(Purpose::Edit, Purpose::Text);
}
