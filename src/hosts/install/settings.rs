//! The hook as an entry in a host's JSON settings, edited so that all else stays as it was written.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};

use super::{Registration, hook_command};
use crate::Error;
use crate::fs::base_name;
use crate::hosts::Host;

const BOM: &str = "\u{FEFF}";
/// Well past the hook's own deadline, because most hosts let a call run when its hook times out.
const TIMEOUT_SECONDS: u32 = 30;

const SYNTAX: ParseOptions = ParseOptions {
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

pub(super) fn with_hook(file: &Registration, program: &str) -> Result<String, Error> {
    let settings = Settings::parse(file)?;
    let installed = settings.installed(program);
    for hook in &installed {
        hook.update(file.host, program);
    }
    if installed.is_empty() {
        settings.add(program);
    }
    Ok(settings.text())
}

pub(super) fn without_hook(file: &Registration, program: &str) -> Result<Option<String>, Error> {
    let settings = Settings::parse(file)?;
    let installed = settings.installed(program);
    if installed.is_empty() {
        return Ok(file.text.clone());
    }
    installed.into_iter().for_each(Installed::remove);
    settings.remove_empty_lists();
    let is_spent = file.host == Host::Copilot && settings.top.get("hooks").is_none();
    Ok((!is_spent).then(|| settings.text()))
}

pub(super) fn command(file: &Registration, program: &str) -> Result<Option<String>, Error> {
    Ok(Settings::parse(file)?.installed(program).pop().map(|hook| hook.command))
}

pub(super) fn obstacle(file: &Registration, program: &str) -> Option<&'static str> {
    let settings = Settings::parse(file).ok()?;
    let switch = settings.top.get("disableAllHooks").and_then(|switch| switch.value()?.as_boolean_lit());
    let is_strict = serde_json::from_str::<serde::de::IgnoredAny>(&settings.root.to_string()).is_ok();
    let is_narrowed =
        |hook: &Installed| hook.matcher().is_some_and(|matcher| !covers_tools(&matcher, file.host));
    if switch.is_some_and(|switch| switch.value()) {
        Some("`disableAllHooks` is set in this file")
    } else if !is_strict && file.host != Host::Gemini {
        Some("the host skips a file with comments or trailing commas, and this one has some")
    } else if !settings.bom.is_empty() && file.host == Host::Codex {
        Some("the host skips a file that starts with a byte order mark, as this one does")
    } else if settings.installed(program).iter().all(is_narrowed) {
        Some("the hook's `matcher` leaves out some tools; install it again")
    } else {
        None
    }
}

struct Settings {
    host: Host,
    bom: &'static str,
    root: CstRootNode,
    top: CstObject,
}

