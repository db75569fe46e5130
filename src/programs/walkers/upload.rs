//! Programs that hand a whole tree to a store, a site or a backup, or fetch one from there.

use super::pattern::{Wildcard, tails};
use super::reach::{contents, down_to, quoted_pattern};
use crate::fs::Kind;
use crate::fs::walk::{Admit, Descent, Links, WalkEntry};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::{Reading, Role};
use crate::text::{Expression, Flavor, Text, text};

const FILTERS: &str = "--exclude= --include= --dry-run|--dryrun";
const RECURSIVE: &str = "-r|-R|--recursive --exclude= --include= --dry-run|--dryrun";

table! {
    "aws s3 cp" | "aws s3 sync" | "aws s3 mv" => entry(
        "<text> <text>",
        "--delete --cache-control= --content-type= --content-encoding= --storage-class= --sse=? --metadata= \
         --expires= --grants= --no-follow-symlinks",
    ).and(RECURSIVE).then(store),
    "gsutil" => entry("+subcommands", "-h= -o= -u= -i="),
    "gsutil cp" | "gsutil mv" => entry("<text>...", "-a= -s= -z= -L=write -e|--no-follow-symlinks").and(RECURSIVE).then(store),
    "gsutil rsync" | "gcloud storage rsync" => entry(
        "<text>...",
        "-x|--exclude= -d|--delete|--delete-unmatched-destination-objects -n|--dry-run -a= -e|--no-follow-symlinks",
    ).and(RECURSIVE).then(store),
    "gcloud" | "gcloud storage" => entry("+subcommands +inherited", "--project= --account= --format="),
    "gcloud storage cp" | "gcloud storage mv" | "s3cmd put" | "s3cmd get" | "s3cmd sync" | "s5cmd cp" | "s5cmd sync"
    | "mc cp" | "mc mv" | "mc mirror" | "b2 sync" | "azcopy copy" | "azcopy cp" | "azcopy sync" =>
        entry("<text>...", "--delete|--delete-removed|--remove").and(RECURSIVE).then(store),
    "s3cmd" | "s5cmd" | "mc" | "b2" | "azcopy" => entry("+subcommands +inherited", "-c|--config=read --endpoint-url="),
    "rclone" => entry(
        "+subcommands +inherited",
        "--config=read --transfers= --checkers= --bwlimit= --log-file=write --log-level= --filter= \
         --exclude-from=read --include-from=read --filter-from=read -n|--dry-run",
    ),
    "rclone copy" | "rclone copyto" | "rclone sync" | "rclone bisync" | "rclone move" | "rclone moveto" =>
        entry("<text> <text>", FILTERS).then(store),
    "restic" | "borg" | "kopia" | "kopia snapshot" => entry(
        "+subcommands +inherited",
        "-r|--repo=mention -p|--password-file=read -e|--exclude= --tag= --host= -C|--compression= -n|--dry-run",
    ),
    "restic backup" | "kopia snapshot create" => entry("<tree>...", "").then(whole),
    "borg create" => entry("<text> <tree>...", "").then(whole),
    "az" | "az storage" | "az storage blob" | "az storage file" => entry("+subcommands", ""),
    "az storage blob upload-batch" | "az storage file upload-batch" | "az storage blob sync" =>
        entry("<text>...", "-s|--source=tree -d|--destination= --pattern|--include= --dry-run|--dryrun").then(whole),
    "netlify" | "wrangler" | "wrangler pages" | "hf" | "huggingface-cli" => entry("+subcommands", ""),
    "netlify deploy" => entry("<text>...", "-d|--dir=tree -m|--message= -s|--site= -a|--auth=").then(whole),
    "wrangler pages deploy" => entry("<tree>", "--project-name= --branch= --commit-message=").then(whole),
    "hf upload" | "huggingface-cli upload" => entry("<text> <tree> <text>", "--repo-type= --token= --revision=")
        .and(FILTERS).then(whole),
    "croc" | "wormhole" | "adb" => entry("+subcommands", "-s="),
    "croc send" | "wormhole send" => entry("<tree>...", "-c|--code= --text=").and(FILTERS).then(whole),
    "adb push" => entry("<tree>... <text>", "").then(whole),
    "zipfile" | "tarfile" => entry("<tree>.../--extract <inside>", "-c|--create=build -e|--extract=read -l|--list=read -t|--test=read"),
    "hdiutil" => entry("+subcommands", ""),
    "hdiutil create" => entry("+words <build>", "-srcfolder|-srcdir=tree -volname= -format= -fs= -size= -o=build"),
    "mkisofs" | "genisoimage" | "xorrisofs" => entry("+words <tree>...", "-o=build -V= -m|-x|--exclude=").then(whole),
    "mksquashfs" => entry("+words <tree>... <build>", "-comp= -b="),
    "jar" => entry("+bundled <mention>...", "-c|--create -f|--file= -m|--manifest=read -e|--main-class= -C=chdir").then(jar),
    "ditto" => entry("+silent <text>...", "-c -x -k -z -j -v|-V|--verbose --arch= --bom=read --zlibCompressionLevel=")
        .then(ditto),
}

