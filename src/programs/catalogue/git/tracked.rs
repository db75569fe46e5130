//! The subcommands of git that go through the work tree by pathspec, index and ignore files.

use super::vouch;
use crate::effects::Fate;
use crate::fs::walk::{Admit, Descent, GitFiles, IgnoreFiles, Links, Tracked, Visit, WalkEntry, matcher};
use crate::fs::{AbsPath, Change, Kind};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::walkers::names::terminator;
use crate::programs::walkers::pattern::Wildcard;
use crate::programs::walkers::reach::{Start, contents, quoted_pattern};
use crate::programs::{Reading, Role};
use crate::text::glob;
use crate::text::{Text, TextBuf, text};

table! {
    "git grep" => entry(
        "+gnu +git <text>/-e,-f <metadata>...",
        "-e= -f=read --no-index --untracked --cached --exclude-standard --no-exclude-standard \
         --recurse-submodules -l|--files-with-matches|--name-only -L|--files-without-match -z|--null \
         --full-name -O|--open-files-in-pager=?shell --max-depth= -A|--after-context= -B|--before-context= \
         -C|--context= -m|--max-count= --threads= -i|--ignore-case -n|--line-number -w|--word-regexp \
         -v|--invert-match -E|--extended-regexp -F|--fixed-strings -P|--perl-regexp -c|--count -I -h -H \
         -o|--only-matching -p|--show-function -W|--function-context -q|--quiet -# --all-match --and --or \
         --not --heading --break --column --color=? --no-color -a|--text",
    ).then(grep),
    "git ls-files" => entry(
        "+gnu +git <text>...",
        "-c|--cached -o|--others -m|--modified -d|--deleted -i|--ignored -z -s|--stage -u|--unmerged -t -v \
         --exclude-standard -x|--exclude= -X|--exclude-from=read --full-name --directory \
         --exclude-per-directory= --recurse-submodules --error-unmatch --deduplicate --format= --with-tree= \
         --eol --debug --abbrev=?",
    ).then(ls_files),
    "git add" | "git stage" => entry(
        "+gnu +silent +stages <text>...",
        "-A|--all -u|--update ^-f|--force -n|--dry-run -N|--intent-to-add ^-p|--patch ^-i|--interactive \
         ^-e|--edit -v|--verbose --renormalize --chmod= ^--pathspec-from-file=read",
    ).then(add),
    "git rm" => entry(
        "+gnu +stages <text>...",
        "-r -f|--force --cached -n|--dry-run -q|--quiet --ignore-unmatch ^--pathspec-from-file=read",
    ).then(rm),
    "git clean" => entry(
        "+gnu +git <text>...",
        "-f|--force -d -x -X -n|--dry-run ^-i|--interactive -q|--quiet -e|--exclude=",
    ).then(clean).provided(vouch::is_dry_run),
}

/// What git takes, for one pathspec.
pub(super) struct Pick {
    pub root: TextBuf,
    word: Option<usize>,
    pub descent: Descent,
}

impl Pick {
    fn start(&self) -> Start<'_> {
        Start { path: &self.root, word: self.word }
    }
}

/// A pathspec: `src`, `*.rs`, `:!docs` or `:(top,icase)readme*`.
struct Pathspec {
    /// From the working directory, or absolute.
    path: TextBuf,
    word: Option<usize>,
    excludes: bool,
    ignores_case: bool,
    /// Its wildcards stop at slashes.
    is_glob: bool,
}

impl Pathspec {
    fn new(reading: &Reading, text: &Text, word: Option<usize>) -> Self {
        let (magic, path) = match text.strip_prefix(':') {
            Some(rest) if rest.starts_with('(') => rest.split_once(')').unwrap_or((rest, Text::EMPTY)),
            Some(rest) => split_magic(rest),
            None => (Text::EMPTY, text),
        };
        let has =
            |long: &str, short: &[char]| magic.contains(long) || short.iter().any(|c| magic.contains(*c));
        let top = has("top", &['/']).then(|| top(reading)).filter(|top| *top != reading.directory());
        Self {
            path: top.map_or(path.to_owned(), |top| top.text().join_path(path)),
            word,
            excludes: has("exclude", &['!', '^']),
            ignores_case: has("icase", &[]) || reading.has("--icase-pathspecs"),
            is_glob: has("glob", &[]),
        }
    }

    /// The directory above its first wildcard.
    fn root(&self) -> &Text {
        let is_open = |c: char| "*?[\\".contains(c) || self.ignores_case && c.is_alphabetic();
        match self.path.split_once(is_open) {
            Some((plain, _)) => plain.split_after_last('/').0,
            None if self.path == "." => Text::EMPTY,
            None => self.path.trim_start_matches("./"),
        }
    }

