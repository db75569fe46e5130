//! Functions of paths, files and the environment.

use super::like;
use super::texts::combine;
use crate::fs::Kind;
use crate::programs::Role;
use crate::programs::code::Language;
use crate::programs::code::condition::suffix;
use crate::programs::code::machine::{Arguments, Destination, Machine};
use crate::programs::code::value::{GAP, Origin, Shape, Value};
use crate::programs::walkers;
use crate::text::{Text, TextBuf, text};

/// An argument that is given by name, or in an object of options.
pub(super) fn option(machine: &mut Machine, it: &Arguments, name: &str) -> Value {
    let objects: Vec<_> = it.listed.iter().flat_map(|value| machine.objects_in(value)).collect();
    let named = it.named.iter().filter(|(other, _)| other == name).map(|(_, value)| value.clone());
    objects.iter().map(|object| object.get(name)).chain(named).collect()
}

/// Changes each text, and keeps a path a path.
fn changed(value: &Value, change: impl Fn(&Text) -> TextBuf) -> Value {
    let is_path = value.shapes.iter().any(|shape| matches!(shape, Shape::Path(_)));
    value.map(|text| if is_path { Shape::Path(change(text)) } else { Shape::Text(change(text)) })
}

fn as_path(value: &Value) -> Value {
    value.map(|text| Shape::Path(if text.is_surely_empty() { ".".into() } else { text.to_owned() }))
}

pub(super) fn as_text(machine: &mut Machine, it: &Arguments) -> Value {
    let value = it.at(0);
    let is_text = value.shapes.iter().all(|shape| shape.text().is_some());
    let rest = if is_text { Value::default() } else { machine.derived([&value]) };
    value.map(|text| Shape::Text(text.to_owned())).or(rest)
}

/// An absolute part starts the path anew.
pub(super) fn resolve(machine: &mut Machine, it: &Arguments) -> Value {
    let parts: Vec<_> =
        it.listed.iter().chain([&it.rest]).filter(|part| !part.shapes.is_empty()).cloned().collect();
    combine(machine, &parts, |start, end| start.join_path(end))
}

pub(super) fn join(machine: &mut Machine, it: &Arguments) -> Value {
    combine(machine, &it.listed, |start, end| {
        if start.is_surely_empty() { end.to_owned() } else { start.join_path(end.trim_start_matches('/')) }
    })
}

pub(super) fn path(machine: &mut Machine, it: &Arguments) -> Value {
    as_path(&resolve(machine, it))
}

pub(super) fn absolute(machine: &mut Machine, it: &Arguments) -> Value {
    let start = working_directory(machine, it);
    let joined = resolve(machine, &Arguments::of([start].into_iter().chain(it.listed.iter().cloned())));
    if matches!(it.at(0).only(), Some(Shape::Path(_))) { as_path(&joined) } else { joined }
}

pub(super) fn working_directory(machine: &mut Machine, _: &Arguments) -> Value {
    let start = machine.reading.directory();
    machine.directories().iter().map(|directory| Value::text(start.join_path(directory))).collect()
}

pub(super) fn working_path(machine: &mut Machine, it: &Arguments) -> Value {
    as_path(&working_directory(machine, it))
}

pub(super) fn home(machine: &mut Machine, _: &Arguments) -> Value {
    machine.reading.variable("HOME").map_or(Shape::Data.into(), Value::text)
}

pub(super) fn home_path(machine: &mut Machine, it: &Arguments) -> Value {
    as_path(&home(machine, it))
}

/// Expands `~` and `$HOME` at the start.
pub(super) fn expand(machine: &mut Machine, it: &Arguments) -> Value {
    let home = machine.reading.variable("HOME").unwrap_or_else(|| GAP.to_owned());
    changed(&it.at(0), |path| {
        let rest = ["~", "$HOME", "${HOME}"].into_iter().find_map(|start| path.strip_prefix(start));
        rest.filter(|rest| rest.is_surely_empty() || rest.starts_with('/'))
            .map_or(path.to_owned(), |rest| home.clone() + rest)
    })
}