impl Settings {
    /// Refuses a file that has no sure place for the hook.
    fn parse(file: &Registration) -> Result<Self, Error> {
        let text = file.text.as_deref().unwrap_or_default();
        let (bom, text) = text.strip_prefix(BOM).map_or(("", text), |text| (BOM, text));
        let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| {
            file.error(format!("not valid JSON: {}", error.kind()), Some(error.line_display()))
        })?;
        let refuse = |cause| file.error(cause, None);
        let top = root.object_value_or_create().ok_or_else(|| refuse("not a JSON object".to_owned()))?;
        if let Some(hooks) = sole(&top, "hooks", "an object", CstNode::as_object).map_err(refuse)? {
            sole(&hooks, file.host.event(), "a list", CstNode::as_array).map_err(refuse)?;
        }
        Ok(Self { host: file.host, bom, root, top })
    }

    fn text(&self) -> String {
        format!("{}{}", self.bom, self.root)
    }

    fn list(&self) -> Option<CstArray> {
        self.top.object_value("hooks")?.array_value(self.host.event())
    }

    fn installed(&self, program: &str) -> Vec<Installed> {
        let mut installed = Vec::new();
        for item in objects(self.list()) {
            // Copilot lists entries; the others list groups of entries that share a matcher.
            let group = item.array_value("hooks");
            let entries = if group.is_some() { objects(group.clone()) } else { vec![item.clone()] };
            let own_group = group.is_some_and(|group| group.elements().len() == 1).then_some(item);
            let ours = |entry| Installed::new(self.host, program, entry, own_group.clone());
            installed.extend(entries.into_iter().filter_map(ours));
        }
        installed
    }

    fn add(&self, program: &str) {
        let (command, matcher) = (hook_command(self.host, program), matcher(self.host));
        let timeout = if self.host == Host::Gemini { TIMEOUT_SECONDS * 1000 } else { TIMEOUT_SECONDS };
        let item = match self.host {
            Host::Copilot => json!({ "type": "command", "bash": command, "timeoutSec": timeout }),
            Host::Claude => json!({
                "matcher": matcher,
                "hooks": [{ "type": "command", "command": command, "timeout": timeout, "onFailure": "block" }]
            }),
            _ => json!({
                "matcher": matcher,
                "hooks": [{ "type": "command", "command": command, "timeout": timeout }]
            }),
        };
        if self.host == Host::Copilot && self.top.get("version").is_none() {
            self.top.append("version", json!(1));
        }
        self.top.object_value_or_set("hooks").array_value_or_set(self.host.event()).append(item);
    }

    fn remove_empty_lists(&self) {
        let remove_if_empty = |object: Option<CstObject>, name| {
            let Some(property) = object.and_then(|object| object.get(name)) else { return };
            let is_blank = |node: &CstNode| node.is_token() || node.is_trivia() && !node.is_comment();
            if property.value().is_some_and(|value| value.children().iter().all(is_blank)) {
                property.remove();
            }
        };
        remove_if_empty(self.top.object_value("hooks"), self.host.event());
        remove_if_empty(Some(self.top.clone()), "hooks");
    }
}

/// An entry that calls our hook.
struct Installed {
    entry: CstObject,
    /// The group around it, unless other hooks share that.
    group: Option<CstObject>,
    command: String,
    program: String,
    /// What the user added after the host's name.
    options: String,
}

impl Installed {
    fn new(host: Host, this_program: &str, entry: CstObject, group: Option<CstObject>) -> Option<Self> {
        let command = string(&entry, command_key(host))?;
        let (program, options) = command.split_once(&format!(" hook {}", host.name()))?;
        let [program] = <[String; 1]>::try_from(shell_words::split(program).ok()?).ok()?;
        let is_ours = base_name(&program) == "shellscope" || program == this_program;
        let options = options.to_owned();
        is_ours.then_some(Self { entry, group, command, program, options })
    }

    fn matcher(&self) -> Option<String> {
        string(self.group.as_ref()?, "matcher")
    }

    fn update(&self, host: Host, program: &str) {
        let set = |object: &CstObject, name, value: String| {
            object.get(name).inspect(|property| property.set_value(CstInputValue::String(value)));
        };
        if self.program != program {
            set(&self.entry, command_key(host), hook_command(host, program) + &self.options);
        }
        if let Some((group, old)) = self.group.as_ref().zip(self.matcher())
            && !covers_tools(&old, host)
        {
            set(group, "matcher", matcher(host));
        }
    }

    fn remove(self) {
        self.group.unwrap_or(self.entry).remove();
    }
}

fn command_key(host: Host) -> &'static str {
    if host == Host::Copilot { "bash" } else { "command" }
}

fn matcher(host: Host) -> String {
    host.tools().iter().map(|(name, _)| *name).collect::<Vec<_>>().join("|")
}

fn covers_tools(matcher: &str, host: Host) -> bool {
    let is_named = |tool: &str| matcher.split('|').any(|name| name == tool);
    matches!(matcher, "" | "*" | ".*") || host.tools().iter().all(|(tool, _)| is_named(tool))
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
