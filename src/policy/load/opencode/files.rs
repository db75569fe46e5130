//! The configs that OpenCode reads, lowest precedence first.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::Error;
use crate::policy::load::Discovery;
use crate::policy::rule::Source;

pub(super) fn read(discovery: &Discovery, v2: bool) -> Result<Vec<Arc<Source>>, Error> {
    let mut sources = read_present(if v2 { v2_files(discovery) } else { v1_files(discovery) })?;
    let content = discovery.variable("OPENCODE_CONFIG_CONTENT");
    sources.extend(content.map(|text| Source::new("<OPENCODE_CONFIG_CONTENT>", text)));
    sources.extend(read_present(configs_in([discovery.managed("opencode", "opencode")]))?);
    let block = discovery.variable("OPENCODE_PERMISSION").filter(|_| !v2);
    let config = block.map(|block| format!(r#"{{"permission": {block}}}"#));
    sources.extend(config.map(|text| Source::new("<OPENCODE_PERMISSION>", text)));
    Ok(sources)
}

fn read_present(files: Vec<PathBuf>) -> Result<Vec<Arc<Source>>, Error> {
    files.iter().filter_map(|file| Source::read_if_present(file).transpose()).collect()
}

fn v1_files(discovery: &Discovery) -> Vec<PathBuf> {
    let global = discovery.config().map(|config| config.join("opencode"));
    let mut upwards = project_directories(discovery);
    // Outside a repository the host goes on to the root.
    if discovery.workspace.join(".git").exists() {
        upwards.retain(|directory| directory.starts_with(discovery.workspace));
    }
    let mut hidden: Vec<_> = upwards.iter().map(|directory| directory.join(".opencode")).collect();
    hidden.extend(discovery.home().map(|home| home.join(".opencode")).filter(|own| !hidden.contains(own)));

    let mut files = Vec::from_iter(global.iter().map(|global| global.join("config.json")));
    files.extend(configs_in(global));
    files.extend(named_config(discovery));
    files.extend(configs_in(upwards.iter().rev()));
    files.extend(configs_in(hidden.into_iter().chain(discovery.directory("OPENCODE_CONFIG_DIR"))));
    files
}

fn v2_files(discovery: &Discovery) -> Vec<PathBuf> {
    let global =
        discovery.directory("OPENCODE_CONFIG_DIR").or_else(|| Some(discovery.config()?.join("opencode")));
    let upwards = project_directories(discovery);
    let mut files = configs_in(global);
    files.extend(named_config(discovery));
    files.extend(configs_in(upwards.iter().rev()));
    files.extend(configs_in(upwards.iter().rev().map(|directory| directory.join(".opencode"))));
    files
}

/// From the start directory up to the root.
fn project_directories<'a>(discovery: &Discovery<'a>) -> Vec<&'a Path> {
    let switch = discovery.variable("OPENCODE_DISABLE_PROJECT_CONFIG").unwrap_or_default();
    let is_off = switch == "1" || switch.eq_ignore_ascii_case("true");
    if is_off { Vec::new() } else { discovery.start.ancestors().collect() }
}

fn named_config(discovery: &Discovery) -> Option<PathBuf> {
    discovery.variable("OPENCODE_CONFIG").map(|file| discovery.start.join(file))
}

fn configs_in(directories: impl IntoIterator<Item = impl AsRef<Path>>) -> Vec<PathBuf> {
    let names = ["opencode.json", "opencode.jsonc"];
    directories.into_iter().flat_map(|directory| names.map(|name| directory.as_ref().join(name))).collect()
}