/// The same, and any other variable too.
pub(super) fn expand_variables(machine: &mut Machine, it: &Arguments) -> Value {
    let name = |rest: &Text| {
        rest.trim_start_matches('{').before(|c: char| !c.is_alphanumeric() && c != '_').to_owned()
    };
    let texts = it.at(0).texts();
    let names = texts.iter().flat_map(|text| text.split('$').skip(1).map(name));
    expand(machine, it).made_from(names.map(Origin::Variable))
}

pub(super) fn script(machine: &mut Machine, _: &Arguments) -> Value {
    let directory = machine.reading.directory();
    machine.code.path.map_or(Shape::Data.into(), |path| Value::text(directory.join(path.coded())))
}

/// Inline code has the working directory for its own.
pub(super) fn script_directory(machine: &mut Machine, it: &Arguments) -> Value {
    if machine.code.path.is_none() {
        return working_directory(machine, it);
    }
    changed(&script(machine, it), walkers::directory)
}

pub(super) fn parent(_: &mut Machine, it: &Arguments) -> Value {
    changed(&it.at(0), walkers::directory)
}

pub(super) fn parents(machine: &mut Machine, it: &Arguments) -> Value {
    let parents = std::iter::successors(Some(it.at(0)), |path| Some(changed(path, walkers::directory)));
    machine.list(parents.skip(1).take(6), true)
}

pub(super) fn name(_: &mut Machine, it: &Arguments) -> Value {
    it.at(0).map(|path| Shape::Text(walkers::base(path)))
}

fn without_suffix(path: &Text) -> TextBuf {
    match path.known() {
        Some(known) => known.strip_suffix(suffix(known)).unwrap_or(known).into(),
        None => walkers::directory(path).join_path(GAP),
    }
}

pub(super) fn stem(_: &mut Machine, it: &Arguments) -> Value {
    it.at(0).map(|path| Shape::Text(walkers::base(&without_suffix(path))))
}

pub(super) fn split_extension(machine: &mut Machine, it: &Arguments) -> Value {
    let parts = [changed(&it.at(0), without_suffix), super::texts::extension(machine, it)];
    machine.list(parts, true)
}

pub(super) fn with_suffix(machine: &mut Machine, it: &Arguments) -> Value {
    as_path(&combine(machine, &[changed(&it.at(0), without_suffix), it.at(1)], |start, end| {
        start.to_owned() + end
    }))
}

pub(super) fn with_name(machine: &mut Machine, it: &Arguments) -> Value {
    path(machine, &Arguments::of([changed(&it.at(0), walkers::directory), it.at(1)]))
}

/// `new URL(path, base)`, where the base is a file.
pub(super) fn url(machine: &mut Machine, it: &Arguments) -> Value {
    let base = it.listed.get(1).map(|base| changed(base, walkers::directory));
    let path = changed(&it.at(0), |url| url.strip_prefix("file://").unwrap_or(url).to_owned());
    resolve(machine, &Arguments::of(base.into_iter().chain([path])))
}

/// A hexadecimal name, so that it is as definite as what `mktemp` prints.
pub(super) fn temporary(machine: &mut Machine, it: &Arguments) -> Value {
    let name = text!("tmp{}", Text::HEX);
    let inside = option(machine, it, "dir").map(|directory| Shape::Text(directory.join_path(&name)));
    machine.mention(&inside, true);
    Value::text(text!("/tmp/{name}"))
}

pub(super) fn temporary_file(machine: &mut Machine, it: &Arguments) -> Value {
    let name = temporary(machine, it);
    let handle = name.map(|path| Shape::Handle(path.to_owned()));
    machine.mapping([(Value::text("name"), name)]).or(handle)
}

