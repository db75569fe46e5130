//! What git's subcommands do to the places where work is kept.

use crate::effects::EffectKind;
use crate::effects::repository::{Manner, Only, REBASED, RepositoryChange, Restore, Takes};
use crate::fs::Kind;
use crate::programs::Reading;
use crate::text::{Text, TextBuf, text};

/// Adds the changes of any subcommand. It must see the operands before other code rearranges them.
pub(super) fn record(reading: &mut Reading) {
    let changes = if reading.has_any(&["--dry-run", "--help"]) { Vec::new() } else { changes(reading) };
    let effects = changes.into_iter().filter_map(|change| match is_elsewhere(reading) {
        true => change.discards().then_some(RepositoryChange::Elsewhere),
        false => Some(change),
    });
    let effects: Vec<_> = effects.map(EffectKind::Repository).collect();
    reading.meaning.effects.extend(effects);
}

/// Whether git is pointed away from the repository that it would find by itself.
fn is_elsewhere(reading: &Reading) -> bool {
    let differs = |option: &str, variable: &str, usual: &str| {
        let named = reading.value(option).map(|it| it.text.to_owned()).or_else(|| reading.variable(variable));
        named.is_some_and(|named| reading.directory().join(named.coded()) != reading.directory().join(usual))
    };
    differs("--git-dir", "GIT_DIR", ".git") || differs("--work-tree", "GIT_WORK_TREE", ".")
}

fn changes(reading: &Reading) -> Vec<RepositoryChange> {
    let words: Vec<&Text> = reading.line.operands.iter().map(|operand| operand.text).collect();
    let is_forced = reading.has("--force");
    match reading.line.name.strip_prefix("git ").unwrap_or_default() {
        "add" | "stage" => add(reading, &words),
        "commit" => commit(reading, &words),
        "reset" => reset(reading, &words),
        "checkout" => checkout(reading, &words),
        "switch" => switch(reading, words.first().copied(), ["--create", "--force-create"]),
        "restore" => restore(reading, &words),
        "stash" => stash(reading, &words),
        "branch" => branch(reading, &words),
        "tag" => tag(reading, &words),
        "update-ref" => update_ref(reading, &words),
        "push" if words.first().is_some_and(|remote| *remote == ".") => fetch(&words, is_forced),
        "push" => push(&words),
        "fetch" | "pull" => fetch(&words, is_forced),
        "clean" => {
            vec![RepositoryChange::Clean(if words.is_empty() { vec![".".into()] } else { owned(&words) })]
        }
        "rm" if is_forced || reading.has("--cached") => vec![untrack(paths(reading, &words))],
        "mv" if is_forced && words.len() == 2 && reading.kind(words[1]) == Kind::File => {
            vec![untrack(owned(&words[1..]))]
        }
        "merge" | "cherry-pick" | "revert" | "rebase" | "am" => merge(reading, &words),
        "update-index" if reading.has("--force-remove") && !words.is_empty() => vec![untrack(owned(&words))],
        "read-tree" if reading.has("--empty") => vec![untrack(Vec::new())],
        "read-tree" if reading.has("--reset") || !reading.has_any(&["-m", "-u", "--prefix"]) => {
            let source = words.last().map_or(head(), |word| (*word).to_owned());
            vec![RepositoryChange::Restore(Restore { files: reading.has("-u"), ..whole(source) })]
        }
        "checkout-index"
            if is_forced && !reading.has("--prefix") && (reading.has("--all") || !words.is_empty()) =>
        {
            let paths = if words.is_empty() { vec![".".into()] } else { owned(&words) };
            vec![RepositoryChange::Restore(Restore { paths, files: true, ..Restore::default() })]
        }
        "submodule update" | "submodule deinit" if is_forced => {
            vec![RepositoryChange::Restore(Restore {
                paths: owned(&words),
                submodules: true,
                ..Restore::default()
            })]
        }
        "worktree add" => reading
            .value("-B")
            .map(|name| set_branch(name.text, words.get(1), Manner::Forced))
            .into_iter()
            .collect(),
        "worktree remove" => owned(&words)
            .into_iter()
            .map(|path| RepositoryChange::RemoveWorktree { path, is_forced })
            .collect(),
        "reflog" => reflog(reading, &words),
        _ => Vec::new(),
    }
}

fn head() -> TextBuf {
    "HEAD".into()
}

fn owned(words: &[&Text]) -> Vec<TextBuf> {
    words.iter().map(|word| (*word).to_owned()).collect()
}