    /// Patterns for the real paths that it names, and for those below them.
    fn patterns(&self, directory: &AbsPath) -> [Wildcard; 2] {
        let whole = AbsPath::root().join(glob::escape(directory.coded())).join(&self.path);
        [whole.text().to_owned(), whole.text().join_path("**")].map(|pattern| {
            if self.is_glob { Wildcard::for_paths(&pattern) } else { Wildcard::new(&pattern) }
                .ignoring_case(self.ignores_case)
        })
    }
}

/// The signs at the start of a pathspec, and its path.
fn split_magic(text: &Text) -> (&Text, &Text) {
    let path = text.trim_start_matches(['/', '!', '^', ':']);
    (text.strip_suffix(path).unwrap_or_default(), path)
}

/// The top of the work tree; without a repository, the working directory.
pub(super) fn top(reading: &Reading) -> AbsPath {
    let start = reading.directory();
    let mut above = start.clone().upwards();
    above.find(|directory| reading.call.view.kind(&directory.join(".git")) != Kind::Missing).unwrap_or(start)
}

/// What the pathspecs pick of the entries that `takes` accepts. Without any, `default` is the pathspec.
pub(super) fn picks(
    reading: &mut Reading,
    operands: &[Argument],
    default: Option<&str>,
    takes: impl Fn(&WalkEntry) -> bool + Send + Sync + 'static,
) -> Vec<Pick> {
    let descent = work_tree(reading, takes);
    // What git passes over is still an operand, for rules on commands.
    for operand in operands.iter().filter(|operand| !operand.text.starts_with(':')) {
        reading.apply(*operand, Purpose::Metadata);
    }
    let listed =
        reading.value("--pathspec-from-file").map(|list| reading.names_from(list.text)).unwrap_or_default();
    let texts =
        operands.iter().map(|it| (it.text, Some(it.word))).chain(listed.iter().map(|it| (&**it, None)));
    let (excluded, mut included): (Vec<_>, Vec<_>) =
        texts.map(|(text, word)| Pathspec::new(reading, text, word)).partition(|spec| spec.excludes);
    if included.is_empty() {
        included.extend(
            default
                .or(excluded.first().map(|_| "."))
                .map(|text| Pathspec::new(reading, Text::new(text), None)),
        );
    }
    let directory = reading.directory();
    let excluded: Vec<_> = excluded.iter().flat_map(|spec| spec.patterns(&directory)).collect();
    let descent =
        descent.with(move |entry| Admit::take(!excluded.iter().any(|it| it.must_match(entry.real.coded()))));
    let pick = |spec: &Pathspec| {
        let (root, mut descent) = (spec.root().to_owned(), descent.clone());
        if spec.ignores_case || spec.path.contains(['*', '?', '[', '\\']) {
            let patterns = spec.patterns(&directory);
            descent = descent
                .with(move |entry| Admit::take(patterns.iter().any(|it| it.may_match(entry.real.coded()))));
        }
        Pick { root, word: spec.word, descent }
    };
    included.iter().map(pick).collect()
}

/// `takes` is asked about directories too, and tells whether anything in them can be taken.
fn work_tree(reading: &mut Reading, takes: impl Fn(&WalkEntry) -> bool + Send + Sync + 'static) -> Descent {
    let descent = Descent::new(Links::Never)
        .avoided_by(|entry| quoted_pattern(":!", entry.spelled.coded(), ""))
        .with(|entry| Admit { take: !entry.is_directory(), enter: entry.name() != ".git" });
    let variable = |name: &str| (reading.call.variable)(name);
    let elsewhere =
        reading.value("--work-tree").map(|it| it.text.to_owned()).or_else(|| variable("GIT_WORK_TREE"));
    let is_usual = elsewhere.is_none()
        && !reading.has("--git-dir")
        && !reading.values("-c").iter().any(|it| it.text.to_ascii_lowercase().contains("excludesfile"))
        && ["GIT_DIR", "GIT_INDEX_FILE"].iter().all(|name| variable(name).is_none());
    if let Some(directory) = elsewhere {
        reading.enter(&directory);
    }
    if !is_usual {
        return descent;
    }
    let files =
        IgnoreFiles { git: GitFiles::AsGit, git_exclude: true, parents: true, ..IgnoreFiles::default() };
    descent.reading(files).with(move |entry| Admit::both(takes(entry)))
}

pub(super) fn may_be_tracked(entry: &WalkEntry) -> bool {
    entry.tracked != Tracked::No
}

pub(super) fn may_be_untracked(entry: &WalkEntry) -> bool {
    entry.is_directory() || !matches!(entry.tracked, Tracked::Yes(_))
}

