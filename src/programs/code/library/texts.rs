//! Functions of text: putting it together, taking it apart and testing it.

use std::sync::Arc;

use crate::programs::code::Language;
use crate::programs::code::condition::{Condition, Relation, suffix};
use crate::programs::code::machine::{Arguments, Machine};
use crate::programs::code::value::{GAP, Object, Origin, SHAPES, Shape, Value};
use crate::programs::walkers::pattern::Wildcard;
use crate::text::{Expression, Flavor, Text, TextBuf};

/// A longer text is no path, and no command worth following.
const TEXT_BYTES: usize = 1 << 16;

/// Each way to put the texts of some values together.
pub(super) fn combine(
    machine: &mut Machine,
    parts: &[Value],
    put: impl Fn(&Text, &Text) -> TextBuf,
) -> Value {
    let mut all = Value::text("");
    for part in parts {
        let (starts, ends) = (all.texts(), part.texts());
        let size = |texts: &[TextBuf]| texts.iter().map(|text| text.size()).max().unwrap_or(0);
        let bytes = size(&starts) + size(&ends);
        if bytes > TEXT_BYTES || !machine.spend(starts.len() * ends.len() * (1 + bytes / 256)) {
            return machine.derived(parts);
        }
        let objects: Value =
            part.shapes.iter().filter(|it| matches!(it, Shape::Object(_))).cloned().collect();
        let texts = starts.iter().flat_map(|start| ends.iter().map(|end| Value::text(put(start, end))));
        all = texts.collect::<Value>().made_from(all.origins).made_from(part.origins.clone());
        all = all.made_from(machine.derived([&objects]).origins);
    }
    all
}

fn glue(start: &Text, end: &Text) -> TextBuf {
    start.to_owned() + if start.ends_with(GAP) { end.trim_start_matches(GAP) } else { end }
}

pub(super) fn concatenate(machine: &mut Machine, it: &Arguments) -> Value {
    combine(machine, &it.listed, glue)
}

/// Of texts, lists or numbers.
pub(super) fn add(machine: &mut Machine, it: &Arguments) -> Value {
    if let Some(first) = it.listed.iter().find_map(|value| machine.objects_in(value).pop()) {
        let mut sum = Object { entries: Vec::new(), is_exact: true, ..first };
        it.listed.iter().for_each(|value| machine.extend(&mut sum, value));
        return machine.object(sum);
    }
    let has_text = it.listed.iter().flat_map(|value| &value.shapes).any(|shape| shape.text().is_some());
    if has_text { concatenate(machine, it) } else { machine.derived(&it.listed) }
}

pub(super) fn divide(machine: &mut Machine, it: &Arguments) -> Value {
    let has_text = it.listed.iter().flat_map(|value| &value.shapes).any(|shape| shape.text().is_some());
    if has_text { super::files::path(machine, it) } else { machine.derived(&it.listed) }
}

/// Fills the places of a template, which `next` finds one by one: the text before, the value, the text after.
fn fill(
    machine: &mut Machine,
    it: &Arguments,
    mut next: impl for<'t> FnMut(&'t Text) -> Option<(&'t Text, Value, &'t Text)>,
) -> Value {
    let template = it.at(0);
    let Some(mut rest) = template.only().and_then(Shape::text) else { return machine.derived(it.all()) };
    let mut parts = Vec::new();
    while let Some((before, value, after)) = next(rest).filter(|it| machine.spend(1 + it.1.weight())) {
        parts.extend([Value::text(before), value]);
        rest = after;
    }
    parts.push(Value::text(rest).made_from(template.origins.clone()));
    combine(machine, &parts, glue)
}

pub(super) fn percent(machine: &mut Machine, it: &Arguments) -> Value {
    let items = machine.items(&it.at(1));
    let mut places = 0..;
    fill(machine, it, |rest| {
        let (before, directive) = rest.split_once('%')?;
        let (_, after) = directive.split_once(|c: char| c.is_ascii_alphabetic() || c == '%')?;
        let value = match &items {
            _ if directive.starts_with('%') => Value::text("%"),
            Some(items) => items.get(places.next()?).cloned().unwrap_or_default(),
            None => it.at(1),
        };
        Some((before, value, after))
    })
}

pub(super) fn format(machine: &mut Machine, it: &Arguments) -> Value {
    let mut places = 0..;
    fill(machine, it, |rest| {
        let (before, field) = rest.split_once('{')?;
        let (field, after) = field.split_once('}')?;
        let name = field.before([':', '!', '.', '[']).coded();
        let place = if name.is_empty() { places.next() } else { name.parse().ok() };
        Some((before, it.get(place.map_or(usize::MAX, |place: usize| place.saturating_add(1)), name), after))
    })
}

