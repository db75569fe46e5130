//! The scripts of `package.json`, as npm, pnpm, yarn, bun and Node run them.

use serde_json::Value;

use super::{run_task, with_arguments};
use crate::fs::{AbsPath, Kind};
use crate::programs::Reading;
use crate::programs::walkers::pattern::Wildcard;
use crate::text::{Text, TextBuf, text};

/// Directories that are looked at for the members of a workspace.
const MEMBERS: usize = 512;
/// What an install runs in the project itself.
const INSTALLING: [&str; 2] = ["install", "prepare"];
/// What pnpm, yarn and bun do themselves, even if a script has that name.
const BUILT_IN: &str = "add audit bin cache config create dedupe dlx exec import info init licenses link list login ls \
    outdated pack patch pm prune publish rebuild remove rm root setup store uninstall unlink up update upgrade version \
    why x";

struct Package {
    directory: AbsPath,
    manifest: Value,
}

/// Which packages a call is for.
enum Choice<'a> {
    Nearest,
    Root,
    /// The members of the workspace that have one of these names or paths; all, if there are none.
    Members(Vec<&'a Text>),
}

/// Runs the script that a package manager's words name, if they do.
pub(in crate::programs) fn run_scripts(reading: &mut Reading) {
    let Some((names, arguments, choice)) = request(reading) else { return };
    // Node leaves out what npm runs before and after a script.
    let stages = if reading.has("--run") || reading.has("--ignore-scripts") {
        &[""][..]
    } else {
        &["pre", "", "post"]
    };
    for package in chosen(reading, &choice) {
        for (name, stage) in names.iter().flat_map(|name| stages.iter().map(move |stage| (name, stage))) {
            if names.len() > 1 || package.script(name).is_some() {
                package.run(
                    reading,
                    &format!("{stage}{name}"),
                    if stage.is_empty() { &arguments } else { &[] },
                );
            }
        }
    }
}

/// `npm-run-all` and its short forms take patterns of names.
pub(in crate::programs) fn run_all(reading: &mut Reading) {
    let patterns: Vec<_> = reading
        .operands()
        .iter()
        .map(|it| Wildcard::for_paths(&it.text.before(' ').replace(':', "/")))
        .collect();
    for package in chosen(reading, &Choice::Nearest) {
        let names = package.manifest["scripts"].as_object().into_iter().flat_map(|scripts| scripts.keys());
        for name in names.filter(|name| patterns.iter().any(|it| it.must_match(&name.replace(':', "/")))) {
            ["pre", "", "post"].iter().for_each(|stage| package.run(reading, &format!("{stage}{name}"), &[]));
        }
    }
}

/// The names of the scripts, their arguments, and the packages.
fn request<'a>(reading: &Reading<'a>) -> Option<(Vec<&'a str>, Vec<&'a Text>, Choice<'a>)> {
    let (line, all) = (&reading.line, reading.call.words);
    let manager = line.name.split(' ').next()?;
    let places = line.subcommand.iter().copied().chain(line.operands.iter().map(|operand| operand.word));
    let places: Vec<_> = places.collect();
    let words: Vec<_> = places.iter().map(|place| all[*place].known().unwrap_or_default()).collect();
    let selectors =
        ["--workspace", "--filter"].iter().flat_map(|name| reading.values(name)).map(|it| it.text);
    let mut choice = match selectors.collect::<Vec<_>>() {
        some if !some.is_empty() || reading.has_any(&["--workspaces", "--recursive"]) => {
            Choice::Members(some)
        }
        _ if reading.has_any(&["--workspace-root", "--top-level"]) => Choice::Root,
        _ => Choice::Nearest,
    };
    if let Some(script) = reading.value("--run").filter(|_| manager.starts_with("node")) {
        return Some((vec![script.text.known()?], line.operands.iter().map(|it| it.text).collect(), choice));
    }
    let mut at = 0;
    match (manager, &words[..]) {
        ("yarn", ["workspace", _, ..]) => (choice, at) = (Choice::Members(vec![&all[places[1]]]), 2),
        ("yarn", ["workspaces", "foreach", ..]) => (choice, at) = (Choice::Members(Vec::new()), 2),
        ("yarn", ["workspaces", "run", ..]) => (choice, at) = (Choice::Members(Vec::new()), 1),
        _ => {}
    }
    let name = match (manager, words.get(at..)?) {
        (_, ["run" | "run-script" | "rum" | "urn", name, ..]) | ("deno", ["task", name, ..]) => {
            at += 1;
            *name
        }
        ("deno", _) | ("bun", ["test" | "build", ..]) => return None,
        (_, ["install" | "i" | "ci"]) | ("yarn", [])
            if !reading.has_any(&["--ignore-scripts", "--global", "--version", "--help"]) =>
        {
            return Some((INSTALLING.to_vec(), Vec::new(), choice));
        }
        ("npm" | "pnpm", ["t" | "tst", ..]) => "test",
        ("npm", [name @ ("test" | "start" | "stop" | "restart"), ..]) => *name,
        ("pnpm" | "yarn" | "bun", [name, ..])
            if !BUILT_IN.split(' ').any(|it| it == *name) && *name != "install" =>
        {
            *name
        }
        _ => return None,
    };
    // npm keeps for itself each option that comes before `--`.
    let arguments = match manager {
        "npm" => places[at + 1..].iter().map(|place| &*all[*place]).collect(),
        _ => all[places[at] + 1..].iter().map(|word| &**word).skip_while(|word| *word == "--").collect(),
    };
    Some((vec![name], arguments, choice))
}