/// Pathspecs from a file may be any.
fn paths(reading: &Reading, words: &[&Text]) -> Vec<TextBuf> {
    let listed = reading.value("--pathspec-from-file").map(|list| reading.names_from(list.text));
    owned(words).into_iter().chain(listed.into_iter().flatten()).collect()
}

/// The index and all files become those of a revision.
fn whole(source: TextBuf) -> Restore {
    Restore { source: Some(source), files: true, index: true, ..Restore::default() }
}

fn discard_all(reading: &Reading, source: TextBuf) -> RepositoryChange {
    RepositoryChange::Restore(Restore { submodules: reading.has("--recurse-submodules"), ..whole(source) })
}

fn unstage(source: TextBuf, paths: Vec<TextBuf>) -> RepositoryChange {
    RepositoryChange::Restore(Restore { paths, files: false, ..whole(source) })
}

fn untrack(paths: Vec<TextBuf>) -> RepositoryChange {
    unstage(TextBuf::default(), paths)
}

fn set_branch(name: &Text, to: Option<&&Text>, manner: Manner) -> RepositoryChange {
    let to = Some(to.map_or(head(), |to| (*to).to_owned()));
    RepositoryChange::SetRef { name: text!("refs/heads/{name}"), to, manner }
}

fn delete(name: TextBuf) -> RepositoryChange {
    RepositoryChange::SetRef { name, to: None, manner: Manner::Forced }
}

fn manner(is_forced: bool) -> Manner {
    if is_forced { Manner::Forced } else { Manner::New }
}

/// Whether git would take a word for a pathspec, if no revision has its name.
fn is_pathspec(reading: &Reading, word: &Text) -> bool {
    word.first_listing().is_some()
        || word.starts_with(['.', ':'])
        || word.contains(['*', '?', '['])
        || word.is_known() && !matches!(reading.kind(word), Kind::Missing | Kind::Unknown) && word != "HEAD"
}

/// The revision, if there is one, and the pathspecs after it.
fn divided<'a>(reading: &Reading, words: &[&'a Text]) -> (Option<&'a Text>, Vec<TextBuf>) {
    let count = match reading.line.separator {
        Some(count) => count.min(1),
        None => usize::from(words.first().is_some_and(|first| !is_pathspec(reading, first))),
    };
    let (revision, rest) = words.split_at(count.min(words.len()));
    (revision.first().copied(), paths(reading, rest))
}

fn add(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let takes = match (reading.has("--update"), reading.has("--force")) {
        _ if reading.has("--intent-to-add") => Takes::Names,
        (true, _) => Takes::Tracked,
        (_, true) => Takes::Ignored,
        _ => Takes::Untracked,
    };
    // What may not be staged must not count as safe.
    let is_sure = !reading.has_any(&["--patch", "--interactive", "--edit"])
        && words.iter().all(|word| word.is_known())
        && (!words.is_empty() || reading.has_any(&["--all", "--update"]));
    is_sure.then(|| RepositoryChange::Stage { paths: owned(words), takes }).into_iter().collect()
}

fn commit(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let stages = reading.has("--all") || !words.is_empty() && words.iter().all(|word| word.is_known());
    let stage = stages.then(|| RepositoryChange::Stage { paths: owned(words), takes: Takes::Tracked });
    let only = if reading.has_any(&["-i", "--include"]) { Vec::new() } else { owned(words) };
    let rewrite = reading.has("--amend").then_some(RepositoryChange::Rewrite);
    stage.into_iter().chain([RepositoryChange::Commit(only)]).chain(rewrite).collect()
}

fn reset(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let mode = reading.last_of(&["--hard", "--soft", "--mixed", "--merge", "--keep"]);
    let (revision, paths) = match mode {
        Some(mode) if mode != "--mixed" => (words.first().copied(), Vec::new()),
        _ => divided(reading, words),
    };
    let to = revision.map_or(head(), ToOwned::to_owned);
    let set = |manner| RepositoryChange::SetRef { name: head(), to: Some(to.clone()), manner };
    match mode {
        Some("--hard") => vec![discard_all(reading, to.clone()), set(Manner::Forced)],
        Some("--merge") => {
            vec![
                RepositoryChange::Restore(Restore { only: Only::Merged, ..whole(to.clone()) }),
                set(Manner::Forced),
            ]
        }
        Some("--keep") => vec![set(Manner::Forced), unstage(head(), paths)],
        Some("--soft") => vec![set(Manner::Soft)],
        _ if paths.is_empty() => vec![set(Manner::Soft), unstage(head(), paths)],
        _ => vec![unstage(to.clone(), paths)],
    }
}

