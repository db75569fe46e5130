//! Files with the name of a secret that plainly hold none.

use super::mask::secrets_in;
use super::names::is_plain_setting;
use super::settings::Setting;

/// For a name that files with and without secrets share, the test that a text holds none.
pub(crate) fn test_of_harmlessness(name: &str) -> Option<fn(&str) -> bool> {
    match name {
        ".npmrc" | ".yarnrc.yml" | ".pypirc" => {
            Some(|text| secrets_in(text).is_empty() && !text.contains("npmAuth"))
        }
        ".envrc" => Some(|text| secrets_in(text).is_empty() && text.lines().all(spells_no_value)),
        _ if name.ends_with(".pem") || name.ends_with(".key") => Some(is_public),
        _ => None,
    }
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
