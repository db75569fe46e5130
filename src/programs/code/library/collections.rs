//! Functions of lists and mappings.

use crate::programs::code::machine::{Arguments, Machine};
use crate::programs::code::value::{Object, SHAPES, Shape, Value};
use crate::text::{Text, TextBuf};

/// The same elements, in any order.
pub(super) fn copy(machine: &mut Machine, it: &Arguments) -> Value {
    let element = machine.element(&it.at(0));
    machine.call_back(it, &element);
    let items = machine.items(&it.at(0));
    let is_exact = items.is_some();
    machine.list(items.unwrap_or_else(|| vec![element]), is_exact)
}

/// Of a list, or of the characters of a text.
pub(super) fn reversed(machine: &mut Machine, it: &Arguments) -> Value {
    let source = it.at(0);
    let characters = |text: &str| text.chars().map(|c| Value::text(c.to_string())).collect();
    match machine
        .items(&source)
        .or_else(|| source.known().filter(|text| text.len() <= SHAPES).map(characters))
    {
        Some(items) => {
            machine.list(items.into_iter().rev().map(|it| it.made_from(source.origins.clone())), true)
        }
        None => copy(machine, it),
    }
}

pub(super) fn flatten(machine: &mut Machine, it: &Arguments) -> Value {
    let inner = machine.element(&it.at(0));
    let element = machine.element(&inner);
    machine.list([element], false)
}

pub(super) fn first(machine: &mut Machine, it: &Arguments) -> Value {
    machine.element(&it.at(0)).or(it.at(1))
}

pub(super) fn enumerate(machine: &mut Machine, it: &Arguments) -> Value {
    machine
        .rounds(&it.at(0), &mut |machine, element| machine.list([Shape::Data.into(), element.clone()], true))
}

pub(super) fn zip(machine: &mut Machine, it: &Arguments) -> Value {
    let elements: Vec<_> = it.listed.iter().map(|list| machine.element(list)).collect();
    let row = machine.list(elements, true);
    machine.list([row], false)
}

/// From a mapping, pairs or named arguments.
pub(super) fn dictionary(machine: &mut Machine, it: &Arguments) -> Value {
    let source = it.at(0);
    let mut entries: Vec<_> =
        it.named.iter().map(|(name, value)| (Value::text(name), value.clone())).collect();
    let (mappings, lists): (Vec<_>, _) =
        machine.objects_in(&source).into_iter().partition(|it| it.is_mapping);
    entries.extend(mappings.into_iter().flat_map(|mapping| mapping.entries));
    for pair in lists.iter().flat_map(Object::values) {
        entries.push((
            machine.index(&pair, &Shape::Number(0).into()),
            machine.index(&pair, &Shape::Number(1).into()),
        ));
    }
    let others = source.shapes.iter().filter(|shape| !matches!(shape, Shape::Object(_))).cloned();
    machine.mapping(entries).or(others.collect()).made_from(source.origins)
}

pub(super) fn slice(machine: &mut Machine, it: &Arguments) -> Value {
    let bound = |place| if it.at(place).is_absent() { Some(None) } else { it.at(place).number().map(Some) };
    let part = |length: usize| {
        let place = |at: i64| {
            usize::try_from(if at < 0 { at.saturating_add(length as i64) } else { at })
                .unwrap_or(0)
                .min(length)
        };
        let (start, end) = (bound(1)?.map_or(0, place), bound(2)?.map_or(length, place));
        bound(3)?.is_none().then_some(start..end.max(start))
    };
    let source = it.at(0);
    if let Some(chars) = source.known().map(|text| text.chars().collect::<Vec<_>>()) {
        let is_reversed = [bound(1), bound(2), bound(3)] == [Some(None), Some(None), Some(Some(-1))];
        let reversed = is_reversed.then(|| chars.iter().rev().collect::<String>());
        if let Some(text) = reversed.or_else(|| Some(chars[part(chars.len())?].iter().collect())) {
            return Value::text(text).made_from(source.origins);
        }
    }
    match machine.items(&source).and_then(|items| Some(items[part(items.len())?].to_vec())) {
        Some(items) => machine.list(items, true),
        None if machine.objects_in(&source).is_empty() => machine.derived([&source]),
        None => {
            let element = machine.element(&source);
            machine.list([element], false)
        }
    }
}

pub(super) fn get(machine: &mut Machine, it: &Arguments) -> Value {
    machine.index(&it.at(0), &it.at(1)).or(it.at(2)).or(Shape::Nothing.into())
}

pub(super) fn keys(machine: &mut Machine, it: &Arguments) -> Value {
    let objects = machine.objects_in(&it.at(0));
    let keys = objects.into_iter().flat_map(|object| object.entries).map(|(key, _)| key);
    machine.list([keys.collect::<Value>().or(Shape::Data.into())], false)
}

