use super::sql::{self, Flavor};
use super::{other_names, remote, usual_pattern};
use crate::programs::testing::{compare, words};
use crate::text::{Text, TextBuf};

#[test]
fn names_follow_from_each_other() {
    let names = |command: &str| {
        let lines = other_names(&words(command)).into_iter().map(|synonym| TextBuf::join(synonym.words, " "));
        TextBuf::join(lines, ", ").into_coded()
    };
    compare(
        &[
            ("python3.12 -m pip list", "python -m pip list, pip list"),
            ("npm -g i x", "npm -g install x"),
            ("npm view i", ""),
            ("podman -H h container kill x", "docker -H h container kill x, docker -H h kill x"),
            ("gh pr new", "gh pr create"),
            ("@scope/tool@1 a", "@scope/tool a"),
            ("pnpm rm x", "pnpm remove x"),
            ("python …", ""),
        ],
        names,
    );
}

#[test]
fn a_pattern_has_a_usual_form() {
    let cases = [
        ("npx -y prisma@6 db push *", "prisma db push *"),
        ("python3 -m pip install *", "pip install *"),
        ("npm i *", "npm install *"),
        ("python3 *", "python *"),
        ("npx *", ""),
        ("npx p*", ""),
        ("bash -c *", ""),
        ("yarn add *", ""),
        ("podman rm *", ""),
    ];
    compare(&cases, |pattern| usual_pattern(pattern).unwrap_or_default());
}

#[test]
fn a_remote_command_is_shell_text() {
    let cases = [
        ("ssh -i k box ls -l 'a b'", "ls -l a b"),
        ("docker exec -e A=1 c ls -- 'a b'", "ls -- 'a b'"),
        ("kubectl exec p -c c -- ls -l", "ls -l"),
        ("docker run image", ""),
        ("docker ps", ""),
    ];
    compare(&cases, |command| {
        remote::command(&words(command)).map(|it| it.script.into_coded()).unwrap_or_default()
    });
}

#[test]
fn statements_are_told_by_their_tokens() {
    let cases = [
        ("select 'drop table a'; drop /* now */ table b.c", "DROP TABLE b.c"),
        ("\u{FEFF}delete from t\r\n", "DELETE FROM t; TRUNCATE t"),
        ("delete from t where a = 'secret'", "DELETE FROM t WHERE a = ?"),
        ("-- old\rdrop table t", "DROP TABLE t"),
        ("alter table t drop if exists b", "ALTER TABLE t DROP IF EXISTS b; ALTER TABLE t DROP COLUMN b"),
        ("drop table t; select 'open", "DROP TABLE t"),
        ("create table if not exists t(a); drop table t", "DROP TABLE t"),
        ("create function f() as $$ drop table t; $$", ""),
    ];
    compare(&cases, |text| TextBuf::join(sql::changes(Text::new(text), Flavor::Standard), "; ").into_coded());
}
