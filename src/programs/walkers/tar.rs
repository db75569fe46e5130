//! tar. Its `-C` and `--exclude` hold for the names that come after them.

use std::sync::Arc;

use super::pattern::{Wildcard, shape, tails};
use super::reach::{Start, contents, down_to, exclude};
use crate::fs::walk::{Admit, Descent, Links};
use crate::fs::{Change, Kind};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::{Argument, Given};
use crate::programs::vouch::usual;
use crate::programs::{Reach, Reading, Role};
use crate::text::{Text, TextBuf};

table! {
    "tar" => entry("+gnu +bundled +vouched <text>...", OPTIONS).then(tar).provided(usual::tar),
    "gtar" | "bsdtar" => entry("+gnu +bundled <text>...", OPTIONS).then(tar),
}

const OPTIONS: &str = "-c|--create ^-r|--append ^-u|--update ^-x|--extract|--get -t|--list \
    ^-d|--diff|--compare ^-A|--concatenate|--catenate ^--delete -f|--file= -C|--directory= \
    ^-T|--files-from=read ^--add-file= --null --exclude= -X|--exclude-from=read --exclude-vcs \
    --exclude-vcs-ignores --anchored --no-anchored --wildcards --no-wildcards --wildcards-match-slash \
    --no-wildcards-match-slash --no-recursion --recursion ^-h|--dereference ^--remove-files -O|--to-stdout \
    --to-command=shell -I|--use-compress-program=shell --checkpoint=? ^--checkpoint-action= \
    -F|--info-script|--new-volume-script=shell --rsh-command=shell ^-g|--listed-incremental=update \
    --index-file=write -z|--gzip -j|--bzip2 -J|--xz --zstd -Z|--compress -a|--auto-compress -v|--verbose \
    -p|--preserve-permissions ^-P|--absolute-names -k|--keep-old-files -m|--touch -o -S|--sparse \
    --strip-components= ^--transform|--xform= --one-top-level=? --owner= --group= --mode= --mtime= --sort= \
    -H|--format= -b|--blocking-factor= -N|--newer|--after-date= --newer-mtime= -V|--label= \
    -K|--starting-file= ^-L|--tape-length= --warning= --help --version";

const VERSION_CONTROL: [&str; 7] =
    [".git", ".gitignore", ".gitattributes", ".gitmodules", ".hg", ".svn", "CVS"];

/// Patterns to exclude after this many are passed over.
const PATTERNS: usize = 256;

/// The options met so far.
#[derive(Default)]
struct Position {
    directory: TextBuf,
    /// Each with whether it must match from the start of a name.
    excluded: Arc<Vec<(Wildcard, bool)>>,
    is_anchored: bool,
    /// Patterns are matched in a way that is not followed here.
    is_odd: bool,
    is_flat: bool,
}

fn tar(reading: &mut Reading) {
    let creates = reading.has_any(&["--create", "--append", "--update", "--concatenate"]);
    for archive in reading.values("--file") {
        if !reading.has("--create") {
            reading.apply(archive, Purpose::Read);
        }
        if creates || reading.has("--delete") {
            reading.apply(archive, Purpose::Build);
        }
    }
    for action in reading.values("--checkpoint-action") {
        if let Some(command) = action.text.strip_prefix("exec=") {
            reading.run_shell(command);
        }
    }
    let packs = creates || reading.has("--diff");
    let unpacks = reading.has("--extract") && !reading.has_any(&["--to-stdout", "--to-command"]);
    let mut position = Position::default();
    let mut has_members = false;
    for (option, argument) in in_order(reading) {
        let names = match (&*option, argument) {
            ("" | "--add-file", Some(name)) => vec![name.text.to_owned()],
            ("--files-from", Some(list)) => reading.names_from(list.text),
            _ => {
                position.note(reading, &option, argument.map_or(Text::EMPTY, |value| value.text));
                continue;
            }
        };
        has_members = true;
        for (name, argument) in
            names.iter().filter(|name| !name.is_surely_empty()).zip(argument.into_iter().cycle())
        {
            if packs {
                position.pack(reading, name, argument.word);
            } else if unpacks {
                position.unpack(reading, name, argument);
            }
        }
    }
    if unpacks && !has_members {
        let top = reading.value("--one-top-level").map_or(Text::EMPTY, |directory| directory.text);
        let word = reading.value("--directory").map(|directory| directory.word);
        unpack_into(reading, Start { path: &position.directory.join_path(top), word });
    }
}

