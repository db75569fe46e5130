//! What one variable holds.

use std::hash::{Hash, Hasher};

use rpds::RedBlackTreeMap;

use super::flows::Origins;
use crate::text::{Text, TextBuf};

/// Different elements that a loose array remembers before they are widened into one.
const LOOSE_ELEMENTS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Index(i64),
    Name(String),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Array {
    /// Persistent, so that adding one does not copy the others.
    pub elements: RedBlackTreeMap<Key, TextBuf>,
    /// The keys and the length are unknown: any element may stand anywhere, any number of times.
    pub loose: bool,
    /// Of each positional parameter; empty if none has any.
    pub origins: Vec<Origins>,
}

/// By the last element alone, so that adding one costs the same for any length.
impl Hash for Array {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.elements.size(), self.elements.last().map(|(_, text)| text), self.loose).hash(hasher);
    }
}

impl Array {
    pub fn new(elements: impl IntoIterator<Item = TextBuf>, loose: bool) -> Self {
        Self { elements: (0..).map(Key::Index).zip(elements).collect(), loose, origins: Vec::new() }
    }

    /// Any number of elements like this one.
    pub fn of_any(element: &Text) -> Self {
        Self::new([element.into()], true)
    }

    pub fn values(&self) -> Vec<TextBuf> {
        self.elements.values().cloned().collect()
    }

    pub fn next_index(&self) -> i64 {
        match self.elements.last() {
            Some((Key::Index(last), _)) => last.saturating_add(1),
            _ => 0,
        }
    }

    /// Whether the elements come in a known order. Those of an associative array do not.
    pub fn is_ordered(&self) -> bool {
        !self.loose && (self.elements.size() < 2 || matches!(self.elements.last(), Some((Key::Index(_), _))))
    }

    /// An array that covers both.
    pub fn join(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        let mut values = [self.values(), other.values()].concat();
        values.sort();
        values.dedup();
        if values.len() > LOOSE_ELEMENTS {
            values = vec![Text::any_of(&values)];
        }
        let all = Origins::all(self.origins.iter().chain(&other.origins));
        Self { origins: Vec::from_iter((!all.is_empty()).then_some(all)), ..Self::new(values, true) }
    }

    /// Of the positional parameter at this index, or of them all.
    pub fn origins_at(&self, index: Option<usize>) -> Origins {
        match index.filter(|_| !self.loose) {
            Some(index) => self.origins.get(index).cloned().unwrap_or_default(),
            None => Origins::all(&self.origins),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) enum Value {
    #[default]
    Unset,
    Text(TextBuf),
    Array(Array),
}

impl Value {
    pub fn into_array(self) -> Array {
        match self {
            Self::Unset => Array::default(),
            Self::Text(text) => Array::new([text], false),
            Self::Array(array) => array,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Attributes {
    pub exported: bool,
    pub readonly: bool,
    pub integer: bool,
    pub associative: bool,
    pub reference: bool,
    pub lower: bool,
    pub upper: bool,
    pub lifetime: Lifetime,
}

impl Attributes {
    /// Whether an assignment works alike under both.
    pub fn are_like(self, other: Self) -> bool {
        Self { exported: other.exported, lifetime: other.lifetime, ..self } == other
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Lifetime {
    #[default]
    Usual,
    /// Assigned in front of a command, and to be undone after it.
    Temporary,
    /// It was temporary until that command exported it.
    Kept,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Variable {
    pub value: Value,
    pub may_be_unset: bool,
    pub attributes: Attributes,
    /// `read` or `for` has set it, so the hole of a listing in it is one name and not several.
    pub is_one_item: bool,
    /// It was given a program's whole listing.
    pub is_list: bool,
    pub origins: Origins,
}

impl Variable {
    pub fn text(text: impl Into<TextBuf>) -> Self {
        Self { value: Value::Text(text.into()), ..Self::default() }
    }

    pub fn array(array: Array) -> Self {
        Self { value: Value::Array(array), ..Self::default() }
    }

    /// Has this shape, if it is set.
    pub fn unknown(shape: &Text) -> Self {
        Self { may_be_unset: true, ..Self::text(shape) }
    }

    pub fn exported(mut self) -> Self {
        self.attributes.exported = true;
        self
    }

    /// The key that `$name` goes by.
    pub fn first_key(&self) -> Key {
        if self.attributes.associative { Key::Name("0".to_owned()) } else { Key::Index(0) }
    }

    /// The one text that `$name` gives, widened if need be; `None` when it is surely unset.
    pub fn scalar(&self) -> Option<TextBuf> {
        match &self.value {
            Value::Unset => None,
            Value::Text(text) => Some(text.clone()),
            Value::Array(array) if array.loose => Some(Text::any_of(array.elements.values())),
            Value::Array(array) => array.elements.get(&self.first_key()).cloned(),
        }
    }

    /// A variable that covers both.
    pub fn join(&self, other: &Self) -> Self {
        let origins = self.origins.clone().and(&other.origins);
        if !self.attributes.are_like(other.attributes) {
            return Self { origins, ..Self::unknown(Text::ANY).exported() };
        }
        let value = match (&self.value, &other.value) {
            (Value::Text(a), Value::Text(b)) => Value::Text(a.either(b)),
            (Value::Unset, Value::Unset) => Value::Unset,
            (Value::Unset, text @ Value::Text(_)) | (text @ Value::Text(_), Value::Unset) => text.clone(),
            (a, b) => Value::Array(a.clone().into_array().join(&b.clone().into_array())),
        };
        let may_be_unset = [self, other].iter().any(|one| one.may_be_unset || one.value == Value::Unset);
        let exported = self.attributes.exported || other.attributes.exported;
        let is_one_item = self.is_one_item && other.is_one_item;
        Self {
            value,
            may_be_unset,
            attributes: Attributes { exported, ..self.attributes },
            is_one_item,
            is_list: self.is_list || other.is_list,
            origins,
        }
    }
}