pub(super) fn join(machine: &mut Machine, it: &Arguments) -> Value {
    let (separator, list) = match machine.language {
        Language::Python => (it.at(0), it.at(1)),
        Language::JavaScript => (if it.listed.len() > 1 { it.at(1) } else { Value::text(",") }, it.at(0)),
    };
    let Some(items) = machine.items(&list) else { return machine.derived([&list]) };
    let parts: Vec<_> = items.into_iter().flat_map(|item| [separator.clone(), item]).skip(1).collect();
    combine(machine, &parts, glue)
}

/// What comes before the first `=` of a setting is its name, which is no secret.
pub(super) fn split(machine: &mut Machine, it: &Arguments) -> Value {
    let (source, separator) = (it.at(0), it.at(1));
    let parts: Option<Vec<&str>> = match (source.known(), separator.known()) {
        (Some(text), Some("")) => Some(text.split_inclusive(|_| true).collect()),
        (Some(text), Some(separator)) if it.listed.len() == 2 => Some(text.split(separator).collect()),
        (Some(text), _) if it.listed.len() == 1 => Some(text.split_whitespace().collect()),
        _ => None,
    };
    match parts.filter(|parts| parts.len() <= SHAPES) {
        Some(parts) => machine
            .list(parts.into_iter().map(|part| Value::text(part).made_from(source.origins.clone())), true),
        None => partition(machine, it),
    }
}

pub(super) fn partition(machine: &mut Machine, it: &Arguments) -> Value {
    if it.at(1).known() != Some("=") {
        return pieces(machine, it);
    }
    let rest = machine.derived([&it.at(0)]);
    let names = rest.origins.iter().filter_map(|origin| match origin {
        Origin::File(path) => Some(Origin::Names(path.clone())),
        _ => None,
    });
    machine.list([Value::data(names), rest.clone(), rest], true)
}

/// What a text is cut into, at any number of its separators.
pub(super) fn pieces(machine: &mut Machine, it: &Arguments) -> Value {
    let (source, separator) = (it.at(0), it.at(1));
    let is_short = |(text, separator): &(&str, &str)| text.matches(separator).nth(SHAPES / 4).is_none();
    let Some((text, separator)) = source.known().zip(separator.known()).filter(is_short) else {
        return machine.derived([&source]);
    };
    let ends = text.match_indices(separator).flat_map(|(at, _)| [&text[..at], &text[at + separator.len()..]]);
    let any: Value = text.split(separator).chain(ends).map(Value::text).collect();
    machine.list([any.made_from(source.origins.clone())], false)
}

/// Takes a text, and what `strip` removes from one of its ends.
pub(super) fn without(
    machine: &mut Machine,
    it: &Arguments,
    strip: for<'t> fn(&'t str, &str) -> Option<&'t str>,
) -> Value {
    let (source, end) = (it.at(0), it.at(1));
    match source.known().zip(end.known()) {
        Some((text, end)) => Value::text(strip(text, end).unwrap_or(text)).made_from(source.origins.clone()),
        None => machine.derived([&source]),
    }
}

pub(super) fn replace(machine: &mut Machine, it: &Arguments) -> Value {
    let (source, old, new) = (it.at(0), it.at(1), it.at(2));
    match (source.only().and_then(Shape::text), old.known(), new.only().and_then(Shape::text)) {
        (Some(text), Some(old), Some(with)) if text.size().saturating_mul(with.size()) <= TEXT_BYTES => {
            Value::text(text.replace(old, with)).made_from(source.origins.iter().chain(&new.origins).cloned())
        }
        _ => {
            let made = machine.call_back(it, &Value::data(source.origins.clone()));
            machine.derived([&source, &new, &made])
        }
    }
}

/// Of given characters, it may strip either end or both.
pub(super) fn strip(machine: &mut Machine, it: &Arguments) -> Value {
    let (source, set) = (it.at(0), it.at(1));
    match (source.known(), set.known()) {
        _ if set.is_absent() => source.map(|text| Shape::Text(text.trim().to_owned())),
        (Some(text), Some(set)) if machine.spend(text.len() * set.len() / 256) => {
            let is_in = |c| set.contains(c);
            let ends =
                [text.trim_start_matches(is_in), text.trim_end_matches(is_in), text.trim_matches(is_in)];
            ends.into_iter().map(Value::text).collect::<Value>().made_from(source.origins.clone())
        }
        _ => machine.derived([&source]),
    }
}

/// A name from a listing in another case is no longer that name.
pub(super) fn lower(machine: &mut Machine, it: &Arguments) -> Value {
    let source = it.at(0);
    match source.known() {
        Some(text) => Value::text(text.to_lowercase()).made_from(source.origins.clone()),
        None => machine.derived([&source]),
    }
}