pub(super) fn is_ignored(entry: &WalkEntry) -> bool {
    entry.ignored == Some(true)
}

fn print(reading: &mut Reading, picks: &[Pick], end: char) {
    reading.print(|it| {
        Some(picks.iter().map(|pick| text!("{}{end}", it.listed(&pick.root, &pick.descent))).collect())
    });
}

/// Prints some of the tracked files that the pathspecs pick, as `git diff --name-only` does.
pub(in crate::programs) fn print_tracked(reading: &mut Reading, pathspecs: &[Argument], only_changed: bool) {
    let takes = move |entry: &WalkEntry| may_be_tracked(entry) && !(only_changed && entry.is_clean());
    let picks = picks(reading, pathspecs, Some("."), takes);
    print(reading, &picks, terminator(reading.has("-z")));
}

/// Whether a path is on disk, and git surely tracks nothing at or below it.
pub(in crate::programs) fn is_untracked(reading: &mut Reading, path: &Text) -> bool {
    if reading.has("--work-tree") || reading.variable("GIT_WORK_TREE").is_some() {
        return false;
    }
    let descent = work_tree(reading, |_| true);
    let Some(listing) = reading.listing(path, descent).filter(|it| it.descent.ignore_files.is_some()) else {
        return false;
    };
    let mut is_untracked = false;
    let walked = listing.walk(reading.call.view, &mut |root, _| {
        is_untracked = !may_be_tracked(root);
        Visit::Stop
    });
    walked.is_ok() && is_untracked
}

/// Takes untracked files, and perhaps ignored ones, out of the work tree and into a stash.
pub(in crate::programs) fn stash_untracked(reading: &mut Reading, pathspecs: &[Argument], ignored_too: bool) {
    let takes = move |entry: &WalkEntry| may_be_untracked(entry) && (ignored_too || !is_ignored(entry));
    for pick in picks(reading, pathspecs, Some(":/"), takes) {
        reading.descend(pick.start(), Role::Read, &pick.descent.clone().with(contents));
        reading.with_fate(Fate::Moved, |it| it.remove_some(pick.start(), &pick.descent));
    }
}

fn grep(reading: &mut Reading) {
    // Before `--` come revisions. Without it, a revision is what is no path. An old revision is taken to
    // hold the files that are tracked now.
    let before = reading
        .line
        .separator
        .and_then(|count| reading.line.operands.get(count.checked_sub(1)?))
        .map(|it| it.word);
    let mut paths = reading.operands_for(Purpose::Metadata);
    let count = paths.len();
    paths.retain(|operand| match before {
        Some(last) => operand.word > last,
        None => operand.text.contains(['*', '?', '[', ':']) || reading.kind(operand.text) != Kind::Missing,
    });
    let has_revisions = paths.len() < count;
    reading.repurpose(Purpose::Metadata, Purpose::Text);
    let no_index = reading.has("--no-index");
    let untracked = no_index || reading.has_any(&["--untracked", "--recurse-submodules"]);
    let ignored = reading.has("--no-exclude-standard") || no_index && !reading.has("--exclude-standard");
    let takes =
        move |entry: &WalkEntry| may_be_tracked(entry) || untracked && (ignored || !is_ignored(entry));
    let picks = picks(reading, &paths, Some("."), move |entry| entry.kind != Kind::Link && takes(entry));
    picks.iter().for_each(|pick| reading.descend(pick.start(), Role::Read, &pick.descent));
    if reading.has_any(&["--files-with-matches", "--files-without-match"])
        && !has_revisions
        && !reading.has("--full-name")
    {
        print(reading, &picks, terminator(reading.has("--null")));
    } else if !has_revisions {
        reading.print(|it| super::lines::matches(it, &picks));
    }
}

fn ls_files(reading: &mut Reading) {
    let others = reading.has_any(&["--others", "--recurse-submodules"]);
    let tracked = !reading.has("--others") || reading.has_any(&["--cached", "--modified", "--deleted"]);
    let only_changed = reading.has_any(&["--modified", "--deleted"]) && !reading.has("--cached");
    let skips_ignored =
        reading.has("--exclude-standard") && !reading.has("--ignored") || !reading.has("--others");
    let picks = picks(reading, &reading.operands(), Some("."), move |entry| {
        tracked && may_be_tracked(entry) && !(only_changed && entry.is_clean())
            || others && may_be_untracked(entry) && !(skips_ignored && is_ignored(entry))
    });
    let role = if reading.has("--others") && !skips_ignored { Role::List } else { Role::Metadata };
    picks.iter().for_each(|pick| reading.file(pick.start().openable(), pick.word, role));
    let formats =
        ["--stage", "--unmerged", "-t", "-v", "--full-name", "--directory", "--format", "--eol", "--debug"];
    if !reading.has_any(&formats) {
        print(reading, &picks, terminator(reading.has("-z")));
    }
}

