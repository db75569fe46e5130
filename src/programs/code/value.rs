//! What an expression may come to, and where that comes from.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::condition::Condition;
use super::form::Symbol;
use crate::text::{Text, TextBuf};

/// Possibilities that one value keeps apart.
pub(super) const SHAPES: usize = 32;
/// No path is longer.
const PATH_BYTES: usize = 4096;
/// Stands in a text for what the code works out at run time. Unlike what the shell leaves open, that is
/// taken to be a plain word: else all code that builds a path or a command would be unresolved.
pub(super) const GAP: &Text = Text::LETTERS;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Shape {
    /// Text, a number or a collection of them.
    Data,
    /// What an unknown function gives. Its methods may do anything.
    Foreign,
    /// An instance of one of the code's own classes.
    Instance,
    Nothing,
    Number(i64),
    Condition(Arc<Condition>),
    Text(TextBuf),
    /// An object that stands for a path, such as Python's `Path`.
    Path(TextBuf),
    /// The extension of this path, with its dot.
    Suffix(TextBuf),
    Pattern(Symbol),
    /// A file that is open for writing.
    Handle(TextBuf),
    /// Names with values, of which only the values hold what the origins say.
    Settings,
    /// A module or a part of one, by its dotted name.
    Library(Symbol),
    /// A list or a mapping, as an index.
    Object(usize),
    /// A function of the code, as an index.
    Closure(usize),
}

/// What a value may be made from.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// Text of the code, changed in a way that was not worked out. It may still be a path.
    Literal(TextBuf),
    /// The contents of a file.
    File(TextBuf),
    /// The value of this name in a file of settings.
    Setting(TextBuf, TextBuf),
    /// What comes before the first `=` in each line of a file.
    Names(TextBuf),
    Variable(TextBuf),
    /// The values of all variables.
    Environment,
    Input,
    /// What the shell has put into the code.
    Shell,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Value {
    /// None if no value arrives, as from a branch that is not taken.
    pub shapes: Vec<Shape>,
    pub origins: BTreeSet<Origin>,
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shapes: vec![shape], origins: BTreeSet::new() }
    }
}

impl From<Condition> for Value {
    fn from(condition: Condition) -> Self {
        Shape::Condition(Arc::new(condition)).into()
    }
}

impl<T: Into<Self>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        values.into_iter().fold(Self::default(), |all, value| all.or(value.into()))
    }
}

impl Value {
    pub fn text(text: impl AsRef<Text>) -> Self {
        Shape::Text(text.as_ref().to_owned()).into()
    }

    pub fn data(origins: impl IntoIterator<Item = Origin>) -> Self {
        Self::from(Shape::Data).made_from(origins)
    }

    pub fn made_from(mut self, origins: impl IntoIterator<Item = Origin>) -> Self {
        self.origins.extend(origins);
        self
    }

    /// Either of the two.
    pub fn or(mut self, other: Self) -> Self {
        for shape in other.shapes {
            if self.shapes.contains(&shape) {
                continue;
            } else if self.shapes.len() < SHAPES || matches!(shape, Shape::Data | Shape::Object(_)) {
                self.shapes.push(shape);
            } else {
                self = self.or(Self::data(shape.literal()));
            }
        }
        self.made_from(other.origins)
    }

    pub fn only(&self) -> Option<&Shape> {
        self.shapes.first().filter(|_| self.shapes.len() == 1)
    }

    /// The text that it surely is.
    pub fn known(&self) -> Option<&str> {
        self.only()?.text()?.known()
    }

    pub fn number(&self) -> Option<i64> {
        if let Shape::Number(number) = self.only()? { Some(*number) } else { None }
    }

    pub fn is_absent(&self) -> bool {
        self.shapes.iter().all(|shape| *shape == Shape::Nothing)
    }

    /// What it may be as text, with a [`GAP`] for what is not.
    pub fn texts(&self) -> Vec<TextBuf> {
        let text = |shape: &Shape| match shape {
            Shape::Nothing if self.shapes.len() > 1 => None,
            Shape::Number(number) => Some(number.to_string().into()),
            _ => Some(shape.text().unwrap_or(GAP).to_owned()),
        };
        let mut texts: Vec<_> = self.shapes.iter().filter_map(text).collect();
        texts.dedup();
        if texts.is_empty() { vec![GAP.to_owned()] } else { texts }
    }

    /// Makes a new value of each text. What is no text becomes unknown.
    pub fn map(&self, mut change: impl FnMut(&Text) -> Shape) -> Self {
        let changed = self.shapes.iter().map(|shape| shape.text().map_or(Shape::Data, &mut change));
        changed.collect::<Self>().made_from(self.origins.iter().cloned())
    }

    /// What it means where a condition is wanted.
    pub fn condition(&self) -> Condition {
        match self.only() {
            Some(Shape::Condition(condition)) => Condition::clone(condition),
            Some(Shape::Nothing) => Condition::Settled(false),
            _ => Condition::Open,
        }
    }

    pub fn may_hold(&self) -> bool {
        !self.is_absent() && self.condition().settled() != Some(false)
    }

    /// The steps that it takes to copy.
    pub fn weight(&self) -> usize {
        let texts = self.shapes.iter().map(|shape| 1 + shape.text().map_or(0, Text::size) / 256);
        texts.sum::<usize>() + self.origins.len()
    }
}

impl Shape {
    pub fn text(&self) -> Option<&Text> {
        match self {
            Self::Text(text) | Self::Path(text) => Some(text),
            _ => None,
        }
    }

    /// Its text as an origin, if that may be a path.
    pub fn literal(&self) -> Option<Origin> {
        let may_be_path =
            |text: &&Text| text.size() <= PATH_BYTES && *text != GAP && !text.trim().contains('\n');
        self.text().filter(may_be_path).map(|text| Origin::Literal(text.trim().to_owned()))
    }
}

/// A list or a mapping. Entries are only ever added, so it holds all that it has held.
#[derive(Debug, Clone, Default)]
pub(super) struct Object {
    /// Keys and values. A list's keys are empty.
    pub entries: Vec<(Value, Value)>,
    pub is_mapping: bool,
    /// Its entries are just these, in this order.
    pub is_exact: bool,
}

impl Object {
    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        self.entries.iter().map(|(_, value)| value.clone())
    }

    /// The values whose key may be this one.
    pub fn get(&self, key: &str) -> Value {
        let fitting = self.entries.iter().filter(|(other, _)| other.known().is_none_or(|other| other == key));
        fitting.filter(|_| self.is_mapping).map(|(_, value)| value.clone()).collect()
    }
}
