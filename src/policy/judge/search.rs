//! What a partly known path could turn out to be.

use super::files::{Objection, Objections};
use super::paths::{PathRules, Stop};
use crate::FileAccess;
use crate::effects::{Cause, Reach, Role};
use crate::fs::walk::{Descent, Listing, Visit};
use crate::fs::{AbsPath, Kind, Last, View};
use crate::policy::rule::Rule;
use crate::text::glob::Glob;
use crate::text::unknown::{self, ANY, PATH};

impl<'a> PathRules<'a> {
    /// Adds the rules that could apply to a real path with unknown parts. A new file can have any name,
    /// but only one that exists can be read or removed.
    pub fn examine_unknown(&self, file: &FileAccess, real: &AbsPath, objections: &mut Objections<'a>) {
        let view = self.disk.at(file.moment);
        let cause = if unknown::is_known(&file.spelled) { Cause::Directory } else { Cause::Path };
        let mut shapes = self.shapes(real, may_climb(real, view));
        if !matches!(file.reach, Reach::Itself) && real.contains(unknown::may_leave) {
            shapes.extend(shapes.iter().map(|shape| format!("{shape}/{PATH}")).collect::<Vec<_>>());
        }
        if file.role == Role::Edit {
            let stop = shapes
                .iter()
                .flat_map(|shape| self.possible(shape, false))
                .max_by_key(|stop| stop.rule.action);
            if let Some(stop) = stop {
                return objections.add(Objection::Possible(stop.rule, cause, None));
            }
        }
        if !real.contains(unknown::may_leave) {
            return self.examine_matches(file, real, cause, objections);
        }
        let found = shapes.iter().find_map(|shape| self.search(shape, file.role, view));
        found.into_iter().for_each(|(rule, found)| {
            objections.add(Objection::Possible(
                rule,
                found.as_ref().err().copied().unwrap_or(cause),
                found.ok(),
            ));
        });
    }

