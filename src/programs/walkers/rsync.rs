//! rsync.

use std::sync::Arc;

use super::copy::{Transfer, fetch, mirror, note_copy, remote};
use super::names::base;
use super::pattern::{Wildcard, tails};
use super::reach::{Start, contents, down_to, exclude};
use crate::effects::Fate;
use crate::fs::walk::{Admit, Descent, IgnoreFiles, Links, WalkEntry};
use crate::fs::{Change, Kind};
use crate::programs::entry::{entry, table};
use crate::programs::{Reading, Role};
use crate::text::{Text, TextBuf, text};

table! {
    "rsync" => entry("<text>...", OPTIONS).then(rsync),
}

const OPTIONS: &str = "-a|--archive -r|--recursive -d|--dirs -R|--relative -l|--links -L|--copy-links -k|--copy-dirlinks
    --copy-unsafe-links -n|--dry-run --list-only -c|--checksum -v|--verbose -q|--quiet -z|--compress -u|--update -P
    -h|--human-readable -i|--itemize-changes -m|--prune-empty-dirs -p|--perms -t|--times -C|--cvs-exclude
    --exclude= --include= -f|--filter= --exclude-from=read --include-from=read --files-from=read -0|--from0
    --delete|--del --delete-before --delete-during --delete-delay --delete-after --delete-excluded
    --remove-source-files -e|--rsh=shell --rsync-path= --password-file=read --log-file=edit --write-batch=build
    --only-write-batch=build --read-batch=read -b|--backup --backup-dir=inside --suffix= -T|--temp-dir= --partial-dir=
    --link-dest= --compare-dest= --copy-dest=tree --chmod= --chown= --usermap= --groupmap= --bwlimit= --timeout=
    --port= --max-size= --min-size= --max-delete= --info= --debug= --out-format= --iconv= -B|--block-size=
    -M|--remote-option= --help -V|--version";

enum Rule {
    Pattern(Pattern),
    /// `:- .gitignore`
    Gitignore,
    /// It may include anything.
    Unknown,
}

struct Pattern {
    includes: bool,
    wildcard: Wildcard,
    is_anchored: bool,
    only_directories: bool,
}

fn rsync(reading: &mut Reading) {
    let Some(mut transfer) = Transfer::of(reading) else { return };
    let lists = reading.has_any(&["--dry-run", "--list-only"]) && !reading.has("--checksum");
    if lists || transfer.sources.is_empty() {
        let shown = if transfer.sources.is_empty() { vec![transfer.destination] } else { transfer.sources };
        let local = shown.iter().filter(|source| remote(source.text).is_none());
        return local.for_each(|source| reading.file(source.text, Some(source.word), Role::List));
    }
    let rules: Arc<[Rule]> = rules(reading).into();
    let is_recursive = reading.has("--recursive") || reading.has("--archive") && !reading.has("--files-from");
    for source in transfer.sources.clone() {
        if let Some(path) = remote(source.text) {
            if remote(transfer.destination.text).is_none() {
                fetch(reading, &transfer, path, is_recursive);
                let name = if path.ends_with('/') { TextBuf::default() } else { base(path) };
                let descent = filtered(Descent::new(Links::Root), &rules, &name);
                transfer
                    .targets(&name)
                    .iter()
                    .for_each(|path| delete(reading, Start { path, word: transfer.word() }, &descent));
            }
            continue;
        }
        let is_whole = reading.has_any(&["--relative", "--files-from"]);
        if is_whole || reading.kind(source.text) == Kind::Directory {
            transfer.is_directory = Some(true);
        }
        let listed = reading.value("--files-from").map(|list| reading.names_from(list.text));
        let members = match listed {
            Some(names) => {
                names.into_iter().map(|it| (source.text.join_path(it.trim_start_matches('/')), it)).collect()
            }
            None => vec![(source.text.to_owned(), name_of(source.text, is_whole))],
        };
        for (path, name) in members {
            let descent = filtered(descent(reading, is_recursive), &rules, &name);
            send(
                reading,
                Start { path: &path, word: Some(source.word) },
                &name,
                &transfer,
                &descent,
                !rules.is_empty(),
            );
        }
    }
}

/// What a source is called within the transfer. With a trailing slash, only its contents are sent.
fn name_of(source: &Text, is_whole: bool) -> TextBuf {
    let name = match source.rsplit_once("/./") {
        Some((_, kept)) if is_whole => kept.to_owned(),
        _ if is_whole => source.trim_start_matches("./").to_owned(),
        _ if source.ends_with('/') => TextBuf::default(),
        _ => base(source),
    };
    if name.is_one_of(&[".", ".."]) { TextBuf::default() } else { name.trim_matches('/').to_owned() }
}

fn descent(reading: &Reading, is_recursive: bool) -> Descent {
    let follows = reading.has_any(&["--copy-links", "--copy-dirlinks", "--copy-unsafe-links"]);
    let shallow = usize::from(reading.has_any(&["--dirs", "--files-from"]));
    let descent = Descent::new(if follows { Links::Always } else { Links::Never }).avoided_by(exclude);
    descent.with(down_to(if is_recursive { usize::MAX } else { shallow }))
}

