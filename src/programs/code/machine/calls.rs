//! Calls: of the code's own functions, of those in the tables, and of all others.

use std::rc::Rc;

use super::{Destination, Machine};
use crate::programs::code::form::{Binding, Expr, Function, Item};
use crate::programs::code::library::{self, Known};
use crate::programs::code::value::{Origin, Shape, Value};

/// Calls of one function inside one another. Two show how it walks a tree.
const RECURSION: usize = 2;
/// No name in a table is longer.
const NAME_BYTES: usize = 128;
/// How the names of functions start that change no file.
const READING: [&str; 11] =
    ["read", "load", "parse", "get", "is", "has", "from", "open", "find", "check", "scan"];

pub(super) struct Closure {
    function: Rc<Function>,
    scope: usize,
    running: usize,
    was_called: bool,
}

#[derive(Debug, Clone, Default)]
pub(in crate::programs::code) struct Arguments {
    pub listed: Vec<Value>,
    pub named: Vec<(String, Value)>,
    /// What any parameter that is not given may be.
    pub rest: Value,
}

impl Arguments {
    pub fn of(listed: impl IntoIterator<Item = Value>) -> Self {
        Self { listed: listed.into_iter().collect(), ..Self::default() }
    }

    /// The argument that is given in this place or by this name.
    pub fn get(&self, place: usize, name: &str) -> Value {
        let named = || self.named.iter().find(|(other, _)| other == name).map(|(_, value)| value);
        self.listed.get(place).or_else(named).unwrap_or(&self.rest).clone()
    }

    pub fn at(&self, place: usize) -> Value {
        self.get(place, "")
    }

    pub fn all(&self) -> impl Iterator<Item = &Value> {
        self.listed.iter().chain(self.named.iter().map(|(_, value)| value)).chain([&self.rest])
    }

    fn after(&self, receiver: Value) -> Self {
        Self { listed: [receiver].into_iter().chain(self.listed.iter().cloned()).collect(), ..self.clone() }
    }
}