/// `s3://bucket`, `remote:path`, or for `mc` an alias that no local name matches.
fn is_remote(reading: &Reading, operand: &Text) -> bool {
    let start = operand.before('/');
    start.contains(':')
        || reading.line.name.starts_with("mc ")
            && !start.is_surely_empty()
            && reading.kind(start) == Kind::Missing
}

/// Takes sources, then a destination. Each is local or remote.
fn store(reading: &mut Reading) {
    let mut sources = reading.operands();
    let Some(destination) = sources.pop().filter(|_| !reading.has("--dry-run")) else { return };
    let name = reading.line.name.to_string();
    let verb = name.rsplit(' ').next().unwrap_or_default();
    let descends =
        reading.has("--recursive") || name.starts_with("rclone") || matches!(verb, "sync" | "mirror");
    let links = if reading.has("--no-follow-symlinks") || name.starts_with("rclone") {
        Links::Root
    } else {
        Links::Always
    };
    let descent = filtered(reading, links).with(down_to(if descends {
        usize::MAX
    } else {
        usize::from(verb == "rsync")
    }));
    for source in
        sources.iter().filter(|it| !is_remote(reading, it.text) && it.text != "-").collect::<Vec<_>>()
    {
        reading.descend((*source).into(), Role::Read, &descent);
        if matches!(verb, "mv" | "move" | "moveto") {
            reading.remove_some((*source).into(), &descent);
        }
    }
    if is_remote(reading, destination.text) || destination.text == "-" {
        return;
    }
    if reading.has("--delete") || name == "rclone sync" {
        reading.remove_some(destination.into(), &filtered(reading, Links::Root));
    }
    if descends || verb == "rsync" {
        return reading.apply(destination, Purpose::Inside);
    }
    let is_directory = reading.kind(destination.text) == Kind::Directory || destination.text.ends_with('/');
    for source in sources {
        let name = if is_directory { super::base(source.text) } else { Text::EMPTY.to_owned() };
        reading.apply_to(destination.text.join_path(name), destination, Purpose::Write);
    }
}

/// Reads each tree, but for what the filters leave out.
fn whole(reading: &mut Reading) {
    let descent = filtered(reading, Links::Root);
    let mut trees = reading.claim(Purpose::Tree);
    let values = reading.line.options.iter_mut().filter_map(|option| option.value.as_mut());
    for value in values.filter(|value| value.purpose == Purpose::Tree) {
        value.purpose = Purpose::Text;
        trees.push(*value);
    }
    if !reading.has("--dry-run") {
        trees.into_iter().for_each(|tree| reading.descend(tree.into(), Role::Read, &descent));
    }
}

/// One `--exclude` or `--include`.
enum Pattern {
    /// For the way down from the root.
    Whole(Wildcard),
    /// Also for each end of that, and for each directory on the way.
    Anywhere(Wildcard),
    Regular(Expression),
}

