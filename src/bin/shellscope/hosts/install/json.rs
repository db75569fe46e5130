//! The hook as an entry in a host's JSON settings, edited so that all else stays as it was written.

use std::path::{Path, PathBuf};

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use super::{
    HookCommand, NARROW_MATCHER, Registration, TIMEOUT_SECONDS, covers_tools, file, hook_command, matcher,
};
use crate::failure::Failure;
use crate::hosts::Host;

const BOM: &str = "\u{FEFF}";

const LENIENT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

type FixedValue = fn() -> CstInputValue;

/// What a host's entry looks like.
#[derive(Debug)]
pub(in crate::hosts) struct JsonShape {
    /// The list under `hooks`.
    pub event: &'static str,
    /// The list holds groups of entries that share a matcher. Otherwise it holds entries, and the file
    /// has a `version`.
    pub is_grouped: bool,
    /// The key of the command.
    pub command: &'static str,
    /// The key of the time limit, and how many of its units make a second.
    pub timeout: (&'static str, u32),
    /// The key and value that make a hook's failure block the call.
    pub fail_closed: Option<(&'static str, FixedValue)>,
    /// What the host reads besides plain JSON. It skips any other file, and the hook in it.
    pub reads_comments: bool,
    pub reads_bom: bool,
    /// A file beside the settings that is a bare `hooks` object. If it has the event's list, the host
    /// reads that one alone.
    pub rival: Option<&'static str>,
}

impl JsonShape {
    pub const USUAL: Self = Self {
        event: "PreToolUse",
        is_grouped: true,
        command: "command",
        timeout: ("timeout", 1),
        fail_closed: None,
        reads_comments: false,
        reads_bom: false,
        rival: None,
    };

    /// The rival of a file of settings, if that is where the host looks for the hook.
    pub(super) fn winning_rival(&self, settings: &Path) -> Option<PathBuf> {
        let rival = settings.with_file_name(self.rival?);
        let root = CstRootNode::parse(&file::read(&rival).ok()??, &LENIENT).ok()?;
        root.object_value()?.get(self.event).map(|_| rival)
    }
}

pub(super) fn with_hook(file: &Registration, shape: &JsonShape, program: &str) -> Result<String, Failure> {
    let settings = Settings::parse(file, shape)?;
    let installed = settings.installed(program);
    for hook in &installed {
        settings.update(hook, program);
    }
    if installed.is_empty() {
        settings.add(program);
    }
    Ok(settings.text())
}

pub(super) fn without_hook(
    file: &Registration,
    shape: &JsonShape,
    program: &str,
) -> Result<Option<String>, Failure> {
    let settings = Settings::parse(file, shape)?;
    let installed = settings.installed(program);
    if installed.is_empty() {
        return Ok(file.text.clone());
    }
    installed.into_iter().for_each(|hook| hook.group.unwrap_or(hook.entry).remove());
    settings.remove_empty_lists();
    // A file of this shape holds nothing but hooks.
    let is_spent =
        !shape.is_grouped && settings.top.properties().len() <= 1 && settings.top.get("hooks").is_none();
    Ok((!is_spent).then(|| settings.text()))
}

pub(super) fn command(
    file: &Registration,
    shape: &JsonShape,
    program: &str,
) -> Result<Option<String>, Failure> {
    Ok(Settings::parse(file, shape)?.installed(program).pop().map(|hook| hook.command.text))
}

pub(super) fn fault(file: &Registration, shape: &JsonShape, program: &str) -> Option<&'static str> {
    let settings = Settings::parse(file, shape).ok()?;
    let parses = |options| jsonc_parser::parse_to_value(&settings.root.to_string(), &options).is_ok();
    if !parses(ParseOptions { allow_trailing_commas: false, ..LENIENT }) {
        Some("the host cannot read a file with trailing commas, and this one has some")
    } else if !shape.reads_comments && !parses(ParseOptions { allow_comments: false, ..LENIENT }) {
        Some("the host cannot read a file with comments, and this one has some")
    } else if !shape.reads_bom && !settings.bom.is_empty() {
        Some("the host cannot read a file that starts with a byte order mark, as this one does")
    } else {
        settings.installed(program).iter().all(|hook| hook.is_narrow(file.host)).then_some(NARROW_MATCHER)
    }
}

struct Settings<'a> {
    host: &'a Host,
    shape: &'a JsonShape,
    bom: &'static str,
    root: CstRootNode,
    top: CstObject,
    /// `top` is the `hooks` object itself.
    is_bare: bool,
}

impl<'a> Settings<'a> {
    /// Refuses a file that has no sure place for the hook.
    fn parse(file: &Registration, shape: &'a JsonShape) -> Result<Self, Failure> {
        let text = file.text.as_deref().unwrap_or_default();
        let (bom, text) = text.strip_prefix(BOM).map_or(("", text), |text| (BOM, text));
        let root = CstRootNode::parse(text, &LENIENT).map_err(|error| {
            file.error(format!("not valid JSON: {}", error.kind()), Some(error.line_display()))
        })?;
        let refuse = |cause: String| file.error(cause, None);
        let top = root.object_value_or_create().ok_or_else(|| refuse("not a JSON object".to_owned()))?;
        if let Some(hooks) = sole(&top, "hooks", "an object", CstNode::as_object).map_err(refuse)? {
            sole(&hooks, shape.event, "a list", CstNode::as_array).map_err(refuse)?;
        }
        let is_bare = shape.rival.is_some_and(|name| file.path.ends_with(name));
        if is_bare {
            sole(&top, shape.event, "a list", CstNode::as_array).map_err(refuse)?;
        }
        Ok(Self { host: file.host, shape, bom, root, top, is_bare })
    }