impl Machine<'_> {
    pub(super) fn closure(&mut self, function: &Rc<Function>) -> Value {
        let scope = self.variables.current;
        self.closures.push(Closure { function: function.clone(), scope, running: 0, was_called: false });
        Shape::Closure(self.closures.len() - 1).into()
    }

    /// A module or a part of one. If the table gives it a value, that.
    pub fn library(&mut self, name: &str) -> Value {
        if name.len() > NAME_BYTES {
            return Shape::Foreign.into();
        }
        match self.language.known(name).filter(|known| known.is_value) {
            Some(known) => self.apply_known(&known, &Arguments::default()),
            None => Shape::Library(name.into()).into(),
        }
    }

    pub(super) fn call(&mut self, callee: &Expr, items: &[Item]) -> Value {
        let Expr::Member(owner, name) = callee else {
            let (callee, arguments) = (self.evaluate(callee), self.arguments(items));
            return self.apply(&callee, &arguments);
        };
        let (receiver, arguments) = (self.evaluate(owner), self.arguments(items));
        if library::stores(name) {
            self.mix_into(owner, &receiver, &arguments.listed);
        }
        self.method(&receiver, name, &arguments)
    }

    fn arguments(&mut self, items: &[Item]) -> Arguments {
        let mut arguments = Arguments::default();
        for item in items {
            match item {
                Item::Plain(value) => arguments.listed.push(self.evaluate(value)),
                Item::Keyed(name, value) => {
                    let name = self.evaluate(name).known().unwrap_or_default().to_owned();
                    arguments.named.push((name, self.evaluate(value)));
                }
                Item::Spread(value) => {
                    let value = self.evaluate(value);
                    match self.items(&value) {
                        Some(items) => arguments.listed.extend(items),
                        None => arguments.rest = arguments.rest.or(self.index(&value, &Shape::Data.into())),
                    }
                }
            }
        }
        arguments
    }

    /// Each call of a table's function goes through all its arguments.
    fn pay_for(&mut self, arguments: &Arguments) -> bool {
        self.spend(arguments.all().map(Value::weight).sum())
    }

    pub fn apply(&mut self, callee: &Value, arguments: &Arguments) -> Value {
        let result = |shape: &Shape| match shape {
            _ if !self.pay_for(arguments) => Shape::Data.into(),
            Shape::Closure(index) => self.apply_own(*index, arguments),
            Shape::Library(name) => match self.language.known(name) {
                Some(known) => self.apply_known(&known, arguments),
                None => self.apply_unknown(name.rsplit('.').next().unwrap_or_default(), arguments),
            },
            Shape::Nothing => Value::default(),
            other => self.apply_unknown(
                "",
                &arguments.after(Value::data(other.literal()).made_from(callee.origins.clone())),
            ),
        };
        callee.shapes.iter().map(result).collect()
    }

    fn method(&mut self, receiver: &Value, name: &str, arguments: &Arguments) -> Value {
        let (mut result, mut paths, mut others) = (Value::default(), Vec::new(), Vec::new());
        for shape in &receiver.shapes {
            let own = match shape {
                // A module may be promised, and a name of the library may stand for text.
                Shape::Library(module) if self.is_common(module, name) => Value::default(),
                Shape::Library(_) | Shape::Object(_) => self.member(&shape.clone().into(), name),
                Shape::Instance | Shape::Foreign | Shape::Closure(_) => self.own_member(name),
                _ => Value::default(),
            };
            let is_callable = own.shapes.iter().any(|it| matches!(it, Shape::Closure(_) | Shape::Library(_)));
            match shape {
                Shape::Closure(_) if name == "bind" => result = result.or(shape.clone().into()),
                _ if is_callable => result = result.or(self.apply(&own, arguments)),
                Shape::Path(_) => paths.push(shape.clone()),
                Shape::Nothing => {}
                _ => others.push(shape.clone()),
            }
        }
        for (shapes, is_path) in [(paths, true), (others, false)].into_iter().filter(|it| !it.0.is_empty()) {
            let receiver = Value { shapes, origins: receiver.origins.clone() };
            result = result.or(self.common_method(receiver, is_path, name, arguments));
        }
        result
    }

    fn is_common(&self, module: &str, name: &str) -> bool {
        library::method(name).is_some_and(|known| known.fits_any_object)
            && self.language.known(&format!("{module}.{name}")).is_none()
    }

    /// A method of paths, or of text and collections. On an unknown object it may be anything else.
    fn common_method(&mut self, receiver: Value, is_path: bool, name: &str, arguments: &Arguments) -> Value {
        let is_foreign = receiver.shapes.iter().all(|it| matches!(it, Shape::Foreign | Shape::Instance));
        let (language, with_receiver) = (self.language, arguments.after(receiver.clone()));
        let of_path = || language.known(&format!("Path.{name}"));
        let known = match (is_path, is_foreign) {
            (true, _) => of_path().or_else(|| library::method(name)),
            (_, true) => library::method(name).filter(|known| known.fits_any_object),
            _ => library::method(name).or_else(of_path),
        };
        match known {
            _ if !self.pay_for(&with_receiver) => Shape::Data.into(),
            Some(known) => self.apply_known(&known, &with_receiver),
            None if is_path => self.apply_unknown(name, &with_receiver),
            None => {
                let origins = self.derived([&receiver]).origins;
                self.call_back(arguments, &Value::data(origins.clone()));
                if is_foreign {
                    return self.apply_unknown(name, arguments).made_from(origins);
                }
                arguments.all().for_each(|value| self.mention(value, false));
                self.derived(with_receiver.all())
            }
        }
    }

    fn apply_own(&mut self, index: usize, arguments: &Arguments) -> Value {
        let closure = &mut self.closures[index];
        if closure.running >= RECURSION {
            return self.derived(arguments.all());
        }
        (closure.running, closure.was_called) = (closure.running + 1, true);
        let (function, scope) = (closure.function.clone(), closure.scope);
        let (caller, returned) = (self.variables.open(scope), std::mem::take(&mut self.returned));
        let narrowed = self.narrowing.mark();
        for (place, parameter) in function.parameters.iter().enumerate() {
            let (target, value) = match parameter {
                Item::Spread(target) => {
                    let named = arguments.named.iter().map(|(_, value)| value);
                    let rest = arguments.listed.iter().skip(place).chain(named).chain([&arguments.rest]);
                    let is_exact = arguments.named.is_empty() && arguments.rest.shapes.is_empty();
                    (target, self.list(rest.filter(|it| !it.shapes.is_empty()).cloned(), is_exact))
                }
                Item::Plain(target) | Item::Keyed(_, target) => {
                    (target, arguments.get(place, name_of(target)))
                }
            };
            self.assign(Binding::Local, target, &value);
        }
        self.evaluate(&function.body);
        self.narrowing.reset(narrowed);
        (self.variables.current, self.closures[index].running) = (caller, self.closures[index].running - 1);
        std::mem::replace(&mut self.returned, returned)
    }

    /// The function may open any path that it is given, and may give back what a file held. The value of a
    /// variable is taken to be used, as by a program that inherits it.
    pub fn apply_unknown(&mut self, name: &str, arguments: &Arguments) -> Value {
        let may_edit = !READING.iter().any(|start| name.to_ascii_lowercase().starts_with(start));
        arguments.all().for_each(|value| self.hand_on(value, may_edit));
        let mut origins = self.derived(arguments.all()).origins;
        origins.retain(|origin| matches!(origin, Origin::File(_) | Origin::Input));
        let result = Value::from(Shape::Foreign).made_from(origins);
        self.call_back(arguments, &result);
        result
    }

    /// Notes that a value goes where it cannot be followed.
    pub fn hand_on(&mut self, value: &Value, may_edit: bool) {
        self.mention(value, may_edit);
        self.flow(value, &Destination::Unknown);
    }

    /// Calls the code's functions among some arguments with a value for each parameter.
    pub fn call_back(&mut self, arguments: &Arguments, with: &Value) -> Value {
        let shapes: Vec<_> = arguments.all().flat_map(|value| self.contents(value).0).collect();
        let is_function = |shape: &Shape| match shape {
            Shape::Library(name) => self.language.known(name).is_some_and(|known| known.shows()),
            other => matches!(other, Shape::Closure(_)),
        };
        let functions: Value = shapes.into_iter().filter(is_function).collect();
        self.maybe(|machine| {
            machine.apply(&functions, &Arguments { rest: with.clone(), ..Arguments::default() })
        })
    }

    pub fn apply_known(&mut self, known: &Known, arguments: &Arguments) -> Value {
        self.deeper(|machine| known.apply(machine, arguments))
    }

    /// All of the request's own code is judged, whether or not anything is seen to call it.
    pub(super) fn call_the_uncalled(&mut self) {
        let mut next = 0;
        while next < self.closures.len() && !self.code.is_on_disk && self.spend(1) {
            if !self.closures[next].was_called {
                self.apply_own(next, &Arguments { rest: Shape::Data.into(), ..Arguments::default() });
            }
            next += 1;
        }
    }
}

fn name_of(parameter: &Expr) -> &str {
    match parameter {
        Expr::Name(name) => name,
        Expr::Default(target, _) => name_of(target),
        _ => "",
    }
}