/// Options by their names and operands by an empty one, as they come on the line.
fn in_order<'a>(reading: &Reading<'a>) -> Vec<(String, Option<Argument<'a>>)> {
    let option = |it: &Given<'a>| (it.words.start, it.name.to_string(), it.value);
    let operands = reading.line.operands.iter().map(|operand| (operand.word, String::new(), Some(*operand)));
    let mut all: Vec<_> = reading.line.options.iter().map(option).chain(operands).collect();
    all.sort_by_key(|(word, ..)| *word);
    all.into_iter().map(|(_, name, argument)| (name, argument)).collect()
}

/// Fills a directory with files of unknown names.
pub(super) fn unpack_into(reading: &mut Reading, directory: Start) {
    reading.reach(directory.openable(), directory.word, Role::Edit, Reach::Inside);
    reading.change(directory.openable(), Change::Built);
}

/// Writes one member of an archive, which may be a pattern or a directory.
pub(super) fn unpack_member(reading: &mut Reading, directory: &Text, member: &Text, argument: Argument) {
    let target = directory.join_path(shape(member.trim_start_matches('/'), Text::PATH));
    let is_directory = member.ends_with('/') || reading.kind(&target) == Kind::Directory;
    reading.apply_to(&target, argument, if is_directory { Purpose::Inside } else { Purpose::Build });
}

impl Position {
    fn note(&mut self, reading: &Reading, option: &str, value: &Text) {
        match option {
            "--directory" => self.directory = self.directory.join_path(value),
            "--exclude" => self.exclude([value]),
            "--exclude-from" => self.exclude(reading.patterns_in(value).iter().flatten()),
            "--exclude-vcs" => self.exclude(VERSION_CONTROL),
            "--anchored" | "--no-anchored" => self.is_anchored = option == "--anchored",
            "--no-wildcards" | "--no-wildcards-match-slash" => self.is_odd = true,
            "--no-recursion" | "--recursion" => self.is_flat = option == "--no-recursion",
            _ => {}
        }
    }

    fn exclude(&mut self, patterns: impl IntoIterator<Item = impl AsRef<Text>>) {
        // A line full of names and patterns in turn would copy the list for each.
        if !self.is_odd && self.excluded.len() < PATTERNS {
            let patterns = patterns.into_iter().map(|pattern| (Wildcard::new(pattern), self.is_anchored));
            Arc::make_mut(&mut self.excluded).extend(patterns);
        }
    }

    fn descent(&self, links: Links) -> Descent {
        let (excluded, directory) = (Arc::clone(&self.excluded), self.directory.clone());
        let descent = Descent::new(links).avoided_by(exclude);
        descent.with(down_to(if self.is_flat { 0 } else { usize::MAX })).with(move |entry| {
            let name = entry.spelled.strip_prefix(directory.coded()).filter(|_| !directory.is_surely_empty());
            let name = name.map_or(entry.spelled, |name| name.trim_start_matches('/')).trim_end_matches('/');
            let excludes = |(pattern, is_anchored): &(Wildcard, bool)| {
                tails(name.coded())
                    .take(if *is_anchored { 1 } else { usize::MAX })
                    .any(|it| pattern.must_match(it))
            };
            Admit::both(!excluded.iter().any(excludes))
        })
    }

    fn pack(&self, reading: &mut Reading, name: &Text, word: usize) {
        let start = Start { path: &self.directory.join_path(name), word: Some(word) };
        let descent = self.descent(if reading.has("--dereference") { Links::Always } else { Links::Never });
        reading.descend(start, Role::Read, &descent.clone().with(contents));
        if reading.has("--remove-files") {
            reading.remove_some(start, &descent);
        }
    }

    fn unpack(&self, reading: &mut Reading, name: &Text, argument: Argument) {
        if reading.has_any(&["--strip-components", "--transform", "--one-top-level"]) {
            unpack_into(reading, Start { path: &self.directory, word: None });
        } else {
            unpack_member(reading, &self.directory, name, argument);
        }
    }
}
