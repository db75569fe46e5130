//! Resolution as the kernel does it, on the disk and the command's own changes together.

use super::{AbsPath, Change, Disk, Kind, Moment};
use crate::effects::Cause;
use crate::limits;
use crate::text::{Text, TextBuf, text};

/// Links followed for one path, over all its possibilities. Linux gives up after 40.
const LINKS: usize = 64;
/// Copies of copies followed back to their source.
const COPIES: usize = 8;

/// Whether a link at the very end of a path is followed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Last {
    Follow,
    Keep,
}

/// The disk at one moment of the command.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View<'a> {
    pub disk: &'a Disk,
    pub moment: Moment,
}

/// A resolution under way.
struct Route {
    at: AbsPath,
    /// Nothing lies below, so the disk need not be asked.
    missing: bool,
    rest: TextBuf,
}

impl View<'_> {
    /// Where `path` may really lead from the real directory `from`: links are followed before `..`,
    /// also when the end does not exist. There is more than one answer only where the command may
    /// have made or removed a link, and none for a loop.
    pub fn resolve(&self, from: &AbsPath, path: impl AsRef<Text>, last: Last) -> Vec<AbsPath> {
        let mut ends = Vec::new();
        let mut routes = vec![self.route(from, path.as_ref())];
        let (mut links, mut looks) = (0, self.looks());
        'routes: while let Some(Route { mut at, mut missing, rest }) = routes.pop() {
            // Links that the command has made can lead many ways, each of them through all its changes.
            let looked = std::mem::replace(&mut looks, self.looks());
            let cost = (looks - looked).div_ceil(limits::LOOKS_PER_ENTRY);
            if cost > 0 && matches!(self.disk.spend(cost), Err(Cause::Limit(_))) {
                return vec![AbsPath::unknown()];
            }
            let mut names = Some(&*rest);
            while let Some(current) = names {
                let (name, after) =
                    current.split_once('/').map_or((current, None), |(name, after)| (name, Some(after)));
                names = after;
                at.push(name);
                missing &= name != "..";
                if name.is_one_of(&["", ".", ".."]) || after.is_none() && last == Last::Keep {
                    continue;
                }
                let (targets, may_be_plain) = self.links(&at, from, &mut missing);
                for target in targets {
                    links += 1;
                    let rest = after.map_or(target.clone(), |after| text!("{target}/{after}"));
                    if links <= LINKS {
                        routes.push(self.route(&at.parent(), &rest));
                    } else if self.disk.links_made() > 0 {
                        ends.push(AbsPath::unknown());
                    }
                }
                if !may_be_plain {
                    continue 'routes;
                }
            }
            ends.push(at);
        }
        ends.sort();
        ends.dedup();
        ends
    }

    /// `path` from a directory, as absolute text. Links stay as they are, except before a `..`.
    pub fn spell(&self, logical: &AbsPath, real: &AbsPath, path: &Text) -> AbsPath {
        let path = self.anchored(path);
        let climb = path.starts_before('/').chain([&*path]).rfind(|way| way.after_last('/') == "..");
        let Some(way) = climb else { return logical.join(&*path) };
        let rest = path.strip_prefix(way).unwrap_or_default();
        let by_text = logical.join(way);
        let ends = self.resolve(real, way, Last::Follow);
        let agrees = ends.contains(&by_text) || ends == self.resolve(real, &by_text, Last::Follow);
        ends.into_iter().next().filter(|_| !agrees).unwrap_or(by_text).join(rest.trim_start_matches('/'))
    }

    pub fn has_changes(&self) -> bool {
        self.moment > Moment::START
    }

    fn looks(&self) -> usize {
        if self.has_changes() { self.disk.looks() } else { 0 }
    }

    fn route(&self, from: &AbsPath, path: &Text) -> Route {
        let (at, rest) = match path.strip_prefix('/') {
            None => (from.clone(), path),
            Some(rest) => {
                self.disk.shortcut(path).map_or((AbsPath::root(), rest), |(real, rest)| (real.clone(), rest))
            }
        };
        Route { at, missing: false, rest: rest.to_owned() }
    }

    /// The targets that `path` may have as a link, and whether it may be no link.
    fn links(&self, path: &AbsPath, directory: &AbsPath, missing: &mut bool) -> (Vec<TextBuf>, bool) {
        // On this disk, these would describe our own process and not the shell's.
        if let Some(rest) = path.strip_prefix("/proc/") {
            let (process, name) = rest.split_once('/').unwrap_or((rest, Text::EMPTY));
            let is_shell = process.is_one_of(&["self", "thread-self"]) || !process.is_known();
            return match name.base_name().coded() {
                "cwd" if is_shell => (vec![directory.text().into()], false),
                "cwd" => (vec![AbsPath::unknown().text().into()], false),
                "fd" if is_shell => (vec!["/dev/fd".into()], false),
                "root" => (vec!["/".into()], false),
                _ => (Vec::new(), true),
            };
        }
        if path.text() == "/dev/stdin" {
            return (vec!["/dev/fd/0".into()], false);
        }
        if path.is_one_of(&["/dev/fd", "/dev/stdout", "/dev/stderr"]) {
            *missing = true;
        }
        let kind = if *missing { Kind::Missing } else { self.disk.kind(path) };
        *missing = kind == Kind::Missing;
        let mut targets = Vec::new();
        if kind == Kind::Link {
            targets.push(self.disk.link_target(path));
        }
        let mut may_be_plain = kind != Kind::Link;
        if self.moment > Moment::START {
            may_be_plain |= self.may_be_removed(path);
            for (index, source) in self.sources(path).iter().enumerate() {
                if index > 0 && self.disk.kind(source) == Kind::Link {
                    targets.push(self.disk.link_target(source));
                }
                targets.extend(self.changes_at(source).into_iter().filter_map(|(_, change)| match change {
                    Change::Link(target) => Some(target),
                    _ => None,
                }));
            }
            targets.sort();
            targets.dedup();
        }
        (targets, may_be_plain)
    }

    /// The target of the link at a real path, if it is certain.
    pub fn link_target(&self, path: &AbsPath) -> Option<TextBuf> {
        (self.kind(path) == Kind::Link).then(|| self.disk.link_target(path))
    }

    /// The targets, as spelled, that a real path may have as a link.
    pub fn link_targets(&self, path: &AbsPath) -> Vec<TextBuf> {
        self.links(path, path, &mut false).0
    }

    /// What the command may have done to exactly this real path, oldest first.
    pub fn changes_at(&self, path: &Text) -> Vec<(Moment, Change)> {
        self.disk.changes().at(path, self.moment).to_vec()
    }

    /// The real paths below a real directory that the command may have changed.
    pub fn changed_below(&self, directory: &AbsPath) -> Vec<AbsPath> {
        self.disk.changes().below(directory, self.moment).filter_map(AbsPath::new).collect()
    }

    /// Calls `visit` with each change to the path or a directory above it, and the rest of the path.
    fn each_change_above(&self, path: &Text, mut visit: impl FnMut(Moment, &Change, &Text)) {
        if self.moment == Moment::START {
            return;
        }
        let mut changes = self.disk.changes();
        for above in path.starts_before('/').chain([path]) {
            let directory = if above.is_surely_empty() { Text::new("/") } else { above };
            let rest = path.strip_prefix(above).unwrap_or_default().trim_start_matches('/');
            let history = changes.at(directory, self.moment);
            history.iter().for_each(|(moment, change)| visit(*moment, change, rest));
            changes.looks += 1 + history.len();
        }
    }

    /// The path itself, then each path that it may be a copy of.
    pub fn sources(&self, path: &AbsPath) -> Vec<AbsPath> {
        let mut sources = vec![path.clone()];
        for index in 0..COPIES {
            let Some(copy) = sources.get(index).cloned() else { break };
            self.each_change_above(&copy, |_, change, rest| {
                if let Change::CopyOf(source) = change {
                    let source = AbsPath::root().join(source).join(rest);
                    if sources.len() < COPIES && !sources.contains(&source) {
                        sources.push(source);
                    }
                }
            });
        }
        sources
    }

    /// The last moment at which the command may have removed a real path.
    pub fn last_removal(&self, path: &Text) -> Option<Moment> {
        let mut last = None;
        self.each_change_above(path, |moment, change, _| {
            if *change == Change::Removed {
                last = last.max(Some(moment));
            }
        });
        last
    }

    fn may_be_removed(&self, path: &Text) -> bool {
        self.last_removal(path).is_some()
    }

    /// What is at a real path; `Unknown` where the command may have changed that.
    pub fn kind(&self, path: &AbsPath) -> Kind {
        let kind = self.disk.kind(path);
        if self.moment == Moment::START {
            return kind;
        }
        let mut changed =
            kind == Kind::Missing && self.disk.changes().below(path, self.moment).next().is_some();
        self.each_change_above(path, |_, change, rest| {
            changed |= match change {
                Change::Removed => kind != Kind::Missing,
                Change::CopyOf(_) | Change::Built => kind == Kind::Missing,
                _ => kind == Kind::Missing && rest.is_surely_empty(),
            };
        });
        if changed { Kind::Unknown } else { kind }
    }

    /// What `path` leads to from the real directory `from`, with all links followed.
    pub fn kind_from(&self, from: &AbsPath, path: impl AsRef<Text>) -> Kind {
        match self.resolve(from, path, Last::Follow).as_slice() {
            [] => Kind::Missing,
            [only] => self.kind(only),
            _ => Kind::Unknown,
        }
    }

    /// The names that a real directory may hold, sorted.
    pub fn names(&self, directory: &AbsPath) -> Result<Vec<TextBuf>, Cause> {
        let mut names = Vec::new();
        for source in self.sources(directory) {
            names.extend(self.disk.names(&source)?);
            for changed in self.changed_below(&source) {
                names.extend(source.leads_to(&changed).map(|rest| rest.before('/').to_owned()));
            }
        }
        names.sort();
        names.dedup();
        Ok(names)
    }

    /// The text of the regular file at a real path before the command runs, if `wanted` accepts its
    /// start. It is cut just past the limit on text.
    pub fn read(&self, path: &AbsPath, wanted: impl Fn(&str) -> bool) -> Option<String> {
        self.disk.read_if(path, limits::TEXT_BYTES + 1, wanted)
    }
}
