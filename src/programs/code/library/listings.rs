//! Functions that give names of files. Like a program's listing, theirs is walked only if a rule needs it.

use super::files::option;
use crate::fs::walk::{Admit, Descent, Links, WalkEntry};
use crate::programs::Role;
use crate::programs::code::Language;
use crate::programs::code::machine::{Act, Arguments, Machine, listing_at};
use crate::programs::code::value::{Shape, Value};
use crate::programs::walkers;
use crate::programs::walkers::pattern::Wildcard;
use crate::text::{Hole, NamePart, Text, TextBuf};

/// Listings are few, so one is costly.
const LISTING_STEPS: usize = 1_000;
/// Components of a pattern. A longer one takes all that is below its start.
const COMPONENTS: usize = 63;

/// The hole for a name that a descent takes from a root, as the code would get it.
fn listed(machine: &mut Machine, root: &Text, descent: &Descent) -> Option<TextBuf> {
    let directories = machine.directories();
    let [directory] = &directories[..] else { return Some(root.join_path(Text::PATH)) };
    let root = directory.join_path(root);
    if !root.is_known() || !machine.spend(LISTING_STEPS) {
        return None;
    }
    machine.record(Act::Use(if root.is_surely_empty() { ".".into() } else { root.clone() }, Role::List));
    // After a change of directory, only an absolute name is the same for the code and for the program.
    let start = machine.reading.directory();
    let root = if directory.is_surely_empty() { root } else { start.join_path(root) };
    Some(machine.reading.listed(&root, descent))
}

fn below(depth: usize) -> Descent {
    Descent::new(Links::Root)
        .with(move |it: &WalkEntry| Admit { take: it.depth > 0, enter: it.depth < depth })
}

/// What each directory of a value holds. One that is itself from a listing is a step of a walk, so all that
/// lies below that listing's root is taken.
fn children(machine: &mut Machine, directory: &Value, depth: usize) -> Vec<TextBuf> {
    let roots = if directory.is_absent() { vec![".".into()] } else { directory.texts() };
    machine.mention(&Value::data(directory.origins.clone()), false);
    let child = |root: TextBuf| {
        let Some((outer, _)) = root.first_listing() else { return listed(machine, &root, &below(depth)) };
        let outer = listing_at(outer, machine.reading)?;
        let name = listed(machine, &outer.root, &below(usize::MAX))?;
        machine.walks.extend(name.first_listing().map(|(listing, _)| listing));
        Some(name)
    };
    roots.into_iter().filter_map(child).collect()
}

fn some(machine: &mut Machine, shapes: impl IntoIterator<Item = Shape>) -> Value {
    let element: Value = shapes.into_iter().collect();
    machine.list([if element.shapes.is_empty() { Shape::Data.into() } else { element }], false)
}

/// The names in a directory; in JavaScript perhaps those of a whole tree, or entries with a `name`.
pub(super) fn names(machine: &mut Machine, it: &Arguments) -> Value {
    let is_recursive = option(machine, it, "recursive").may_hold();
    let paths = children(machine, &it.get(0, "path"), if is_recursive { usize::MAX } else { 1 });
    machine
        .walks
        .extend(paths.iter().filter_map(|path| Some(path.first_listing()?.0)).filter(|_| is_recursive));
    let gives_entries = option(machine, it, "withFileTypes").may_hold();
    let shape = |path: TextBuf| match path {
        _ if gives_entries => Shape::Path(path),
        _ if is_recursive => Shape::Text(path.clone() + "/" + walkers::base(&path)),
        _ => Shape::Text(walkers::base(&path)),
    };
    let names = some(machine, paths.into_iter().map(shape));
    machine.call_back(it, &names);
    names
}

pub(super) fn entries(machine: &mut Machine, it: &Arguments) -> Value {
    let paths = children(machine, &it.get(0, "path"), 1);
    some(machine, paths.into_iter().map(Shape::Path))
}

/// Rows of a directory, the directories in it and the files in it.
pub(super) fn walk(machine: &mut Machine, it: &Arguments) -> Value {
    let is_path = matches!(it.at(0).only(), Some(Shape::Path(_)));
    let mut rows = Vec::new();
    for path in children(machine, &it.get(0, "top"), usize::MAX) {
        let Some((listing, _)) = path.first_listing() else { continue };
        machine.walks.push(listing);
        let part = |part| Hole::listed(listing, part).to_text();
        let directory = if is_path { Shape::Path } else { Shape::Text }(part(NamePart::Directory));
        let row = [directory.into(), some(machine, []), some(machine, [Shape::Text(part(NamePart::Base))])];
        rows.push(machine.list(row, true));
    }
    rows.extend(rows.is_empty().then(|| Shape::Data.into()));
    machine.list(rows, false)
}

