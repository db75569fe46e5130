//! `shellscope undo`: brings back what the hook saved.

use std::fmt::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use shellscope::{Restoration, Save};

use super::options::WorkspaceArgs;
use crate::failure::{Failure, Outcome};
use crate::{output, process};

const REQUEST_WIDTH: usize = 60;

const EXAMPLES: &str = "\
The hook saves work before a command destroys it. Saves are kept for 14 days, up to 2 GB.
Exit status: 0, 1 when there is no save or something did not come back, or 2 for an error.

Examples:
  shellscope undo              # this workspace's latest save
  shellscope undo --list
  shellscope undo 3fa9c1 --dry-run";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The save, or the start of its id [default: the latest]
    id: Option<String>,

    /// List this workspace's saves, the latest first
    #[arg(long, conflicts_with_all = ["id", "dry_run"])]
    list: bool,

    /// Say what would come back, and change nothing
    #[arg(long)]
    dry_run: bool,

    #[command(flatten)]
    root: WorkspaceArgs,
}

pub(super) fn run(args: &Args) -> Outcome {
    let context = args.root.context()?;
    let store = process::undo_store().ok_or_else(|| Failure::new("set HOME or XDG_STATE_HOME first"))?;
    let saves = store.saves(context.workspace())?;
    let save = match &args.id {
        Some(id) => Some(named(&saves, id)?),
        None if args.list => saves.first(),
        None => latest(&saves, context.workspace()),
    };
    let Some(save) = save else {
        let workspace = context.workspace().to_string_lossy();
        output::print(&format!("Nothing is saved for {}\n", output::escape(&workspace)))?;
        return Ok(if args.list { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    };
    if args.list {
        output::print(&saves.iter().map(row).collect::<String>())?;
        return Ok(ExitCode::SUCCESS);
    }
    let restoration = if args.dry_run { store.preview(save)? } else { store.restore(save)? };
    output::print(&report(save, &restoration, args.dry_run))?;
    let is_whole = restoration.restored().iter().all(|restored| restored.failure().is_none());
    Ok(if is_whole { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The workspace's own latest save, or else that of one around it. A second undo must not take the first one back.
fn latest<'a>(saves: &'a [Save], workspace: &Path) -> Option<&'a Save> {
    let workspace = workspace.canonicalize().ok()?;
    let mut around = workspace.ancestors();
    around.find_map(|above| saves.iter().find(|save| save.workspace() == above && !save.is_of_restore()))
}

fn named<'a>(saves: &'a [Save], id: &str) -> Result<&'a Save, Failure> {
    let problem = match saves.iter().filter(|save| save.id().starts_with(id)).collect::<Vec<_>>()[..] {
        [save] => return Ok(save),
        [] => "no save of this workspace has",
        _ => "several saves have",
    };
    Err(Failure::new(format!("{problem} the id `{id}`; see `shellscope undo --list`")))
}

fn request(save: &Save) -> String {
    output::shorten(save.request(), REQUEST_WIDTH)
}

fn row(save: &Save) -> String {
    format!("{}  {:>14}  `{}`: {}\n", save.id(), age(save), request(save), output::escape(save.summary()))
}

fn age(save: &Save) -> String {
    let seconds = save.time().elapsed().unwrap_or(Duration::ZERO).as_secs();
    let units = [(24 * 60 * 60, "day"), (60 * 60, "hour"), (60, "minute")];
    match units.into_iter().find(|(length, _)| seconds >= *length) {
        Some((length, unit)) if seconds < 2 * length => format!("1 {unit} ago"),
        Some((length, unit)) => format!("{} {unit}s ago", seconds / length),
        None => "just now".to_owned(),
    }
}

fn report(save: &Save, restoration: &Restoration, is_dry: bool) -> String {
    let mut text = format!("Save {}, made {} before `{}`\n", save.id(), age(save), request(save));
    for restored in restoration.restored() {
        let line = match restored.failure() {
            Some(failure) => format!("could not restore {restored}: {failure}"),
            None if is_dry => format!("would restore {restored}"),
            None => format!("restored {restored}"),
        };
        _ = writeln!(text, "  {}", output::escape(&line));
    }
    if restoration.restored().is_empty() {
        text.push_str("  All of it is there already.\n");
    }
    if let Some(replaced) = restoration.replaced() {
        _ = writeln!(
            text,
            "Newer work was in the way. `shellscope undo {}` brings that back.",
            replaced.id()
        );
    }
    text
}
