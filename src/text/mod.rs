//! Partly known text, and patterns over it.
//!
//! `out/run-$RANDOM.log` is the [`Text`] `out/run-`, a [`Hole`] for a number, `.log`. It is no `str`: it has
//! no length and no characters, and code that needs those must first ask for [`Text::known`].

mod borrowed;
mod compare;
mod edit;
mod expression;
pub(crate) mod glob;
mod hole;
#[cfg(test)]
mod laws;
mod needle;
mod owned;
mod parts;
mod path;
mod unknown;

pub(crate) use borrowed::Text;
pub(crate) use edit::{Occurrence, Outcomes, Trim};
pub(crate) use expression::{Expression, Flavor};
pub(crate) use hole::{Hole, Piece};
pub(crate) use owned::{SharedText, TextBuf, text};
pub(crate) use unknown::NamePart;
