//! A map by name that is cheap to copy, and whose copies are cheap to compare.
//!
//! States are copied and compared at every command, so neither may cost more as variables pile up.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

const FAN: usize = 8;
const LEVELS: u32 = 3;

/// A tree of fixed depth over the hashes of names. Copies share what neither has changed. A name that was
/// never set has the default value.
#[derive(Debug, Clone)]
pub(super) struct Table<V>(Option<Rc<Node<V>>>);

#[derive(Debug, Clone)]
struct Node<V> {
    /// The sum of the digests of all entries below.
    digest: u64,
    branches: [Table<V>; FAN],
    entries: Vec<(Rc<str>, V)>,
}

pub(super) fn digest(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn route(name: &str) -> impl Iterator<Item = usize> + use<> {
    let hash = name.bytes().fold(0usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
    (0..LEVELS).map(move |level| hash / FAN.pow(level) % FAN)
}

impl<V> Default for Table<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V: Clone + Default + Eq + Hash> Table<V> {
    pub fn get(&self, name: &str) -> Option<&V> {
        let leaf = route(name).try_fold(self.0.as_ref()?, |node, turn| node.branches[turn].0.as_ref())?;
        leaf.entries.iter().find(|(key, _)| **key == *name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: V) {
        let is_kept = value != V::default();
        let old = self.get(name).map_or(0, |old| digest(&(name, old)));
        let change = if is_kept { digest(&(name, &value)) } else { 0 }.wrapping_sub(old);
        let leaf = route(name).fold(self.changed(change), |node, turn| node.branches[turn].changed(change));
        leaf.entries.retain(|(key, _)| **key != *name);
        leaf.entries.extend(is_kept.then(|| (name.into(), value)));
    }

    fn changed(&mut self, change: u64) -> &mut Node<V> {
        let empty = || Rc::new(Node { digest: 0, branches: Default::default(), entries: Vec::new() });
        let node = Rc::make_mut(self.0.get_or_insert_with(empty));
        node.digest = node.digest.wrapping_add(change);
        node
    }

    pub fn names(&self) -> Vec<Rc<str>> {
        self.differences(&Self::default(), usize::MAX)
    }

    /// The names whose values differ. With more than `most` of them, some may be left out.
    pub fn differences(&self, other: &Self, most: usize) -> Vec<Rc<str>> {
        let mut names = Vec::new();
        // Digests lead straight to most differences, but only a full comparison shows that there are no more.
        self.compare(other, true, most, &mut names);
        if names.len() <= most {
            names.clear();
            self.compare(other, false, most, &mut names);
        }
        names
    }

    fn compare(&self, other: &Self, by_digest: bool, most: usize, names: &mut Vec<Rc<str>>) {
        let (ours, theirs) = (self.0.as_deref(), other.0.as_deref());
        let is_same = ours.map(std::ptr::from_ref) == theirs.map(std::ptr::from_ref)
            || by_digest && ours.map(|node| node.digest) == theirs.map(|node| node.digest);
        if is_same || names.len() > most {
            return;
        }
        let [our_entries, their_entries] =
            [ours, theirs].map(|node| node.map_or(&[][..], |node| &node.entries));
        names.extend(
            our_entries.iter().filter(|it| !their_entries.contains(it)).map(|(name, _)| name.clone()),
        );
        let is_new = |name: &Rc<str>| our_entries.iter().all(|(key, _)| key != name);
        names.extend(their_entries.iter().map(|(name, _)| name.clone()).filter(is_new));
        let none = Self::default();
        for turn in 0..FAN {
            let [ours, theirs] = [ours, theirs].map(|node| node.map_or(&none, |node| &node.branches[turn]));
            ours.compare(theirs, by_digest, most, names);
        }
    }
}