fn checkout(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let (revision, paths) = divided(reading, words);
    if reading.has_any(&["-b", "-B", "--orphan", "--detach"]) || paths.is_empty() && !reading.has("--patch") {
        return switch(reading, words.first().copied(), ["-b", "-B"]);
    }
    let restore = Restore {
        source: revision.map(ToOwned::to_owned),
        index: revision.is_some(),
        files: true,
        overlays: !reading.has("--no-overlay"),
        submodules: reading.has("--recurse-submodules"),
        paths,
        only: Only::Always,
    };
    match words {
        // A branch may have the name of a directory.
        [word] if reading.line.separator.is_none() && word.is_known() && !word.starts_with(['.', ':']) => {
            let restore = Restore { only: Only::NoRevision((*word).to_owned()), ..restore };
            [vec![RepositoryChange::Restore(restore)], switch(reading, Some(word), ["-b", "-B"])].concat()
        }
        _ => vec![RepositoryChange::Restore(restore)],
    }
}

/// The options make a branch, the second even if it exists.
fn switch(reading: &Reading, target: Option<&Text>, [new, forced]: [&str; 2]) -> Vec<RepositoryChange> {
    let target = target.map_or(head(), ToOwned::to_owned);
    let discard = reading.has("--force").then(|| discard_all(reading, target.clone()));
    let made = reading.value(new).or(reading.value(forced));
    let (to, start) = match (made, reading.value("--orphan")) {
        (Some(name), _) => (name.text.to_owned(), Some((target, manner(reading.has(forced))))),
        (_, Some(name)) => (name.text.to_owned(), Some((Text::NAME.to_owned(), Manner::New))),
        _ => (target, None),
    };
    discard
        .into_iter()
        .chain([RepositoryChange::Switch { to, detaches: reading.has("--detach"), start }])
        .collect()
}

fn restore(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let (index, paths) = (reading.has("--staged"), paths(reading, words));
    let restore = Restore {
        source: reading.value("--source").map(|it| it.text.to_owned()).or(index.then(head)),
        files: reading.has("--worktree") || !index,
        overlays: reading.has("--overlay"),
        submodules: reading.has("--recurse-submodules"),
        index,
        paths,
        only: Only::Always,
    };
    let is_refused = restore.paths.is_empty() && !reading.has("--patch");
    (!is_refused).then_some(RepositoryChange::Restore(restore)).into_iter().collect()
}

fn stash(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let named = |at: usize| words.get(at).map_or("0".into(), |word| (*word).to_owned());
    let push = |words: &[&Text]| {
        let takes = match reading.last_of(&["--include-untracked", "--all"]) {
            Some("--all") => Takes::Ignored,
            Some(_) => Takes::Untracked,
            None => Takes::Tracked,
        };
        let keeps_index = reading.has("--keep-index");
        let is_sure = !reading.has_any(&["--patch", "--staged"]) && words.iter().all(|word| word.is_known());
        is_sure.then(|| RepositoryChange::Stash { paths: paths(reading, words), takes, keeps_index })
    };
    let change = match words.first().filter(|_| reading.line.separator != Some(0)).map(|verb| verb.known()) {
        None => push(words),
        Some(Some("push")) => push(&words[1..]),
        Some(Some("save")) => push(&[]),
        Some(Some(verb @ ("apply" | "pop"))) => {
            Some(RepositoryChange::ApplyStash { stash: named(1), pops: verb == "pop" })
        }
        Some(Some("branch")) => Some(RepositoryChange::ApplyStash { stash: named(2), pops: true }),
        Some(Some("drop")) => Some(RepositoryChange::DropStash(Some(named(1)))),
        Some(Some("clear")) => Some(RepositoryChange::DropStash(None)),
        _ => None,
    };
    change.into_iter().collect()
}

fn branch(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let is_forced = reading.has("--force");
    let folder = if reading.has("--remotes") { "refs/remotes/" } else { "refs/heads/" };
    match words {
        // Without force, git deletes only what is merged.
        _ if reading.has("--delete") => {
            let names = words.iter().filter(|_| is_forced || reading.has("--remotes"));
            names.map(|name| delete(text!("{folder}{name}"))).collect()
        }
        [old @ .., new] if reading.has_any(&["--move", "--copy"]) => {
            let from = old.first().map_or(head(), |old| text!("refs/heads/{old}"));
            let rename = reading
                .has("--move")
                .then(|| RepositoryChange::Rename { from, to: text!("refs/heads/{new}") });
            [set_branch(new, old.first(), manner(is_forced))].into_iter().chain(rename).collect()
        }
        _ if reading.has_any(&[
            "--list",
            "--merged",
            "--no-merged",
            "--contains",
            "--set-upstream-to",
            "--points-at",
        ]) =>
        {
            Vec::new()
        }
        [name, start @ ..] => vec![set_branch(name, start.first(), manner(is_forced))],
        [] => Vec::new(),
    }
}