/// Takes a path, then a mode such as `w`. What is no such text may be any mode.
pub(super) fn open(machine: &mut Machine, it: &Arguments) -> Value {
    let (path, mode) = (it.get(0, "file"), it.get(1, "mode"));
    let (mut reads, mut writes, mut empties) = (mode.is_absent(), false, false);
    for shape in
        machine.contents(&mode).0.iter().filter(|shape| !matches!(shape, Shape::Nothing | Shape::Closure(_)))
    {
        let letters =
            shape.text().and_then(Text::known).map_or("+", |mode| mode.split(':').next().unwrap_or(mode));
        let is_read_only = matches!(shape, Shape::Library(flag) if flag.ends_with("O_RDONLY"));
        reads |= letters.contains(['r', '+']);
        writes |= letters.contains(['w', 'a', 'x', '+']) && !is_read_only;
        empties |= letters.starts_with('w') && !letters.contains('x');
    }
    let contents = if reads || !writes { machine.read(&path) } else { Value::default() };
    let handle = if writes { machine.open_to_write(&path) } else { Value::default() };
    if empties {
        machine.empty(&handle);
    }
    let file = handle.or(contents);
    machine.call_back(it, &file);
    file
}

/// Takes a path or a descriptor, then the data.
pub(super) fn write(machine: &mut Machine, it: &Arguments) -> Value {
    let empties = option(machine, it, "flag").is_absent();
    write_to(machine, it, empties)
}

pub(super) fn append(machine: &mut Machine, it: &Arguments) -> Value {
    write_to(machine, it, false)
}

fn write_to(machine: &mut Machine, it: &Arguments, empties: bool) -> Value {
    let target = it.at(0);
    let is_open =
        target.shapes.iter().all(|it| matches!(it, Shape::Number(_) | Shape::Handle(_) | Shape::Library(_)));
    let file = if is_open { target } else { machine.open_to_write(&target) };
    if empties && !is_open {
        machine.empty(&file);
    }
    machine.write(&file, &it.at(1));
    machine.call_back(it, &Shape::Data.into())
}

/// Opens an archive, whose methods are those of this name.
pub(super) fn archive(machine: &mut Machine, it: &Arguments) -> Value {
    open(machine, it);
    Shape::Library("archive".into()).into()
}

/// Takes the data, then where it goes; `print` takes that by name.
pub(super) fn dump(machine: &mut Machine, it: &Arguments) -> Value {
    machine.write(&it.get(1, "fp"), &it.at(0));
    machine.derived([&it.at(0)])
}

pub(super) fn print(machine: &mut Machine, it: &Arguments) -> Value {
    let file = it.get(usize::MAX, "file");
    for value in it.listed.iter().chain([&it.rest]) {
        if it.named.iter().any(|(name, _)| name == "file") {
            let data = machine.derived([value]);
            machine.write(&file, &data);
        } else {
            machine.flow(value, &Destination::Output);
        }
    }
    Shape::Nothing.into()
}

/// Copies what is inside a directory, and not the directory into another.
pub(super) fn copy_tree(machine: &mut Machine, it: &Arguments) -> Value {
    let is_directory = |path: &Text| machine.reading.kind(path) == Kind::Directory;
    let source =
        changed(
            &it.get(0, "src"),
            |path| if is_directory(path) { path.join_path(".") } else { path.to_owned() },
        );
    let follows = match machine.language {
        Language::Python => !it.get(2, "symlinks").may_hold(),
        Language::JavaScript => option(machine, it, "dereference").may_hold(),
    };
    let ignored = machine.items(&it.get(3, "ignore")).unwrap_or_default();
    let ignored = ignored.iter().filter_map(Value::known).filter(|name| !name.contains([' ', '/']));
    let filters: String = ignored.map(|name| format!(" --exclude={name}")).collect();
    let program = if filters.is_empty() { "cp -R" } else { "rsync -lr" };
    like(
        machine,
        &format!("{program}{}{filters} --", if follows { "L" } else { "" }),
        &[source, it.get(1, "dst")],
    );
    machine.call_back(it, &Shape::Data.into());
    it.get(1, "dst")
}

/// Takes the target, then the link.
pub(super) fn link(machine: &mut Machine, it: &Arguments) -> Value {
    let (target, link) = (it.get(0, "src"), it.get(1, "dst"));
    like(machine, "ln -sT --", &[target.clone(), link.clone()]);
    machine.note_link(&target, &link);
    machine.call_back(it, &Shape::Data.into())
}