fn send(
    reading: &mut Reading,
    source: Start,
    name: &Text,
    transfer: &Transfer,
    descent: &Descent,
    has_rules: bool,
) {
    if reading.listing(source.path, descent.clone()).is_some_and(|it| it.spares_root(reading.call.view)) {
        return;
    }
    let files = descent.clone().with(contents);
    reading.descend(source, Role::Read, &files);
    if reading.has("--dry-run") {
        return;
    }
    if reading.has("--remove-source-files") {
        reading.with_fate(Fate::Moved, |it| it.remove_some(source, &files));
    }
    for path in transfer.targets(name).iter().filter(|_| remote(transfer.destination.text).is_none()) {
        let target = Start { path, word: transfer.word() };
        mirror(reading, source.path, target, descent);
        let fate = if reading.keeps_backups() {
            Fate::Moved
        } else {
            Fate::Replaced { by: Some(source.path.to_owned()) }
        };
        reading.with_fate(fate, |it| delete(it, target, &Descent { links: Links::Root, ..descent.clone() }));
        if has_rules {
            // A plain copy would bring back, for later commands, the very files that were left out.
            reading.change(path, Change::Built);
        } else {
            note_copy(reading, source.path, path, descent.links);
        }
    }
}

/// With `--delete`, all at the target that the rules do not shield is removed or overwritten.
fn delete(reading: &mut Reading, target: Start, descent: &Descent) {
    if reading.has("--delete-excluded") {
        reading.descend(target, Role::Remove, &Descent::new(Links::Root));
    } else if reading.line.options.iter().any(|option| option.name.starts_with("--delete")) {
        reading.descend(target, Role::Remove, descent);
    }
}

/// Adds the rules, for a source that is called `name` within the transfer. The first match decides.
fn filtered(mut descent: Descent, rules: &Arc<[Rule]>, name: &Text) -> Descent {
    if rules.iter().any(|rule| matches!(rule, Rule::Gitignore)) {
        descent = descent.reading(IgnoreFiles { names: vec![".gitignore"], ..IgnoreFiles::default() });
    }
    let (rules, name) = (Arc::clone(rules), name.to_owned());
    descent.with(move |entry| {
        let path = name.join_path(entry.below);
        Admit::both(
            path.is_surely_empty()
                || rules.iter().find_map(|rule| rule.includes(path.coded(), entry)).unwrap_or(true),
        )
    })
}

fn rules(reading: &Reading) -> Vec<Rule> {
    let mut rules = Vec::new();
    for option in &reading.line.options {
        let Some(value) = option.value.map(|value| value.text) else { continue };
        let includes = option.name.starts_with("--include");
        let texts = match &*option.name {
            "--include" | "--exclude" => vec![value.to_owned()],
            "--include-from" | "--exclude-from" => {
                reading.patterns_in(value).unwrap_or(vec![Text::ANY.to_owned()])
            }
            "--filter" => {
                let (rule, pattern) = value.split_once([' ', '_']).unwrap_or((value, Text::EMPTY));
                match rule.coded() {
                    "-" | "exclude" => rules.extend(patterns(pattern, false)),
                    "+" | "include" => rules.extend(patterns(pattern, true)),
                    ":-" | "dir-merge,-" if pattern == ".gitignore" => rules.push(Rule::Gitignore),
                    "P" | "protect" => {}
                    "!" | "clear" => rules.clear(),
                    _ => rules.push(Rule::Unknown),
                }
                continue;
            }
            _ => continue,
        };
        for text in texts.iter().filter(|text| !text.starts_with(['#', ';'])) {
            match text.split_once(' ') {
                _ if text == "!" => rules.clear(),
                Some((sign, pattern)) if sign.is_one_of(&["+", "-"]) => {
                    rules.extend(patterns(pattern, sign == "+"))
                }
                _ => rules.extend(patterns(text.trim_end_matches('\r'), includes)),
            }
        }
    }
    if reading.has("-F") {
        rules.insert(0, Rule::Unknown);
    }
    rules
}

/// `dir/***` is two rules: one for the directory, and one for all in it.
fn patterns(text: &Text, includes: bool) -> Vec<Rule> {
    let texts = match text.strip_suffix("/***") {
        Some(directory) => vec![text!("{directory}/"), text!("{directory}/**")],
        None => vec![text.to_owned()],
    };
    let rule = |text: &TextBuf| {
        let bare = text.trim_matches('/');
        // `**` crosses slashes wherever it stands. Where that is not followed exactly, more is sent.
        let is_wide = includes && bare.contains("**");
        let wildcard =
            if is_wide { Wildcard::new(bare.replace("**/", "*")) } else { Wildcard::for_paths(bare) };
        Rule::Pattern(Pattern {
            includes,
            wildcard,
            is_anchored: text.starts_with('/'),
            only_directories: text.ends_with('/'),
        })
    };
    texts.iter().map(rule).collect()
}

impl Rule {
    fn includes(&self, path: &str, entry: &WalkEntry) -> Option<bool> {
        let pattern = match self {
            Self::Pattern(pattern) => pattern,
            Self::Gitignore => return (entry.ignored == Some(true)).then_some(false),
            Self::Unknown => return Some(true),
        };
        let mut paths =
            tails(path.trim_end_matches('/')).take(if pattern.is_anchored { 1 } else { usize::MAX });
        let fits = |path| {
            if pattern.includes {
                pattern.wildcard.may_match(path)
            } else {
                pattern.wildcard.must_match(path)
            }
        };
        ((entry.is_directory() || !pattern.only_directories) && paths.any(fits)).then_some(pattern.includes)
    }
}