fn tag(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    match words {
        _ if reading.has("--delete") => words.iter().map(|name| delete(text!("refs/tags/{name}"))).collect(),
        [name, start @ ..]
            if !reading.has_any(&["--list", "--contains", "--points-at", "--merged", "--verify"]) =>
        {
            let to = Some(start.first().map_or(head(), |to| (*to).to_owned()));
            vec![RepositoryChange::SetRef {
                name: text!("refs/tags/{name}"),
                to,
                manner: manner(reading.has("--force")),
            }]
        }
        _ => Vec::new(),
    }
}

fn update_ref(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let to = words.get(1).filter(|_| !reading.has("-d")).map(|to| (*to).to_owned());
    vec![match words.first().copied() {
        _ if reading.has("--stdin") => delete(text!("refs/{}", Text::ANY)),
        Some(name) if name == "refs/stash" && to.is_none() => RepositoryChange::DropStash(None),
        Some(name) if name == "HEAD" => RepositoryChange::SetRef { name: head(), to, manner: Manner::Soft },
        Some(name) => RepositoryChange::SetRef { name: name.to_owned(), to, manner: Manner::Forced },
        None => return Vec::new(),
    }]
}

/// The remote gets what is pushed, whatever it calls it.
fn push(words: &[&Text]) -> Vec<RepositoryChange> {
    let sources = words.iter().skip(1).map(|refspec| refspec.trim_start_matches('+').before(':').to_owned());
    let sources: Vec<_> = if words.len() < 2 { vec![head()] } else { sources.collect() };
    let pushed = |source: TextBuf| RepositoryChange::SetRef {
        name: text!("pushed {source}"),
        to: Some(source),
        manner: Manner::New,
    };
    sources.into_iter().filter(|source| !source.is_surely_empty()).map(pushed).collect()
}

/// A forced refspec overwrites a local branch.
fn fetch(words: &[&Text], is_forced: bool) -> Vec<RepositoryChange> {
    let forced = words.iter().skip(1).filter(|refspec| is_forced || refspec.starts_with(['+', ':']));
    let names =
        forced.filter_map(|refspec| Some(refspec.split_once(':')?.1.trim_start_matches("refs/heads/")));
    let names = names.filter(|name| !name.starts_with("refs/"));
    names.map(|name| delete(text!("refs/heads/{}", name.replace('*', Text::ANY)))).collect()
}

fn merge(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let name = &*reading.line.name;
    if reading.has_any(&["--abort", "--skip"]) {
        let only = Only::Aborting { whole: name == "git rebase" };
        let back = (name == "git rebase" && reading.has("--abort")).then(|| RepositoryChange::Switch {
            to: REBASED.into(),
            detaches: false,
            start: None,
        });
        return [RepositoryChange::Restore(Restore { only, ..whole(head()) })]
            .into_iter()
            .chain(back)
            .collect();
    }
    let merged = |revision: &&Text| RepositoryChange::Merge((*revision).to_owned());
    match (name, words) {
        ("git merge" | "git cherry-pick", _) => words.iter().map(merged).collect(),
        ("git rebase", [upstream, branch @ ..]) => {
            let switch = branch.first().map(|to| RepositoryChange::Switch {
                to: (*to).to_owned(),
                detaches: false,
                start: None,
            });
            let rebase = reading.value("--onto").map_or(merged(upstream), |onto| {
                RepositoryChange::Transplant { onto: onto.text.to_owned(), upstream: (*upstream).to_owned() }
            });
            switch.into_iter().chain([rebase, RepositoryChange::Rewrite]).collect()
        }
        _ => Vec::new(),
    }
}

/// The stashes are the log of a ref.
fn reflog(reading: &Reading, words: &[&Text]) -> Vec<RepositoryChange> {
    let stashes = words.iter().skip(1).filter(|word| word.trim_start_matches("refs/").starts_with("stash"));
    let expires = reading.line.options.iter().any(|option| option.name == "--expire");
    match words.first().and_then(|verb| verb.known()) {
        Some("delete") => {
            stashes.map(|stash| RepositoryChange::DropStash(Some((*stash).to_owned()))).collect()
        }
        Some("expire") if expires && (reading.has("--all") || stashes.count() > 0) => {
            vec![RepositoryChange::DropStash(None)]
        }
        _ => Vec::new(),
    }
}
