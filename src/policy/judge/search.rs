//! What a partly known path could turn out to be.

use super::files::{Objection, Objections};
use super::paths::{PathRules, Stop};
use crate::FileAccess;
use crate::effects::{Cause, Reach, Role};
use crate::fs::walk::{Descent, Listing, Visit};
use crate::fs::{AbsPath, Kind, Last, View};
use crate::policy::rule::Rule;
use crate::text::glob::Glob;
use crate::text::{Hole, Text, TextBuf, text};

const PATH: &Text = Text::PATH;

impl<'a> PathRules<'a> {
    /// Adds the rules that could apply to a real path with unknown parts. A new file can have any name,
    /// but only one that exists can be read or removed.
    pub fn examine_unknown(&self, file: &FileAccess, real: &AbsPath, objections: &mut Objections<'a>) {
        let view = self.disk.at(file.moment);
        let cause = if file.spelled.is_known() { Cause::Directory } else { Cause::Path };
        let mut shapes = self.shapes(real, may_climb(real, view));
        if !matches!(file.reach, Reach::Itself) && real.may_leave() {
            shapes.extend(shapes.iter().map(|shape| text!("{shape}/{PATH}")).collect::<Vec<_>>());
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
        if !real.may_leave() {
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
        let shapes = self.shapes(&AbsPath::unknown(), false);
        shapes.iter().find_map(|shape| self.search(shape, Role::Read, view)).map(|(rule, _)| rule)
    }

    /// The path, and the forms that it takes where its unknown part is empty, leads into one of the
    /// roots or, if it `may_climb`, holds `..`.
    fn shapes(&self, real: &Text, may_climb: bool) -> Vec<TextBuf> {
        let (Some(start), Some((_, _, end))) =
            (real.before_hole(Hole::may_leave), real.split_at_last_hole(Hole::may_leave))
        else {
            return vec![real.to_owned()];
        };
        let start = if may_climb { Text::new("/") } else { start };
        let roots = self
            .roots
            .workspace
            .into_iter()
            .chain(self.roots.home.into_iter().flatten())
            .chain(self.detour_targets());
        let mut shapes = vec![if may_climb { text!("/{PATH}{end}") } else { real.to_owned() }];
        for start in roots
            .filter(|root| root.starts_with(start))
            .map(|root| text!("{root}/"))
            .chain([start.to_owned()])
        {
            let without = end.starts_with('/').then(|| text!("{}{end}", start.trim_end_matches('/')));
            for shape in [text!("{start}{PATH}{end}")].into_iter().chain(without) {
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
            if name.is_known() {
                paths.iter_mut().for_each(|path| path.push(name));
                continue;
            }
            let (glob, mut next) = (Glob::of_text(name.coded()), Vec::new());
            for directory in paths.iter().flat_map(|path| view.resolve(path, path, Last::Follow)) {
                match view.names(&directory) {
                    Ok(names) => next.extend(
                        names
                            .iter()
                            .filter(|name| name.is_known() && glob.matches(name.coded()))
                            .map(|name| directory.join(name)),
                    ),
                    Err(cause) => {
                        let below = if matches!(file.reach, Reach::Itself) {
                            real.text().to_owned()
                        } else {
                            text!("{real}{PATH}")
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
                && view.resolve(path, path, Last::Follow).iter().all(|real| real.is_known())
            {
                self.examine(&file.respelled(path.text().to_owned(), self.disk), &mut found);
            }
        }
        found.into_possible(cause).for_each(|objection| objections.add(objection));
    }

    /// A protected file that exists and fits the shape, or why the disk cannot say.
    fn search(&self, shape: &Text, role: Role, view: View) -> Option<(&'a Rule, Result<TextBuf, Cause>)> {
        let known = AbsPath::root().join(shape).known_directory();
        let workspace = self.roots.workspace[1];
        let is_above_workspace = known.leads_to(workspace).is_some();
        let fits = Glob::of_text(shape.coded());
        let mut walks: Vec<(AbsPath, Vec<&Stop>)> = Vec::new();
        for stop in self.possible(shape, role == Role::List) {
            let directories =
                stop.starts.last().and_then(|start| AbsPath::new(start.split_after_last('/').0));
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
    ) -> Result<Option<TextBuf>, Cause> {
        let mut found = None;
        let listing =
            Listing { directory: AbsPath::root(), root: root.text().to_owned(), descent: Descent::default() };
        listing.walk(view, &mut |entry, _| {
            let is_link = entry.kind == Kind::Link && role != Role::Remove;
            if (is_link || self.is_suspect(stops, entry.real, entry.kind == Kind::Directory))
                && fits.may_match(entry.spelled.coded())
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
        Ok(found.map(|real| real.text().to_owned()))
    }
}

/// Whether a `..` in a program's output could lead out of the path. It takes a directory to climb from.
fn may_climb(real: &AbsPath, view: View) -> bool {
    let Some(start) = real.before_hole(|hole| hole == Hole::ANY) else { return false };
    let name = start.after_last('/');
    let has_match = |names: Vec<TextBuf>| names.iter().any(|other| other.starts_with(name));
    Text::new("..").starts_with(name)
        || !start.is_known()
        || view.names(&real.known_directory()).map_or(true, has_match)
}