pub(super) fn character(_: &mut Machine, it: &Arguments) -> Value {
    let character = |code: &Value| char::from_u32(u32::try_from(code.number()?).ok()?);
    let text = it.listed.iter().map(character).collect::<Option<String>>().filter(|text| !text.is_empty());
    Value::text(text.map_or(Text::PATH.to_owned(), |text| Text::from_outside(&text).into_owned()))
        .made_from(it.all().flat_map(|value| value.origins.clone()))
}

/// Of a list of numbers, or else of text.
pub(super) fn bytes(machine: &mut Machine, it: &Arguments) -> Value {
    match machine.items(&it.at(0)) {
        Some(codes) => character(machine, &Arguments::of(codes)),
        None => it.at(0),
    }
}

/// Decodes text. What the code itself has spelled that way may be any path or command.
pub(super) fn decode(machine: &mut Machine, it: &Arguments) -> Value {
    let source = it.at(0);
    if source.known().is_some() {
        Value::text(Text::PATH).made_from(source.origins)
    } else {
        machine.derived([&source])
    }
}

pub(super) fn either(_: &mut Machine, it: &Arguments) -> Value {
    let are_conditions = it.listed.iter().any(|value| matches!(value.only(), Some(Shape::Condition(_))));
    let may_matter = |shape: &Shape| !matches!(shape, Shape::Condition(_) | Shape::Data | Shape::Foreign);
    let all: Value = it.listed.iter().cloned().collect();
    if !are_conditions || all.shapes.iter().any(may_matter) {
        return all;
    }
    Value::from(Condition::any(it.listed.iter().map(Value::condition))).made_from(all.origins)
}

/// Whether a subject has a relation to a text, or to any of a list of them.
fn relates(
    machine: &mut Machine,
    subject: &Value,
    others: &Value,
    relation: fn(String) -> Relation,
) -> Value {
    let others = machine.items(others).unwrap_or_else(|| vec![others.clone()]);
    let condition = |other: &Value| match (subject.only(), other.known()) {
        (Some(Shape::Text(text)), Some(other)) => Condition::compare(text, relation(other.to_owned())),
        (Some(Shape::Suffix(path)), Some(other)) if matches!(relation(String::new()), Relation::Is(_)) => {
            Condition::compare(path, Relation::HasSuffix(other.to_owned()))
        }
        _ => Condition::Open,
    };
    Condition::any(others.iter().map(condition)).into()
}

pub(super) fn equals(machine: &mut Machine, it: &Arguments) -> Value {
    let (subject, other) =
        if it.at(1).known().is_some() { (it.at(0), it.at(1)) } else { (it.at(1), it.at(0)) };
    if other.known().is_some() {
        relates(machine, &subject, &other, Relation::Is)
    } else {
        Condition::Open.into()
    }
}

pub(super) fn is_in(machine: &mut Machine, it: &Arguments) -> Value {
    let (part, whole) = (it.at(0), it.at(1));
    match machine.items(&whole) {
        Some(_) if machine.is_as_written(&whole) => relates(machine, &part, &whole, Relation::Is),
        Some(_) => Condition::Open.into(),
        None => relates(machine, &whole, &part, Relation::Contains),
    }
}

pub(super) fn includes(machine: &mut Machine, it: &Arguments) -> Value {
    is_in(machine, &Arguments::of([it.at(1), it.at(0)]))
}

pub(super) fn starts_with(machine: &mut Machine, it: &Arguments) -> Value {
    if it.listed.len() == 2 {
        relates(machine, &it.at(0), &it.at(1), Relation::StartsWith)
    } else {
        Condition::Open.into()
    }
}

pub(super) fn ends_with(machine: &mut Machine, it: &Arguments) -> Value {
    if it.listed.len() == 2 {
        relates(machine, &it.at(0), &it.at(1), Relation::EndsWith)
    } else {
        Condition::Open.into()
    }
}

pub(super) fn is_like(machine: &mut Machine, it: &Arguments) -> Value {
    relates(machine, &it.at(0), &it.at(1), |pattern| Relation::Like(Wildcard::new(pattern)))
}

/// Takes a regular expression, then a text.
pub(super) fn matches(machine: &mut Machine, it: &Arguments) -> Value {
    let pattern = it.at(0);
    let Some(Shape::Pattern(source)) = pattern.only() else { return Condition::Open.into() };
    relates(machine, &it.at(1), &Value::text(&**source), |source| {
        Relation::Matches(Arc::new(Expression::new([Text::new(&source)], Flavor::Modern, false)))
    })
}

pub(super) fn extension(_: &mut Machine, it: &Arguments) -> Value {
    it.at(0).map(|path| {
        path.known().map_or(Shape::Suffix(path.to_owned()), |path| Shape::Text(suffix(path).into()))
    })
}