impl Pattern {
    fn new(program: &str, pattern: &Text) -> Self {
        match program {
            "gsutil" | "gcloud" => {
                Self::Regular(Expression::new([&*text!("^(?:{pattern})")], Flavor::Modern, false))
            }
            "rclone" | "restic" if pattern.starts_with('/') => {
                Self::Whole(Wildcard::for_paths(pattern.trim_start_matches('/')))
            }
            "rclone" | "restic" => Self::Anywhere(Wildcard::for_paths(pattern.trim_end_matches('/'))),
            "mkisofs" | "genisoimage" | "xorrisofs" | "s3cmd" => Self::Anywhere(Wildcard::new(pattern)),
            _ => Self::Whole(Wildcard::new(pattern.trim_start_matches("./"))),
        }
    }

    fn test(&self, below: &str) -> Option<bool> {
        match self {
            Self::Whole(pattern) => pattern.test(below),
            Self::Regular(expression) => expression.test(below),
            Self::Anywhere(pattern) => {
                let ways = below.match_indices('/').map(|(end, _)| &below[..end]).chain([below]);
                ways.flat_map(tails)
                    .map(|path| pattern.test(path))
                    .find(|fits| *fits != Some(false))
                    .unwrap_or(Some(false))
            }
        }
    }
}

/// The last filter that fits decides. Only for aws does an `--include` leave the other files in.
fn filtered(reading: &Reading, links: Links) -> Descent {
    let program = reading.line.name.split(' ').next().unwrap_or_default();
    let filter = |name: &str, value: Option<Argument>| {
        matches!(name, "--include" | "--exclude" | "--pattern")
            .then_some((name != "--exclude", Pattern::new(program, value?.text)))
    };
    let filters: Vec<_> =
        reading.line.options.iter().filter_map(|option| filter(&option.name, option.value)).collect();
    let otherwise = matches!(program, "aws" | "s3cmd") || filters.iter().all(|(includes, _)| !includes);
    let takes = move |entry: &WalkEntry| {
        let fits =
            |(includes, pattern): &&(bool, Pattern)| pattern.test(entry.below.coded()).unwrap_or(*includes);
        Admit::take(
            entry.depth == 0 || filters.iter().rev().find(fits).map_or(otherwise, |(includes, _)| *includes),
        )
    };
    let descent = Descent::new(links).with(contents).with(takes);
    match program {
        "aws" | "rclone" | "restic" | "s3cmd" | "mc" => descent.avoided_by(|entry| {
            format!(
                "--exclude={}",
                quoted_pattern("", entry.below.coded(), if entry.is_directory() { "/**" } else { "" })
            )
        }),
        _ => descent,
    }
}

fn jar(reading: &mut Reading) {
    if reading.has("--create") {
        reading.repurpose(Purpose::Mention, Purpose::Tree);
    }
    let purpose = if reading.has("--create") { Purpose::Build } else { Purpose::Input };
    reading.values("--file").into_iter().for_each(|file| reading.apply(file, purpose));
}

/// It copies what is inside each source into the destination; with `-c` it packs, and with `-x` unpacks.
fn ditto(reading: &mut Reading) {
    let mut sources = reading.operands();
    let Some(destination) = sources.pop() else { return };
    let descent = Descent::new(Links::Root);
    for source in sources.into_iter().filter(|source| source.text != "-") {
        reading.descend(source.into(), Role::Read, &descent.clone().with(contents));
        if !reading.has_any(&["-c", "-x"]) {
            let is_into =
                reading.kind(source.text) == Kind::File && reading.kind(destination.text) == Kind::Directory;
            let path = destination.text.join_path(if is_into {
                super::base(source.text)
            } else {
                Text::EMPTY.to_owned()
            });
            super::copy::mirror(
                reading,
                source.text,
                super::reach::Start { path: &path, word: Some(destination.word) },
                &descent,
            );
            super::copy::note_copy(reading, source.text, &path, Links::Root);
        }
    }
    if let Some(mode) = reading.last_of(&["-c", "-x"]) {
        reading.apply(destination, if mode == "-c" { Purpose::Build } else { Purpose::Inside });
    }
}