/// Removes a whole tree only if told to.
pub(super) fn remove(machine: &mut Machine, it: &Arguments) -> Value {
    let command = if option(machine, it, "recursive").may_hold() { "rm -r --" } else { "rm -d --" };
    like(machine, command, &[it.at(0)]);
    machine.call_back(it, &Shape::Data.into())
}

pub(super) fn make_archive(machine: &mut Machine, it: &Arguments) -> Value {
    let parts = [Value::text("."), it.get(2, "root_dir"), it.get(3, "base_dir")];
    let root = resolve(machine, &Arguments::of(parts.into_iter().filter(|part| !part.is_absent())));
    let archive =
        combine(machine, &[it.get(0, "base_name"), Value::text(".tar")], |start, end| start.to_owned() + end);
    like(machine, "tar -cf", &[archive.clone(), root]);
    archive
}

pub(super) fn environment(_: &mut Machine, _: &Arguments) -> Value {
    Value::from(Shape::Settings).made_from([Origin::Environment])
}

pub(super) fn variable(machine: &mut Machine, it: &Arguments) -> Value {
    let environment = environment(machine, it);
    machine.index(&environment, &it.get(0, "key")).or(it.get(1, "default"))
}

/// The settings of the file that the arguments name, or else of `.env`.
pub(super) fn settings(machine: &mut Machine, it: &Arguments) -> Value {
    let named = option(machine, it, "path").or(option(machine, it, "dotenv_path"));
    let first = Value {
        shapes: it.at(0).shapes.into_iter().filter(|it| !matches!(it, Shape::Object(_))).collect(),
        ..it.at(0)
    };
    let mut path = named.or(first);
    if let Some(paths) = machine.items(&path) {
        path = paths.into_iter().collect();
    }
    // Whichever directory the code has worked out, it is likely this one.
    path = if path.is_absent() {
        Value::text(".env")
    } else {
        changed(&path, |it| it.strip_prefix(&text!("{GAP}/")).unwrap_or(it).to_owned())
    };
    let is_there = |path: &TextBuf| machine.reading.kind(path) != Kind::Missing;
    let paths: Value = path.texts().into_iter().filter(is_there).map(Value::text).collect();
    let files = machine.use_file(&paths.made_from(path.origins), Role::Read);
    Value::from(Shape::Settings).made_from(files.into_iter().map(Origin::File))
}

pub(super) fn load_settings(machine: &mut Machine, it: &Arguments) -> Value {
    let settings = settings(machine, it);
    machine.flow(&settings, &Destination::Environment);
    match machine.language {
        Language::Python => Shape::Data.into(),
        Language::JavaScript => machine.mapping([(Value::text("parsed"), settings)]),
    }
}

/// Settings from text that was read already.
pub(super) fn parse_settings(_: &mut Machine, it: &Arguments) -> Value {
    Value::from(Shape::Settings).made_from(it.at(0).origins)
}

/// Python's modules by their dotted names, which may be files beside the code.
pub(super) fn import(machine: &mut Machine, it: &Arguments) -> Value {
    let beside = script_directory(machine, it);
    for module in it.listed.iter().filter_map(Value::known).filter(|module| !module.starts_with('.')) {
        machine.load(&changed(&beside, |directory| directory.join_path(module.replace('.', "/"))), true);
    }
    Shape::Nothing.into()
}

/// A module by its name, or a file by its path.
pub(super) fn require(machine: &mut Machine, it: &Arguments) -> Value {
    let name = it.at(0);
    match name.known() {
        Some("dotenv/config") => load_settings(machine, &Arguments::default()),
        Some(module) if !module.starts_with(['.', '/']) => {
            if machine.language == Language::Python {
                import(machine, &Arguments::of([name.clone()]));
            }
            machine.library(module)
        }
        Some(path) if path.ends_with(".json") => machine.read(&name),
        _ => {
            let beside = script_directory(machine, it);
            let path = resolve(machine, &Arguments::of([beside, name.clone()]));
            // Code is run, and not shown.
            match name.known().is_some_and(|name| name.ends_with("js")) {
                true => _ = machine.use_file(&path, Role::Read),
                false => machine.mention(&name, false),
            }
            machine.load(&path, true);
            Shape::Foreign.into()
        }
    }
}
