//! Lists, mappings and members: reading them, and assigning to them.

use std::collections::{BTreeSet, HashSet};

use super::{Arguments, Machine};
use crate::programs::code::form::{Binding, Expr, Item};
use crate::programs::code::value::{Object, Origin, Shape, Value};
use crate::text::{Text, TextBuf};

impl Machine<'_> {
    pub fn object(&mut self, object: Object) -> Value {
        self.spend(object.entries.iter().map(|(_, value)| 1 + value.weight()).sum());
        self.objects.push(object);
        Shape::Object(self.objects.len() - 1).into()
    }

    pub fn list(&mut self, values: impl IntoIterator<Item = Value>, is_exact: bool) -> Value {
        let entries = values.into_iter().map(|value| (Value::default(), value)).collect();
        self.object(Object { entries, is_mapping: false, is_exact })
    }

    pub fn mapping(&mut self, entries: impl IntoIterator<Item = (Value, Value)>) -> Value {
        self.object(Object { entries: entries.into_iter().collect(), is_mapping: true, is_exact: true })
    }

    /// Copies of the lists and mappings that a value may be. None once the steps are used up.
    pub fn objects_in(&mut self, value: &Value) -> Vec<Object> {
        value.shapes.iter().filter_map(|shape| self.object_of(shape).cloned()).collect()
    }

    fn object_of(&mut self, shape: &Shape) -> Option<&Object> {
        let Shape::Object(index) = shape else { return None };
        let object = self.spend(1).then(|| self.objects.get(*index))??;
        let steps = object.entries.iter().map(|(key, value)| key.weight() + value.weight()).sum::<usize>();
        self.spend(steps / 4).then(|| self.objects.get(*index))?
    }

    /// The elements of what is surely one list, if they are known one by one.
    pub fn items(&mut self, value: &Value) -> Option<Vec<Value>> {
        let list = self.object_of(value.only()?).filter(|object| object.is_exact && !object.is_mapping)?;
        Some(list.values().collect())
    }

    /// Whether a list surely holds all its entries. One that was added later may have been left out.
    pub fn is_as_written(&self, value: &Value) -> bool {
        matches!(value.only(), Some(Shape::Object(index)) if !self.changed.contains(index))
    }

    /// Anything that a loop over a value may get.
    pub fn element(&mut self, value: &Value) -> Value {
        let element = |shape: &Shape| match (shape, self.object_of(shape)) {
            (_, Some(mapping)) if mapping.is_mapping => {
                mapping.entries.iter().map(|it| it.0.clone()).collect()
            }
            (_, Some(list)) => list.values().collect(),
            (Shape::Settings, _) => Shape::Data.into(),
            (Shape::Foreign, _) => Value::from(Shape::Foreign).made_from(value.origins.clone()),
            _ => Value::data(shape.literal()).made_from(value.origins.clone()),
        };
        value.shapes.iter().map(element).collect()
    }

    /// The shapes of a value and of all that it holds, with all their origins.
    pub fn contents(&mut self, value: &Value) -> (Vec<Shape>, BTreeSet<Origin>) {
        let (mut shapes, mut origins, mut seen) = (Vec::new(), BTreeSet::new(), HashSet::new());
        let mut pending = vec![value.clone()];
        while let Some(value) = pending.pop() {
            origins.extend(value.origins);
            for shape in value.shapes {
                match shape {
                    Shape::Object(index) if seen.insert(index) => {
                        for (key, value) in self.object_of(&shape).iter().flat_map(|object| &object.entries) {
                            // A key is a name, unless it is spelled like a path.
                            let is_name = key.known().is_some_and(|key| !key.contains(['.', '/']));
                            pending
                                .extend((!is_name).then(|| key.clone()).into_iter().chain([value.clone()]));
                        }
                    }
                    Shape::Object(_) => {}
                    other => shapes.push(other),
                }
            }
        }
        (shapes, origins)
    }

    /// What comes of some values in a way that is not worked out. What is put into a file's text is no path.
    pub fn derived<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Value {
        let mut all = BTreeSet::new();
        for value in values {
            let (shapes, origins) = self.contents(value);
            all.extend(origins.into_iter().chain(shapes.iter().filter_map(Shape::literal)));
        }
        if all.iter().any(|origin| matches!(origin, Origin::File(_))) {
            all.retain(|origin| !matches!(origin, Origin::Literal(_)));
        }
        Value::data(all)
    }

    pub(super) fn collection(&mut self, items: &[Item], is_mapping: bool) -> Value {
        let mut object = Object { entries: Vec::new(), is_mapping, is_exact: true };
        let mut settings = Value::default();
        for item in items {
            match item {
                Item::Plain(value) => object.entries.push((Value::default(), self.evaluate(value))),
                Item::Keyed(key, value) => object.entries.push((self.evaluate(key), self.evaluate(value))),
                Item::Spread(value) => match self.evaluate(value) {
                    more if is_mapping && more.shapes.contains(&Shape::Settings) => {
                        settings = settings.or(more)
                    }
                    more => self.extend(&mut object, &more),
                },
            }
        }
        self.object(object).or(settings)
    }

    pub fn extend(&mut self, object: &mut Object, more: &Value) {
        match more.only().and_then(|only| self.object_of(only)) {
            Some(other) if other.is_mapping == object.is_mapping => {
                object.is_exact &= other.is_exact;
                object.entries.extend(other.entries.iter().cloned());
            }
            _ if object.is_mapping => object.entries.push((Shape::Data.into(), self.derived([more]))),
            _ => {
                object.is_exact = false;
                object.entries.push((Value::default(), self.element(more)));
            }
        }
    }

    /// Adds entries to each list or mapping that a value may be. Put into anything unknown, they are handed on.
    pub fn store(&mut self, owner: &Value, more: &Object) {
        for shape in &owner.shapes {
            match shape {
                Shape::Object(index) if self.spend(more.values().map(|value| value.weight()).sum()) => {
                    self.changed.insert(*index);
                    let object = &mut self.objects[*index];
                    object.is_exact &= more.is_exact && more.is_mapping == object.is_mapping;
                    object.entries.extend(more.entries.iter().cloned());
                }
                Shape::Settings => {
                    for (key, value) in &more.entries {
                        key.known().into_iter().for_each(|name| self.set_member(&format!("${name}"), value));
                        self.hand_on(value, false);
                    }
                }
                Shape::Foreign | Shape::Library(_) => {
                    more.values().for_each(|value| self.hand_on(&value, true))
                }
                _ => {}
            }
        }
    }

    fn set_member(&mut self, name: &str, value: &Value) {
        let member = self.members.entry(name.into()).or_default();
        *member = std::mem::take(member).or(value.clone());
        let steps = member.weight();
        self.spend(steps);
    }

    pub(super) fn own_member(&self, name: &str) -> Value {
        self.members.get(name).cloned().unwrap_or_default()
    }

    pub fn member(&mut self, owner: &Value, name: &str) -> Value {
        let member = |shape: &Shape| match shape {
            Shape::Library(module) => self.library(&format!("{module}.{name}")).or(self.own_member(name)),
            Shape::Settings => self.setting(owner, Text::new(name)),
            Shape::Object(_) => self.object_of(shape).map(|object| object.get(name)).unwrap_or_default(),
            Shape::Instance | Shape::Closure(_) => self.own_member(name),
            Shape::Foreign => {
                self.own_member(name).or(Shape::Foreign.into()).made_from(owner.origins.clone())
            }
            _ => {
                let owner = Value::from(shape.clone()).made_from(owner.origins.clone());
                match self.language.property(name, matches!(shape, Shape::Path(_))) {
                    Some(known) => self.apply_known(&known, &Arguments::of([owner])),
                    None => self.derived([&owner]),
                }
            }
        };
        owner.shapes.iter().map(member).collect()
    }

    pub fn index(&mut self, owner: &Value, key: &Value) -> Value {
        let entry = |shape: &Shape| match (shape, self.object_of(shape)) {
            (_, Some(object)) => match (key.known(), key.number()) {
                (Some(key), _) if object.is_mapping => object.get(key),
                (_, Some(place)) if object.is_exact && !object.is_mapping => {
                    let place =
                        if place < 0 { place.saturating_add(object.entries.len() as i64) } else { place };
                    usize::try_from(place)
                        .ok()
                        .and_then(|place| object.values().nth(place))
                        .unwrap_or_default()
                }
                _ => object.values().collect(),
            },
            (Shape::Settings, _) => key.texts().iter().map(|name| self.setting(owner, name)).collect(),
            (Shape::Library(_) | Shape::Instance, _) if key.known().is_some() => {
                self.member(&shape.clone().into(), key.known().unwrap_or_default())
            }
            (Shape::Library(_) | Shape::Foreign, _) => {
                Value::from(Shape::Foreign).made_from(owner.origins.clone())
            }
            _ => Value::data(shape.literal()).made_from(owner.origins.clone()),
        };
        owner.shapes.iter().map(entry).collect()
    }

    /// The value of one name in the environment, or in the settings of a file.
    fn setting(&mut self, settings: &Value, name: &Text) -> Value {
        let Some(known) = name.known() else { return Value::data(settings.origins.clone()) };
        let origins = settings.origins.iter().map(|origin| match origin {
            Origin::Environment => Origin::Variable(name.to_owned()),
            Origin::File(path) => Origin::Setting(path.clone(), name.to_owned()),
            other => other.clone(),
        });
        let inherited = settings.origins.contains(&Origin::Environment).then(|| self.reading.variable(known));
        let value = inherited
            .flatten()
            .filter(|text: &TextBuf| text.as_hole().is_none_or(|it| it.listing().is_some()));
        value
            .map_or(Shape::Data.into(), Value::text)
            .or(self.own_member(&format!("${name}")))
            .made_from(origins)
    }

    pub(super) fn assign(&mut self, binding: Binding, target: &Expr, value: &Value) {
        match target {
            _ if !self.spend(value.weight()) => {}
            Expr::Name(name) if value.shapes.is_empty() => {
                self.variables.set(binding, name, Value::data(value.origins.clone()));
            }
            Expr::Name(name) => self.variables.set(binding, name, value.clone()),
            Expr::Default(target, default) => {
                let may_lack =
                    value.shapes.iter().any(|it| matches!(it, Shape::Nothing | Shape::Data | Shape::Foreign));
                let default =
                    if may_lack || value.is_absent() { self.evaluate(default) } else { Value::default() };
                self.assign(
                    binding,
                    target,
                    &if value.is_absent() { default } else { default.or(value.clone()) },
                );
            }
            Expr::Member(owner, name) => self.assign_entry(owner, Value::text(&**name), value),
            Expr::Index(owner, key) => {
                let key = self.evaluate(key);
                self.assign_entry(owner, key, value);
            }
            Expr::List(targets) | Expr::Mapping(targets) => self.take_apart(binding, targets, value),
            Expr::Block(targets) => targets.iter().for_each(|target| self.assign(binding, target, value)),
            _ => {}
        }
    }

    fn assign_entry(&mut self, target: &Expr, key: Value, value: &Value) {
        let owner = self.evaluate(target);
        let is_own = |shape: &Shape| matches!(shape, Shape::Instance | Shape::Foreign | Shape::Closure(_));
        if let Some(name) = key.known().filter(|_| owner.shapes.iter().any(is_own)) {
            self.set_member(name, value);
        }
        self.store(&owner, &Object { entries: vec![(key, value.clone())], is_mapping: true, is_exact: true });
        self.mix_into(target, &owner, std::slice::from_ref(value));
    }

    /// Data has no entries of its own, so the variable that holds it takes the origins of what is put there.
    pub(super) fn mix_into(&mut self, target: &Expr, owner: &Value, values: &[Value]) {
        let mut root = target;
        while let Expr::Member(owner, _) | Expr::Index(owner, _) = root {
            root = owner;
        }
        if let (Expr::Name(name), true) = (root, owner.shapes.contains(&Shape::Data)) {
            let whole = self.variables.get(name).cloned().unwrap_or_default();
            let origins = self.derived(values.iter().chain([&Value::data(whole.origins.clone())])).origins;
            self.variables.set(Binding::Nearest, name, whole.made_from(origins));
        }
    }

    fn take_apart(&mut self, binding: Binding, targets: &[Item], value: &Value) {
        let mut is_in_place = true;
        for (place, target) in (0..).zip(targets) {
            let (target, part) = match target {
                Item::Plain(target) if is_in_place => {
                    (target, self.index(value, &Shape::Number(place).into()))
                }
                Item::Plain(target) => (target, self.element(value)),
                Item::Keyed(key, target) => {
                    let key = self.evaluate(key);
                    (target, self.index(value, &key))
                }
                Item::Spread(target) => {
                    is_in_place = false;
                    let rest = self.index(value, &Shape::Data.into());
                    (target, self.list([rest], false))
                }
            };
            self.assign(binding, target, &part);
        }
    }
}
