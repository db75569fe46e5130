//! The policies that are measured.

pub const USER: &str = "/home/dev/.config/shellscope/policy.toml";
/// It names no guards, so all four hold.
pub const APPROVING: &str = "approve = \"project\"\n";

pub const SMALL: &str = r#"default = "allow"

[[rule]]
action = "deny"
paths = [".env*", "secret/", "~/.ssh/"]

[[rule]]
action = "allow"
paths = [".env.example"]

[[rule]]
action = "ask"
bash = ["git push *"]

[[rule]]
action = "deny"
bash = ["rm -rf /*"]
"#;

/// The small policy and so many more rules, each in a table of its own: half on commands, half on paths.
pub fn with_rules(count: usize) -> String {
    let rule = |index| {
        let (action, key, pattern) = match index % 6 {
            0 => ("deny", "bash", format!("tool{index} --force *")),
            1 => ("ask", "bash", format!("git task{index} *")),
            2 => ("allow", "bash", format!("npm run job{index}")),
            3 => ("deny", "paths", format!("private{index}/")),
            4 => ("deny", "read", format!("*.key{index}")),
            _ => ("ask", "edit", format!("./config/site{index}/*.yml")),
        };
        format!("\n[[rule]]\naction = \"{action}\"\n{key} = [\"{pattern}\"]\n")
    };
    SMALL.to_owned() + &(0..count).map(rule).collect::<String>()
}
