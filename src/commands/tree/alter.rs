//! Programs that remove files, or change their modes and owners.

use super::reach::Start;
use crate::commands::entry::{Purpose, entry, table};
use crate::commands::{Reach, Reading, Role};
use crate::path::walk::{Admit, Descent, Links};
use crate::path::{Change, Kind};

table! {
    "rm" | "grm" => entry("+gnu +silent <remove>...", "-r|-R|--recursive -f|--force -d|--dir -i -I --interactive=?
        -v|--verbose --one-file-system --no-preserve-root --preserve-root=? --help --version").then(rm),
    "unlink" => entry("+silent <remove>", ""),
    "trash" | "trash-put" | "rimraf" => entry("<remove>...", "").then(remove_trees),
    // A mode such as `-x` looks like options.
    "chmod" => entry("+gnu +silent <text>/--reference,-r,-w,-x,-X,-s,-t,-u,-g,-o,-a <edit>...",
        "-r -w -x -X -s -t -u -g -o -a").and(MODES).then(chmod),
    "chown" | "chgrp" => entry("+gnu +silent <text>/--reference <edit>...", "--from=").and(MODES).then(chown),
}

const MODES: &str =
    "-R|--recursive -H -L -P -h|--no-dereference --dereference --reference=metadata -v|--verbose
    -c|--changes -f|--silent|--quiet --preserve-root --no-preserve-root --help --version";

fn rm(reading: &mut Reading) {
    if reading.has("--recursive") {
        remove_trees(reading);
    }
}

fn remove_trees(reading: &mut Reading) {
    for operand in reading.operands().into_iter().filter(|operand| !operand.text.is_empty()) {
        remove_tree(reading, operand.into());
    }
    reading.repurpose(Purpose::Remove, Purpose::Text);
}

pub(super) fn remove_tree(reading: &mut Reading, start: Start) {
    reading.reach(start.path, start.word, Role::Remove, Reach::Tree(Descent::new(Links::Never)));
    reading.change(start.path, Change::Removed);
}

fn chmod(reading: &mut Reading) {
    change_status(reading, Links::Root);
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
    for operand in reading.operands_for(Purpose::Edit).into_iter().filter(|operand| !operand.text.is_empty())
    {
        if links == Links::Never && reading.is_link(operand.text) {
            reading.file(operand.text, Some(operand.word), Role::Remove);
        } else {
            reading.descend(operand.into(), Role::Edit, &descent);
        }
    }
    reading.repurpose(Purpose::Edit, Purpose::Text);
}