pub(super) fn values(machine: &mut Machine, it: &Arguments) -> Value {
    let any = machine.index(&it.at(0), &Shape::Data.into());
    machine.list([any], false)
}

pub(super) fn entries(machine: &mut Machine, it: &Arguments) -> Value {
    let source = it.at(0);
    let mut entries: Vec<_> =
        machine.objects_in(&source).into_iter().flat_map(|object| object.entries).collect();
    let is_exact = matches!(source.only(), Some(Shape::Object(_)));
    if !is_exact {
        entries.push((Shape::Data.into(), machine.index(&source, &Shape::Data.into())));
    }
    let pairs: Vec<_> = entries.into_iter().map(|(key, value)| machine.list([key, value], true)).collect();
    machine.list(pairs, is_exact)
}

pub(super) fn append(machine: &mut Machine, it: &Arguments) -> Value {
    let entries = it.listed.iter().skip(1).map(|value| (Value::default(), value.clone())).collect();
    machine.store(&it.at(0), &Object { entries, is_mapping: false, is_exact: it.rest.shapes.is_empty() });
    machine.store(&it.at(0), &spread(&it.rest));
    Shape::Nothing.into()
}

fn spread(rest: &Value) -> Object {
    let entries = Vec::from_iter((!rest.shapes.is_empty()).then(|| (Value::default(), rest.clone())));
    Object { is_exact: entries.is_empty(), entries, is_mapping: false }
}

pub(super) fn extend(machine: &mut Machine, it: &Arguments) -> Value {
    let owner = it.at(0);
    let is_mapping =
        owner.shapes.contains(&Shape::Settings) || machine.objects_in(&owner).iter().any(|it| it.is_mapping);
    let named = it.named.iter().map(|(name, value)| (Value::text(name), value.clone()));
    let mut more = Object { entries: named.collect(), is_mapping, is_exact: true };
    it.listed.iter().skip(1).for_each(|value| machine.extend(&mut more, value));
    machine.store(&owner, &more);
    owner
}

/// Takes a place or a key, then a value.
pub(super) fn insert(machine: &mut Machine, it: &Arguments) -> Value {
    let last = it.listed.last().cloned().unwrap_or_default();
    machine.store(&it.at(0), &Object { entries: vec![(it.at(1), last)], is_mapping: true, is_exact: false });
    machine.index(&it.at(0), &it.at(1))
}

fn each(machine: &mut Machine, list: &Value, function: &Value) -> Value {
    machine.rounds(list, &mut |machine, element| machine.apply(function, &Arguments::of([element.clone()])))
}

pub(super) fn map(machine: &mut Machine, it: &Arguments) -> Value {
    each(machine, &it.at(0), &it.at(1))
}

/// Python's `map`, which takes the function first.
pub(super) fn map_over(machine: &mut Machine, it: &Arguments) -> Value {
    each(machine, &it.at(1), &it.at(0))
}

pub(super) fn test_each(machine: &mut Machine, it: &Arguments) -> Value {
    map(machine, it);
    Shape::Data.into()
}

pub(super) fn filter(machine: &mut Machine, it: &Arguments) -> Value {
    machine.rounds(&it.at(0), &mut |machine, element| {
        let condition = machine.apply(&it.at(1), &Arguments::of([element.clone()])).condition();
        machine.narrowed(element, &condition)
    })
}

/// Python's `filter`, which takes the function first.
pub(super) fn filter_over(machine: &mut Machine, it: &Arguments) -> Value {
    filter(machine, &Arguments::of([it.at(1), it.at(0)]))
}

/// Of a list in JavaScript, an element. Of text in Python, a place.
pub(super) fn find(machine: &mut Machine, it: &Arguments) -> Value {
    if !matches!(it.at(1).only(), Some(Shape::Closure(_))) {
        return Shape::Data.into();
    }
    let found = filter(machine, it);
    machine.element(&found).or(Shape::Nothing.into())
}

/// A promise is taken for its value.
pub(super) fn then(machine: &mut Machine, it: &Arguments) -> Value {
    machine.call_back(&Arguments::of([it.at(2)]), &Shape::Foreign.into());
    machine.apply(&it.at(1), &Arguments::of([it.at(0)]))
}

/// The words of a command line, as `shlex.split` gives them.
pub(super) fn words(machine: &mut Machine, it: &Arguments) -> Value {
    let source = it.at(0);
    match source.only().and_then(Shape::text).and_then(|line| shell_words::split(Text::coded(line)).ok()) {
        Some(words) => machine.list(
            words.into_iter().map(|word| Value::text(TextBuf::from(word)).made_from(source.origins.clone())),
            true,
        ),
        None => machine.derived([&source]),
    }
}