/// `glob.glob` and its like in JavaScript, which pass over hidden names.
pub(super) fn glob(machine: &mut Machine, it: &Arguments) -> Value {
    let mut patterns = it.get(0, "pathname");
    if let Some(items) = machine.items(&patterns) {
        patterns = items.into_iter().collect();
    }
    let takes_hidden = option(machine, it, "include_hidden").or(option(machine, it, "dot")).may_hold();
    let descends = machine.language == Language::JavaScript || option(machine, it, "recursive").may_hold();
    let root = option(machine, it, "root_dir").or(option(machine, it, "cwd"));
    let root = if root.is_absent() { Value::text("") } else { root };
    let names = matching(machine, &root, &patterns, Globbing { takes_hidden, descends });
    let names = some(machine, names.into_iter().map(Shape::Text));
    machine.call_back(it, &names);
    names
}

pub(super) fn path_glob(machine: &mut Machine, it: &Arguments) -> Value {
    let names =
        matching(machine, &it.at(0), &it.get(1, "pattern"), Globbing { takes_hidden: true, descends: true });
    some(machine, names.into_iter().map(Shape::Path))
}

pub(super) fn recursive_glob(machine: &mut Machine, it: &Arguments) -> Value {
    let pattern = it.get(1, "pattern").map(|pattern| Shape::Text(TextBuf::from("**/") + pattern));
    path_glob(machine, &Arguments::of([it.at(0), pattern]))
}

#[derive(Clone, Copy)]
struct Globbing {
    takes_hidden: bool,
    /// `**` stands for any number of directories.
    descends: bool,
}

fn matching(machine: &mut Machine, roots: &Value, patterns: &Value, how: Globbing) -> Vec<TextBuf> {
    let mut names = Vec::new();
    let joined = super::files::resolve(machine, &Arguments::of([roots.clone(), patterns.clone()]));
    machine.mention(&Value::data(joined.origins.clone()), false);
    for pattern in joined.texts() {
        let fixed = pattern.before(['*', '?', '[', '{']);
        let root = fixed.rsplit_once('/').map_or(TextBuf::default(), |(root, _)| root.to_owned() + "/");
        let rest = pattern.strip_prefix(&root).unwrap_or_default();
        let steps: Vec<_> =
            rest.split('/').filter(|it| !it.is_surely_empty()).map(|it| Component::new(it, how)).collect();
        let admit = move |entry: &WalkEntry| admits(&steps, entry.below.coded(), how);
        names.extend(listed(machine, &root, &Descent::new(Links::Always).with(admit)));
    }
    names
}

/// One component of a pattern.
enum Component {
    Directories,
    Name { pattern: Wildcard, is_hidden: bool },
}

impl Component {
    fn new(component: &Text, how: Globbing) -> Self {
        if component == "**" && how.descends {
            return Self::Directories;
        }
        let is_hidden = component.starts_with(['.', '{']);
        let choices = |(start, rest): (&Text, &Text)| start.to_owned() + "*" + rest.after_last('}');
        Self::Name {
            pattern: Wildcard::new(component.split_once('{').map_or(component.to_owned(), choices)),
            is_hidden,
        }
    }
}

/// Follows the way down to an entry, with a bit for each step that may come next.
fn admits(steps: &[Component], below: &str, how: Globbing) -> Admit {
    if steps.len() > COMPONENTS {
        return Admit::ALL;
    }
    let skipping = |next: u64| {
        let empty = steps.iter().enumerate().filter(|(_, step)| matches!(step, Component::Directories));
        empty.fold(next, |next, (place, _)| next | (next >> place & 1) << (place + 1))
    };
    let next = below.split('/').filter(|name| !name.is_empty()).fold(skipping(1), |next, name| {
        let is_seen = how.takes_hidden || !name.starts_with('.');
        let after = |(place, step): (usize, &Component)| match step {
            _ if next >> place & 1 == 0 => 0,
            Component::Directories => u64::from(is_seen) << place,
            Component::Name { pattern, is_hidden } => {
                u64::from((is_seen || *is_hidden) && pattern.may_match(name)) << (place + 1)
            }
        };
        skipping(steps.iter().enumerate().map(after).fold(0, |all, bit| all | bit))
    });
    Admit { take: next >> steps.len() & 1 == 1, enter: next & ((1 << steps.len()) - 1) != 0 }
}
