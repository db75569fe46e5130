//! The level that the use of a file needs.

use super::places::Zone;
use super::{Need, Proof};
use crate::effects::{Effect, Fate, Reach, Role};
use crate::fs::walk::Links;
use crate::fs::{AbsPath, Kind};
use crate::text::{Hole, Text};
use crate::{FileAccess, Level};

/// The shell gives process substitutions the descriptors from here down.
const PIPES: std::ops::RangeInclusive<u32> = 50..=63;

fn changes(file: &FileAccess) -> bool {
    matches!(file.role, Role::Edit | Role::Remove | Role::Mention { may_edit: true })
}

impl Proof<'_> {
    pub(super) fn file(&self, file: &FileAccess) -> Need {
        let disk = &self.analysis.disk;
        let spelled = &file.spelled;
        if spelled.first_listing().is_some() {
            let mut highest = Level::Read;
            self.each_name(spelled, file.moment, |name| {
                highest = highest.max(self.file(&file.respelled(name.put_into(&file.spelled), disk))?);
                Ok(())
            })?;
            // The listing may have grown by the time the command runs.
            return Ok(if changes(file) { Level::Write } else { highest });
        }
        if file.path.is_stream() {
            return self.stream(file);
        }
        if self.is_range(file) {
            return Ok(Level::Read);
        }
        let mut targets = file.targets(disk);
        // A job in the background may meet a link that a later command makes.
        if disk.links_made() > 0 && file.role != Role::Remove {
            targets.extend(FileAccess { moment: disk.now().moment, ..file.clone() }.targets(disk));
        }
        if targets.is_empty() {
            return Err(format!("{} leads nowhere", file.shown_path()));
        }
        for real in targets.iter().filter(|real| !self.is_no_path(file, real)) {
            if changes(file) { self.change(file, real) } else { self.look(file, real) }?;
        }
        Ok(if changes(file) { Level::Write } else { Level::Read })
    }

    pub(super) fn peek(&self, path: &Text, effect: &Effect) -> Need {
        let (view, directory) = (self.analysis.disk.at(effect.moment), effect.directory.clone());
        self.file(&FileAccess {
            role: Role::Metadata,
            reach: Reach::Itself,
            fate: Fate::Kept,
            spelled: path.to_owned(),
            path: view.spell(&directory.logical, &directory.real, path),
            directory,
            moment: effect.moment,
            span: effect.span(),
            word: None,
            invocation: None,
            from_disk: false,
        })
    }

    /// Git follows no link below its work tree, but the shell does for a redirection.
    fn is_gits_own(&self, file: &FileAccess) -> bool {
        let call = file.invocation.filter(|index| self.versioned.contains(index));
        call.is_some_and(|index| file.word.is_some() || file.span == self.analysis.invocations()[index].span)
    }

    /// Whether the path may lead elsewhere than the disk says. To rule that out takes trust in the project.
    pub(super) fn may_be_swapped(&self, file: &FileAccess) -> bool {
        let is_below =
            |real: &AbsPath| real != self.places.workspace && self.places.zone(real) == Zone::Workspace;
        self.swaps_files && !self.is_gits_own(file) && file.targets(&self.analysis.disk).iter().any(is_below)
    }

    /// `main..$branch` names commits.
    fn is_range(&self, file: &FileAccess) -> bool {
        let word = &file.spelled;

        !changes(file)
            && !word.is_known()
            && !word.may_leave()
            && word.base_name().contains("..")
            && !word.starts_with(['/', '.'])
            && word.split('/').all(|name| name != "..")
            && self.is_gits_own(file)
    }

    /// Text such as `/api/users`, on a machine without `/api`.
    fn is_no_path(&self, file: &FileAccess, real: &AbsPath) -> bool {
        let top = || AbsPath::root().join(real.split('/').nth(1).unwrap_or_default());
        matches!(file.role, Role::Mention { .. }) && self.analysis.disk.now().kind(&top()) == Kind::Missing
    }

    fn may_be_run(&self, file: &FileAccess) -> bool {
        matches!(file.role, Role::Read | Role::Mention { may_edit: false })
            && file.word.is_some()
            && file.invocation.is_some_and(|index| self.trusting.contains(&index))
    }

    /// Writing to another descriptor's name opens its file anew.
    fn stream(&self, file: &FileAccess) -> Need {
        let name = file.path.name();
        let is_pipe = name.parse().is_some_and(|number| PIPES.contains(&number));
        let is_harmless = match file.role {
            Role::Remove => false,
            _ if name == "null" => true,
            _ if changes(file) => is_pipe || name.is_one_of(&["stdout", "stderr", "1", "2"]),
            _ => (is_pipe || name.is_one_of(&["stdin", "0", "zero"])) && !self.may_be_run(file),
        };
        if is_harmless {
            Ok(Level::Read)
        } else {
            Err(format!("nothing vouches for this use of {}", file.path))
        }
    }

    fn look(&self, file: &FileAccess, real: &AbsPath) -> Result<(), String> {
        let places = &self.places;
        let is_shallow = matches!(file.role, Role::List | Role::Metadata) && !file.is_recursive();
        match places.zone(real) {
            Zone::Workspace if self.may_be_run(file) && file.role == Role::Read => {
                self.require_older(real, file.moment)?;
            }
            Zone::Workspace => {}
            _ if self.may_be_run(file) => return Err(places.outside("it may run", real)),
            Zone::Elsewhere if file.role == Role::Metadata && places.is_system_directory(real) => {}
            Zone::Elsewhere => return Err(places.outside("it looks at", real)),
            _ if places.is_above_home(real) && !is_shallow => return Err(places.outside("it looks at", real)),
            _ => {}
        }
        match &file.reach {
            Reach::Tree(descent) if descent.links == Links::Always => {
                self.walk(file, &file.spelled, descent, |entry| {
                    let real = AbsPath::root().join(entry.real);
                    if places.zone(&real) == Zone::Elsewhere {
                        Err(places.outside("it looks at", &real))
                    } else {
                        Ok(())
                    }
                })
            }
            _ => Ok(()),
        }
    }

    fn change(&self, file: &FileAccess, real: &AbsPath) -> Result<(), String> {
        let is_removed = file.role == Role::Remove;
        self.require_changeable(real, is_removed)?;
        // Tools find such a file by its name, wherever a link of that name leads.
        if self.places.workspace.leads_to(&file.path).is_some() {
            self.require_passive(&file.path, is_removed)?;
        }
        if self.analysis.disk.at(file.moment).kind(real) == Kind::Special {
            return Err(format!("{real} is no ordinary file"));
        }
        let is_whole = match &file.reach {
            Reach::Itself => is_removed || self.places.workspace != real && file.role == Role::Edit,
            Reach::Tree(descent) => is_removed && descent.filters.is_empty(),
            Reach::Mirror { .. } => false,
            Reach::Inside => true,
        };
        if is_whole && self.places.is_top(real) {
            return Err(format!("it changes all of {real}"));
        }
        if self.takes_all_temporary_files(file, real) {
            return Err("it changes every temporary file, those of other programs too".to_owned());
        }
        match &file.reach {
            Reach::Inside if !file.invocation.is_some_and(|index| self.trusting.contains(&index)) => {
                Err(format!("it makes files of unknown names in {}", file.shown_path()))
            }
            Reach::Tree(descent) if !is_whole => self.walk(file, &file.spelled, descent, |entry| {
                self.require_changeable(&AbsPath::root().join(entry.real), is_removed)
            }),
            Reach::Mirror { source, descent } => self.walk(file, source, descent, |entry| {
                let copy = file.respelled(file.spelled.join_path(entry.below), &self.analysis.disk);
                let targets = FileAccess { role: Role::Edit, ..copy }.targets(&self.analysis.disk);
                // What a link that is copied leads to is not written.
                let targets = if entry.kind == Kind::Link { vec![real.join(entry.below)] } else { targets };
                targets.iter().try_for_each(|target| self.require_changeable(target, false))
            }),
            _ => Ok(()),
        }
    }

    fn takes_all_temporary_files(&self, file: &FileAccess, real: &AbsPath) -> bool {
        let is_top = |path: &AbsPath| self.places.zone(path) == Zone::Temporary && self.places.is_top(path);
        let is_star = self.text.get(file.span()).is_some_and(|word| word == "*" || word.ends_with("/*"));
        is_star && is_top(&real.parent())
            || file.role == Role::Edit && matches!(file.reach, Reach::Tree(_)) && is_top(real)
    }

    pub(super) fn require_changeable(&self, real: &AbsPath, is_removed: bool) -> Result<(), String> {
        self.changes.one_more()?;
        // No name that matters is spelled with a number.
        let is_plain = || real.holes().all(|hole| hole != Hole::LETTERS);
        match self.places.zone(real) {
            Zone::Workspace if is_plain() => {}
            Zone::Temporary => {}
            _ => return Err(self.places.outside("it changes", real)),
        }
        self.require_passive(real, is_removed)
    }

    fn require_passive(&self, path: &AbsPath, is_removed: bool) -> Result<(), String> {
        if self.places.runs_by_itself(path, is_removed) {
            return Err(format!("it changes {}, which tools act on by themselves", path.display()));
        }
        Ok(())
    }
}