fn add(reading: &mut Reading) {
    let is_interactive = reading.has_any(&["--patch", "--interactive", "--edit"]);
    let adds_new = !reading.has_any(&["--update", "--patch", "--edit", "--renormalize"]);
    let (forces, reads_all) = (reading.has("--force"), reading.has("--renormalize"));
    let default = (is_interactive || reading.has_any(&["--all", "--update"])).then_some(":/");
    let picks = picks(reading, &reading.operands(), default, move |entry| match entry.tracked {
        Tracked::No => adds_new && (forces || !is_ignored(entry)),
        _ => reads_all || entry.is_directory() || !entry.is_clean(),
    });
    picks
        .iter()
        .for_each(|pick| reading.descend(pick.start(), Role::Read, &pick.descent.clone().with(contents)));
    if reading.has("--dry-run") {
        reading.meaning.output = None;
    } else {
        reading.change(top(reading).join(".git/index"), Change::Built);
    }
}

fn rm(reading: &mut Reading) {
    if !reading.has_any(&["--cached", "--dry-run"]) {
        let picks = picks(reading, &reading.operands(), None, may_be_tracked);
        // Without force, git refuses to remove a change.
        let fate = if reading.has("--force") { Fate::Removed } else { Fate::Moved };
        reading
            .with_fate(fate, |it| picks.iter().for_each(|pick| it.remove_some(pick.start(), &pick.descent)));
    }
}

fn clean(reading: &mut Reading) {
    if reading.has("--dry-run") {
        return;
    }
    let enters = reading.has_any(&["-d", "-X"]) || !reading.operands().is_empty();
    let (ignored_too, only_ignored) = (reading.has("-x"), reading.has("-X"));
    // Each pattern is one more ignore rule, and the strongest. An unknown one may also be an exception.
    let patterns = reading.values("--exclude");
    let takes_any = patterns.iter().any(|it| {
        !it.text.is_known() && (only_ignored || it.text.known_start().is_empty() || it.text.starts_with('!'))
    });
    let rules = matcher(patterns.iter().filter_map(|it| Some((it.text.known()?, false))));
    let top = top(reading);
    let checkout = reading.call.view.disk.checkout(top.as_path());
    let has_no_repository = reading.call.view.kind(&top.join(".git")) == Kind::Missing;
    let forces = reading.line.options.iter().filter(|option| option.name == "--force").count();
    let picks = picks(reading, &reading.operands(), Some("."), move |entry| {
        let is_nested = || entry.system.status(&entry.system_path().join(".git")).is_ok();
        // It takes a second `-f` to remove another repository, and a submodule stays even then.
        let is_shielded = forces < 2 && entry.tracked == Tracked::No || entry.tracked == Tracked::Submodule;
        if entry.is_directory() && is_shielded && is_nested() {
            return false;
        }
        let name = top.leads_to(entry.real).filter(|name| !name.is_surely_empty());
        let word = rules
            .as_ref()
            .zip(name)
            .map(|(it, name)| it.matched_path_or_any_parents(name.as_path(), entry.is_directory()));
        // No exception reaches into an ignored directory.
        let is_in_ignored = || {
            checkout
                .as_ref()
                .zip(entry.system_path().parent())
                .is_none_or(|(it, above)| it.is_ignored(above, true))
        };
        let ignored = match word.filter(|word| !word.is_none()) {
            Some(word) => word.is_ignore() || only_ignored && is_in_ignored(),
            None => is_ignored(entry) && !ignored_too,
        };
        let is_wanted = takes_any || ignored == only_ignored || only_ignored && entry.is_directory();
        let is_in_reach = enters || !entry.is_directory() || may_be_tracked(entry);
        may_be_untracked(entry) && is_wanted && is_in_reach
    });
    for pick in &picks {
        let descent =
            pick.descent.clone().avoided_by(|it| format!("-e {}", quoted_pattern("", it.name().coded(), "")));
        let is_refused =
            forces == 0 && needs_force(reading) || has_no_repository && descent.ignore_files.is_some();
        let fate = if is_refused { Fate::Moved } else { Fate::Removed };
        reading.with_fate(fate, |it| it.remove_some(pick.start(), &descent));
    }
}

/// Whether `git clean` refuses to work without `-f`.
fn needs_force(reading: &Reading) -> bool {
    let checkout = reading.call.view.disk.checkout(reading.directory().as_path());
    !reading.has_any(&["-c", "--interactive"])
        && checkout.is_none_or(|it| it.setting("clean.requireForce").is_none())
}