    fn text(&self) -> String {
        format!("{}{}", self.bom, self.root)
    }

    fn hooks(&self) -> Option<CstObject> {
        if self.is_bare { Some(self.top.clone()) } else { self.top.object_value("hooks") }
    }

    fn installed(&self, program: &str) -> Vec<Installed> {
        let mut installed = Vec::new();
        for item in objects(self.hooks().and_then(|it| it.array_value(self.shape.event))) {
            let list = item.array_value("hooks");
            let entries = if list.is_some() { objects(list.clone()) } else { vec![item.clone()] };
            let group = list.is_some_and(|list| list.elements().len() == 1).then(|| item.clone());
            installed.extend(entries.into_iter().filter_map(|entry| {
                let command = HookCommand::parse(&string(&entry, self.shape.command)?, self.host, program)?;
                Some(Installed { entry, group: group.clone(), item: item.clone(), command })
            }));
        }
        installed
    }

    fn add(&self, program: &str) {
        let JsonShape { event, is_grouped, command, timeout: (timeout, units), fail_closed, .. } =
            *self.shape;
        let entry = [
            ("type", "command".into()),
            (command, hook_command(self.host, program).into()),
            (timeout, (TIMEOUT_SECONDS * units).into()),
        ];
        let entry = entry.into_iter().chain(fail_closed.map(|(key, value)| (key, value())));
        let entry = CstInputValue::Object(entry.map(|(key, value)| (key.to_owned(), value)).collect());
        let tools = matcher(self.host);
        let item = if is_grouped { json!({ "matcher": tools, "hooks": [entry] }) } else { entry };
        if !is_grouped && self.top.get("version").is_none() {
            self.top.append("version", json!(1));
        }
        self.hooks()
            .unwrap_or_else(|| self.top.object_value_or_set("hooks"))
            .array_value_or_set(event)
            .append(item);
    }

    fn update(&self, hook: &Installed, program: &str) {
        let set = |object: &CstObject, name, value: String| {
            object.get(name).inspect(|property| property.set_value(value.into()));
        };
        if let Some(command) = hook.command.moved_to(self.host, program) {
            set(&hook.entry, self.shape.command, command);
        }
        if !hook.is_narrow(self.host) {
            return;
        }
        if hook.group.is_some() || !self.shape.is_grouped {
            return set(&hook.item, "matcher", matcher(self.host));
        }
        // The matcher is that of other hooks too, so ours moves to a group of its own.
        hook.entry.clone().remove();
        self.add(program);
        if let Some(moved) = self.installed(program).last() {
            set(&moved.entry, self.shape.command, hook_command(self.host, program) + &hook.command.options);
        }
    }

    fn remove_empty_lists(&self) {
        let remove_if_empty = |object: Option<CstObject>, name| {
            let Some(property) = object.and_then(|object| object.get(name)) else { return };
            let is_blank = |node: &CstNode| node.is_token() || node.is_trivia() && !node.is_comment();
            if property.value().is_some_and(|value| value.children().iter().all(is_blank)) {
                property.remove();
            }
        };
        remove_if_empty(self.hooks(), self.shape.event);
        remove_if_empty(Some(self.top.clone()), "hooks");
    }
}

/// An entry that calls our hook.
struct Installed {
    entry: CstObject,
    /// The group around it, unless other hooks share that.
    group: Option<CstObject>,
    /// Its item of the event's list, which has the matcher.
    item: CstObject,
    command: HookCommand,
}

impl Installed {
    fn is_narrow(&self, host: &Host) -> bool {
        string(&self.item, "matcher").is_some_and(|matcher| !covers_tools(&matcher, host))
    }
}

/// A property that, if it is there, must be there once and of one type.
fn sole<T>(
    object: &CstObject,
    name: &str,
    kind: &str,
    cast: fn(&CstNode) -> Option<T>,
) -> Result<Option<T>, String> {
    let mut properties = object.properties();
    properties.retain(|property| property.decoded_name().is_some_and(|written| written == name));
    match properties.as_slice() {
        [] => Ok(None),
        [property] => {
            property.value().as_ref().and_then(cast).map(Some).ok_or(format!("`{name}` is not {kind}"))
        }
        _ => Err(format!("`{name}` is given more than once")),
    }
}

fn objects(list: Option<CstArray>) -> Vec<CstObject> {
    list.iter().flat_map(CstArray::elements).filter_map(|element| element.as_object()).collect()
}

fn string(object: &CstObject, name: &str) -> Option<String> {
    object.get(name)?.value()?.as_string_lit()?.decoded_value().ok()
}
