use crate::project::Project;

#[test]
fn of_an_operand_after_cd() {
    snapshot!(Project::new().session(&[&["aliases", "cd secret && cat  \"my notes.txt\""]]));
}

#[test]
fn of_options_links_and_home() {
    snapshot!(
        Project::new()
            .session(&[&["aliases", "LANG=C \"head\" -n 1 links/key"], &["aliases", "cat ~/notes.txt"]])
    );
}

#[test]
fn of_several_operands() {
    snapshot!(Project::new().session(&[&["aliases", "--workdir", "secret", "cp 2024 ../out"]]));
}

#[test]
fn of_commands_without_a_path() {
    snapshot!(Project::new().session(&[
        &["aliases", "--workdir", "src", "ls"],
        &["aliases", "sudo git -C src push 2>/dev/null"],
        &["aliases", "eval \"$CODE\""],
    ]));
}

#[test]
fn of_paths() {
    snapshot!(Project::new().session(&[
        &["aliases", "--read", "links/hidden-deep/../key.txt"],
        &["aliases", "--edit", "links/dangling"],
        &["aliases", "--json", "--read", "/home/dev/notes.txt"],
    ]));
}
