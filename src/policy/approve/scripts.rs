//! Whether code that is run is the project's own, and keeps to the workspace as far as can be seen.

use super::places::Zone;
use super::{Need, Proof};
use crate::effects::{Effect, Role};
use crate::fs::{AbsPath, Change, Kind, Last, Moment};
use crate::text::Text;
use crate::{FileAccess, Level};

impl Proof<'_> {
    /// Whether text that a program is handed can only name something in the workspace, as `..` may.
    pub(super) fn is_in_workspace(&self, path: &Text, effect: &Effect) -> bool {
        let is_path = path.is_known() && !path.starts_with(['~', '$']) && !path.contains(':');
        let ends = self.analysis.disk.at(effect.moment).resolve(&effect.directory.real, path, Last::Follow);
        is_path && !ends.is_empty() && ends.iter().all(|end| self.places.zone(end) == Zone::Workspace)
    }

    /// What a script on disk is seen to change. What is unknown of it is trusted.
    pub(super) fn changes_by_script(&self, file: &FileAccess) -> Result<(), String> {
        if !matches!(file.role, Role::Edit | Role::Remove) || !file.path.is_known() || file.path.is_stream() {
            return Ok(());
        }
        let targets = file.targets(&self.analysis.disk);
        let mut known = targets.iter().filter(|real| real.is_known());
        known.try_for_each(|real| self.require_changeable(real, file.role == Role::Remove))
    }

    /// A file that is run must be the project's. A link there may lead to an installed interpreter.
    pub(super) fn script(&self, path: &Text, effect: &Effect) -> Need {
        let view = self.analysis.disk.at(effect.moment);
        let resolved = |last| view.resolve(&effect.directory.real, &*view.anchored(path), last);
        for (last, other) in [(Last::Keep, Zone::Workspace), (Last::Follow, Zone::Toolchain)] {
            for real in resolved(last) {
                if !path.is_known() || ![Zone::Workspace, other].contains(&self.places.zone(&real)) {
                    return Err(self.places.outside("it runs", &real));
                }
                if !path.contains('/') && view.kind(&real) == Kind::Missing {
                    return Err(format!("there is no {real}, so a shell would look for one along its PATH"));
                }
                self.require_older(&real, effect.moment)?;
            }
        }
        Ok(Level::Project)
    }

    /// Code that the request itself supplies is not the project's, unless it is built from that.
    pub(super) fn require_older(&self, real: &AbsPath, moment: Moment) -> Result<(), String> {
        let view = self.analysis.disk.at(moment);
        let sources = view.sources(real);
        if let Some(foreign) = sources.iter().skip(1).find(|it| self.places.zone(it) != Zone::Workspace) {
            return Err(self.places.outside("it runs a copy of", foreign));
        }
        let is_supplied = sources.len() > 1
            || view.changes_at(real).iter().any(|(_, it)| !matches!(it, Change::Built | Change::Removed));
        if is_supplied && self.analysis.disk.at(Moment::START).kind(real) == Kind::Missing {
            return Err(format!("it runs {real}, which it makes itself"));
        }
        Ok(())
    }
}
