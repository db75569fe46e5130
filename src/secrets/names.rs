//! Which names and values mark a secret.

use std::ops::Range;

/// A name that holds one of these is a secret's.
const ANYWHERE: [&str; 8] =
    ["PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "CREDENTIAL", "APIKEY", "AUTHTOKEN", "AUTHORIZATION"];
/// So is a name of several words that ends in one of these.
const ENDINGS: [&str; 8] = ["KEY", "KEYS", "PASS", "PWD", "PAT", "AUTH", "DSN", "JWT"];
/// A name that ends in one of these only tells about a secret.
const ABOUT: [&str; 26] = [
    "FILE", "PATH", "DIR", "URL", "URI", "ENDPOINT", "HOST", "ID", "ARN", "NAME", "TYPE", "HEADER", "LENGTH",
    "LEN", "COUNT", "LIMIT", "BUDGET", "TTL", "EXPIRY", "TIMEOUT", "ENABLED", "REQUIRED", "HELPER", "STORE",
    "STDIN", "BACKEND",
];
/// A key of one of these kinds unlocks nothing.
const OPEN_KEYS: [&str; 10] = [
    "PUBLIC",
    "PUB",
    "PUBLISHABLE",
    "CACHE",
    "SORT",
    "PRIMARY",
    "FOREIGN",
    "PARTITION",
    "IDEMPOTENCY",
    "GPG",
];
/// How the tokens of well-known services start, and how many characters follow at least.
const TOKENS: [(&str, usize); 25] = [
    ("sk-", 20),
    ("sk_live_", 10),
    ("sk_test_", 10),
    ("rk_live_", 10),
    ("whsec_", 20),
    ("ghp_", 20),
    ("gho_", 20),
    ("ghu_", 20),
    ("ghs_", 20),
    ("ghr_", 20),
    ("github_pat_", 20),
    ("glpat-", 20),
    ("xoxb-", 10),
    ("xoxp-", 10),
    ("xapp-", 10),
    ("AKIA", 16),
    ("ASIA", 16),
    ("AIza", 30),
    ("ya29.", 20),
    ("npm_", 30),
    ("pypi-", 30),
    ("hf_", 30),
    ("hvs.", 20),
    ("SG.", 30),
    ("eyJ", 30),
];

/// Whether an environment variable holds a secret: by its name (`*_TOKEN`, `*_KEY`, `*PASSWORD*`), or because
/// its value is a URL with a password or a well-known kind of token.
///
/// ```
/// use shellscope::is_secret_variable;
///
/// assert!(is_secret_variable("STRIPE_KEY", "abc"));
/// assert!(is_secret_variable("DATABASE_URL", "postgres://app:abc@localhost/app"));
/// assert!(!is_secret_variable("SSH_KEY_PATH", "/home/dev/.ssh/id_rsa"));
/// ```
pub fn is_secret_variable(name: &str, value: &str) -> bool {
    is_secret_name(name) && !is_switch(value) && !is_path(value)
        || url_password(value).is_some()
        || is_token(value)
}

/// In any letter case, with `_`, `-` or `.` between its words.
pub(crate) fn is_secret_name(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let words: Vec<_> = name.split(['_', '-', '.']).filter(|word| !word.is_empty()).collect();
    match words[..] {
        [.., last] if ABOUT.contains(&last) => false,
        _ if ANYWHERE.iter().any(|part| name.contains(part)) => true,
        [.., kind, "KEY" | "KEYS"] if OPEN_KEYS.contains(&kind) => false,
        [.., _, last] if ENDINGS.contains(&last) => true,
        _ => words.iter().any(|word| word.ends_with("TOKEN")) || name.contains("_KEY_"),
    }
}

/// Whether a value only turns something on or off, whatever its name says.
pub(super) fn is_switch(value: &str) -> bool {
    is_among(value, &["", "0", "1", "true", "false", "yes", "no", "on", "off", "null", "none"])
}

/// Whether a value is too common to give anything away: a switch, a letter, the name of a stage.
pub(crate) fn is_plain_setting(value: &str) -> bool {
    is_switch(value)
        || value.len() == 1
        || is_among(value, &["development", "dev", "test", "staging", "production", "local", "debug", "info"])
        || is_among(value, &["localhost", "127.0.0.1", "0.0.0.0"])
}

fn is_among(value: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(value))
}

/// A random text can start with a slash, but has no dot or tilde.
fn is_path(value: &str) -> bool {
    value.starts_with("~/") || value.starts_with("./") || value.starts_with('/') && value.contains('.')
}

/// Where the password is in the first `scheme://user:password@host` of a text.
pub(super) fn url_password(text: &str) -> Option<Range<usize>> {
    let start = text.find("://")? + 3;
    let authority = text[start..].split(|c: char| c.is_whitespace() || "/\"'".contains(c)).next()?;
    let user = &authority[..authority.rfind('@')?];
    Some(start + user.find(':')? + 1..start + user.len()).filter(|password| !password.is_empty())
}

pub(super) fn is_token(word: &str) -> bool {
    TOKENS.iter().any(|(start, length)| {
        word.strip_prefix(start).is_some_and(|rest| {
            rest.len() >= *length
                && rest.chars().all(is_in_token)
                && rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
        })
    })
}

pub(super) fn is_in_token(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_marks_a_secret_by_its_words() {
        let secret = "GH_TOKEN TOKEN STRIPE_KEY PGPASSWORD DB_PASS MYSQL_PWD AWS_SECRET_ACCESS_KEY api-key \
            SECRET_KEY_BASE OPENAI_API_KEY_2 SENTRY_DSN _authToken GITHUB_TOKEN_CI";
        let open = "PATH PWD OLDPWD KEY SSH_AUTH_SOCK MAX_TOKENS TOKENIZERS_PARALLELISM AWS_ACCESS_KEY_ID \
            DB_PASSWORD_FILE STRIPE_PUBLISHABLE_KEY CACHE_KEY KEYBOARD GIT_ASKPASS GIT_AUTHOR_NAME MONKEY";
        secret.split_whitespace().for_each(|name| assert!(is_secret_name(name), "{name}"));
        open.split_whitespace().for_each(|name| assert!(!is_secret_name(name), "{name}"));
    }

    #[test]
    fn a_value_can_settle_it_either_way() {
        assert!(is_secret_variable("PROXY", "http://me:p%40ss@proxy:8080"));
        assert!(is_secret_variable("X", &format!("ghp_{}", "a1".repeat(18))));
        assert!(!is_secret_variable("PROXY", "http://proxy:8080/a@b"));
        assert!(!is_secret_variable("GOOGLE_APPLICATION_CREDENTIALS", "/home/dev/sa.json"));
        assert!(!is_secret_variable("USE_TOKEN", "true"));
    }
}