fn chosen(reading: &Reading, choice: &Choice) -> Vec<Package> {
    let above = reading.directory().upwards().filter(|directory| directory.is_known());
    let mut packages =
        above.map(|directory| Package::at(reading, &directory)).filter(|found| !found.is_empty());
    let Choice::Members(selectors) = choice else {
        let is_wanted = |found: &Vec<Package>| {
            matches!(choice, Choice::Nearest) || !found[0].member_patterns(reading).is_empty()
        };
        return packages.find(is_wanted).unwrap_or_default();
    };
    let members = packages.flatten().map(|root| root.members(reading)).find(|members| !members.is_empty());
    let mut members = members.unwrap_or_default();
    members
        .retain(|member| selectors.is_empty() || selectors.iter().any(|it| member.is_selected(reading, it)));
    members
}

impl Package {
    /// One for each text that the directory's `package.json` may have.
    fn at(reading: &Reading, directory: &AbsPath) -> Vec<Self> {
        let texts = reading.script_texts(directory.join("package.json").text());
        let manifests = texts.iter().filter_map(|it| serde_json::from_str(it.text.coded()).ok());
        manifests.map(|manifest| Self { directory: directory.clone(), manifest }).collect()
    }

    fn script(&self, name: &str) -> Option<&str> {
        self.manifest["scripts"][name].as_str()
    }

    fn run(&self, reading: &mut Reading, name: &str, arguments: &[&Text]) {
        let Some(script) = self.script(name) else { return };
        let command = with_arguments(&Text::from_outside(script), arguments.iter().copied());
        let started_in = reading.directory().text().to_owned();
        if let Some(inner) = run_task(reading, &command, self.directory.text()) {
            inner.environment.push(("INIT_CWD".into(), Some(started_in)));
        }
    }

    /// The patterns of `workspaces`, or the list in `pnpm-workspace.yaml`.
    fn member_patterns(&self, reading: &Reading) -> Vec<TextBuf> {
        let workspaces = &self.manifest["workspaces"];
        let listed = workspaces.as_array().or(workspaces["packages"].as_array()).into_iter().flatten();
        let mut patterns: Vec<_> =
            listed.filter_map(Value::as_str).map(|it| Text::from_outside(it).into_owned()).collect();
        for file in reading.script_texts(self.directory.join("pnpm-workspace.yaml").text()) {
            let mut lines =
                file.text.lines().map(|line| line.before('#').trim()).filter(|it| !it.is_surely_empty());
            let inline = lines.find_map(|line| line.strip_prefix("packages:")).unwrap_or_default();
            let items = inline.split(['[', ']', ',']).chain(lines.map_while(|line| line.strip_prefix('-')));
            patterns.extend(items.map(|item| item.trim().trim_matches(['"', '\'']).to_owned()));
        }
        patterns.retain(|pattern| !pattern.is_surely_empty() && !pattern.starts_with('!'));
        patterns
    }

    /// `**` is taken for one level or two.
    fn members(&self, reading: &Reading) -> Vec<Self> {
        let view = reading.call.view;
        let mut left = MEMBERS;
        let mut step = |directories: Vec<AbsPath>, component: &Text| {
            let pattern = Wildcard::new(component);
            let inside = |directory: &AbsPath| match component.contains(['*', '?', '[']) {
                true => view
                    .names(directory)
                    .unwrap_or_default()
                    .iter()
                    .filter(|it| pattern.must_match(it.coded()))
                    .map(|it| directory.join(it))
                    .collect(),
                false => vec![directory.join(component)],
            };
            let found = directories.iter().flat_map(inside).filter(|it| view.kind(it) == Kind::Directory);
            let found: Vec<_> = found.take(left).collect();
            left -= found.len();
            found
        };
        let patterns = self.member_patterns(reading);
        let depths =
            patterns.iter().take(MEMBERS).flat_map(|it| [it.replace("**", "*"), it.replace("**", "*/*")]);
        let mut directories: Vec<_> =
            depths.flat_map(|it| it.split('/').fold(vec![self.directory.clone()], &mut step)).collect();
        directories.sort();
        directories.dedup();
        directories.iter().flat_map(|directory| Self::at(reading, directory)).collect()
    }

    /// By its name, with or without its scope, or by its directory or one above.
    fn is_selected(&self, reading: &Reading, selector: &Text) -> bool {
        let selector =
            selector.trim_start_matches("...").trim_end_matches("...").trim_matches(['{', '}', '^']);
        let name = self.manifest["name"].as_str().unwrap_or_default();
        let place = reading.directory().join(selector);
        [name, name.rsplit('/').next().unwrap_or(name)]
            .iter()
            .any(|name| Wildcard::new(selector).must_match(name))
            || Wildcard::new(text!("{place}")).must_match(self.directory.coded())
            || place.leads_to(&self.directory).is_some()
    }
}
