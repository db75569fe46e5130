//! Files with the name of a secret that plainly hold none.

use super::mask::secrets_in;
use super::names::is_plain_setting;
use super::settings::Setting;
use crate::text::Text;

/// The ends of the paths at which agents keep their settings, and perhaps a key among them.
const AGENT_SETTINGS: [&str; 4] =
    ["/.claude.json", "copilot/config.json", "factory/config.json", "/config.toml"];
const CODE: [&str; 14] =
    ["c", "cpp", "cs", "go", "h", "java", "js", "kt", "md", "php", "py", "rb", "rs", "ts"];

/// Whether projects also commit files of this name on purpose: defaults, translations, manifests.
pub(crate) fn is_harmless_if_committed(name: &str) -> bool {
    [".env.", "secrets.", "credentials."].iter().any(|start| name.starts_with(start))
        || name.ends_with(".tfvars")
}

/// Whether a name such as `api_key` is sooner a word or a route than a file, if no such file is there.
pub(crate) fn is_also_a_word(name: &str) -> bool {
    name.ends_with("_key") || name.ends_with("-key")
}

/// For a path that files with and without secrets share, the test that a text holds none.
pub(crate) fn test_of_harmlessness(path: &Text) -> Option<fn(&str) -> bool> {
    let name = path.base_name().known()?;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    Some(match (stem, extension) {
        ("", "npmrc" | "pypirc") | (".yarnrc", _) | (_, "tfvars") => spells_no_secret,
        ("", "envrc") => |text| spells_no_secret(text) && text.lines().all(spells_no_value),
        (_, "pem" | "key") => |text| is_public(text) || text.starts_with("PK\u{3}\u{4}"),
        ("secrets", _) => |text| text.contains("ENC[") || text.starts_with("$ANSIBLE_VAULT"),
        _ if name.starts_with("id_") && CODE.contains(&extension) => spells_no_secret,
        // A program, such as `bin/rotate-key`.
        (_, "") if is_also_a_word(name) || name.ends_with("_rsa") => {
            |text| text.starts_with("#!") || text.contains('\0')
        }
        _ if AGENT_SETTINGS.iter().any(|end| path.ends_with(end)) => spells_no_secret,
        _ => return None,
    })
}

fn spells_no_secret(text: &str) -> bool {
    secrets_in(text).is_empty() && !text.contains("npmAuth")
}

fn spells_no_value(line: &str) -> bool {
    let value = Setting::parse(line).map_or("", |setting| &line[setting.value]);
    is_plain_setting(value) || value.contains('$')
}

/// Whether it holds certificates or public keys, and no other block.
fn is_public(text: &str) -> bool {
    let mut titles = text.lines().filter_map(|line| line.strip_prefix("-----BEGIN ")).peekable();
    titles.peek().is_some()
        && titles.all(|title| {
            ["CERTIFICATE", "PUBLIC KEY", "CRL", "PARAMETERS"].iter().any(|it| title.contains(it))
        })
}
