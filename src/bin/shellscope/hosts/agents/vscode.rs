//! The agent of VS Code, as its documentation describes it. It runs the hooks of Claude Code and Copilot CLI.

use super::*;

pub(super) const PROTOCOL: Protocol = Protocol {
    title: "VS Code",
    tools: &[
        ("run_in_terminal", Shell),
        ("runTerminalCommand", Shell),
        ("read_file", Read),
        ("view_image", Read),
        ("create_file", Edit),
        ("replace_string_in_file", Edit),
        ("multi_replace_string_in_file", Edit),
        ("insert_edit_into_file", Edit),
        ("edit_notebook_file", Edit),
        ("editFiles", Edit),
        ("apply_patch", Patch),
        ("grep_search", Grep),
        ("list_dir", List),
    ],
    start: Start::Process,
    shell: ShellChoice::LOGIN,
    search: SearchHabits { ignores_case: true, ..SearchHabits::RIPGREP },
    can_ask: |_| true,
    notice: Some("systemMessage"),
    ..Protocol::USUAL
};