    /// A rule that protects some file that exists.
    pub fn anything_to_read(&self, view: View) -> Option<&'a Rule> {
        let shapes = self.shapes(&AbsPath::root().join(PATH.to_string()), false);
        shapes.iter().find_map(|shape| self.search(shape, Role::Read, view)).map(|(rule, _)| rule)
    }

    /// The path, and the forms that it takes where its unknown part is empty, leads into one of the
    /// roots or, if it `may_climb`, holds `..`.
    fn shapes(&self, real: &str, may_climb: bool) -> Vec<String> {
        let (Some((start, _)), Some((_, end))) =
            (real.split_once(unknown::may_leave), real.rsplit_once(unknown::may_leave))
        else {
            return vec![real.to_owned()];
        };
        let start = if may_climb { "/" } else { start };
        let roots = self
            .roots
            .workspace
            .into_iter()
            .chain(self.roots.home.into_iter().flatten())
            .chain(self.detour_targets());
        let mut shapes = vec![if may_climb { format!("/{PATH}{end}") } else { real.to_owned() }];
        for start in roots
            .filter(|root| root.starts_with(start))
            .map(|root| format!("{root}/"))
            .chain([start.to_owned()])
        {
            let without = end.starts_with('/').then(|| format!("{}{end}", start.trim_end_matches('/')));
            for shape in [format!("{start}{PATH}{end}")].into_iter().chain(without) {
                if !shapes.contains(&shape) {
                    shapes.push(shape);
                }
            }
        }
        shapes
    }

    /// Judges each path on disk that fits one whose unknown parts are all within names.
    fn examine_matches(
        &self,
        file: &FileAccess,
        real: &AbsPath,
        cause: Cause,
        objections: &mut Objections<'a>,
    ) {
        let view = self.disk.at(file.moment);
        let mut paths = vec![AbsPath::root()];
        for name in real.split('/') {
            if unknown::is_known(name) {
                paths.iter_mut().for_each(|path| path.push(name));
                continue;
            }
            let (glob, mut next) = (Glob::of_text(name), Vec::new());
            for directory in paths.iter().flat_map(|path| view.resolve(path, path, Last::Follow)) {
                match view.names(&directory) {
                    Ok(names) => next.extend(
                        names
                            .iter()
                            .filter(|name| unknown::is_known(name) && glob.matches(name))
                            .map(|name| directory.join(name)),
                    ),
                    Err(cause) => {
                        let below = if matches!(file.reach, Reach::Itself) {
                            real.to_string()
                        } else {
                            format!("{real}{PATH}")
                        };
                        return self.note_failure(
                            Err(cause),
                            self.possible(&below, false).first().map(|stop| stop.rule),
                            objections,
                        );
                    }
                }
            }
            paths = next;
        }
        let mut found = Objections::default();
        for path in paths.iter().filter(|path| view.kind_from(path, path) != Kind::Missing) {
            // A link to an unknown place is not followed again, so that this ends.
            if !found.are_final(self)
                && view.resolve(path, path, Last::Follow).iter().all(|real| unknown::is_known(real))
            {
                self.examine(&file.respelled(path.to_string(), self.disk), &mut found);
            }
        }
        found.into_possible(cause).for_each(|objection| objections.add(objection));
    }

    /// A protected file that exists and fits the shape, or why the disk cannot say.
    fn search(&self, shape: &str, role: Role, view: View) -> Option<(&'a Rule, Result<String, Cause>)> {
        let known = AbsPath::root().join(shape).known_directory();
        let workspace = self.roots.workspace[1];
        let is_above_workspace = known.leads_to(workspace).is_some();
        let fits = Glob::of_text(shape);
        let mut walks: Vec<(AbsPath, Vec<&Stop>)> = Vec::new();
        for stop in self.possible(shape, role == Role::List) {
            let directories = stop.starts.last().and_then(|start| AbsPath::new(&start[..=start.rfind('/')?]));
            // A rule for any place is about the workspace, unless the path surely leads elsewhere.
            let root =
                directories.unwrap_or_else(|| if is_above_workspace { workspace } else { &known }.clone());
            let root = if root.leads_to(&known).is_some() { &known } else { &root };
            match walks.iter_mut().find(|(other, _)| other == root) {
                Some((_, stops)) => stops.push(stop),
                None => walks.push((root.clone(), vec![stop])),
            }
        }
        // A link inside a directory that the path names may lead to any protected file.
        let stops: Vec<_> = self.stops.iter().collect();
        let is_named = !is_above_workspace
            && workspace.leads_to(&known).is_some()
            && role != Role::Remove
            && view.disk.is_used();
        walks.extend(is_named.then_some((known, stops)));
        let (found, stops) = walks.iter().find_map(|(root, stops)| {
            Some((self.first_fit(root, &fits, stops, role, view).transpose()?, stops))
        })?;
        let rule = found
            .as_ref()
            .ok()
            .and_then(|real| self.stop(real, real, role == Role::List))
            .map(|hit| hit.rule);
        Some((rule.or(stops.first().map(|stop| stop.rule))?, found))
    }

    fn first_fit(
        &self,
        root: &AbsPath,
        fits: &Glob,
        stops: &[&Stop],
        role: Role,
        view: View,
    ) -> Result<Option<String>, Cause> {
        let mut found = None;
        let listing =
            Listing { directory: AbsPath::root(), root: root.to_string(), descent: Descent::default() };
        listing.walk(view, &mut |entry, _| {
            let is_link = entry.kind == Kind::Link && role != Role::Remove;
            if (is_link || self.is_suspect(stops, entry.real, entry.kind == Kind::Directory))
                && fits.may_match(entry.spelled)
            {
                let last = if is_link { Last::Follow } else { Last::Keep };
                found = view.resolve(root, entry.real, last).into_iter().find(|real| {
                    let kind = view.kind(real);
                    let is_wanted = role == Role::Remove
                        || kind != Kind::Missing && (kind == Kind::Directory) == (role == Role::List);
                    is_wanted && self.stop(entry.real, real, kind == Kind::Directory).is_some()
                });
            }
            match found {
                Some(_) => Visit::Stop,
                None if entry.is_directory() && self.skips(entry.real) => Visit::Skip,
                None => Visit::Continue,
            }
        })?;
        Ok(found.map(|real| real.to_string()))
    }
}

/// Whether a `..` in a program's output could lead out of the path. It takes a directory to climb from.
fn may_climb(real: &AbsPath, view: View) -> bool {
    let Some((start, _)) = real.split_once(ANY) else { return false };
    let name = start.rsplit('/').next().unwrap_or_default();
    let has_match = |names: Vec<String>| names.iter().any(|other| other.starts_with(name));
    "..".starts_with(name)
        || !unknown::is_known(start)
        || view.names(&real.known_directory()).map_or(true, has_match)
}
