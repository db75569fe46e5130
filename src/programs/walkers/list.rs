//! Programs that show names and sizes. Names seen from above are no reads, so none of them descends.

use super::filters::has_only;
use super::names::base;
use super::reach::starts_or;
use crate::fs::Kind;
use crate::fs::walk::{Admit, Descent, Links};
use crate::programs::entry::{entry, table};
use crate::programs::vouch::usual;
use crate::programs::{Reading, Role};
use crate::text::{Text, TextBuf};

table! {
    "ls" => entry("+vouched <text>...", LS).then(ls).provided(usual::follows_no_link_down),
    "dir" | "gls" => entry("<text>...", LS).then(ls),
    "vdir" => entry("<text>...", LS).then(show),
    "eza" | "exa" | "lsd" => entry("+vouched <text>...", "-d|--directory|--list-dirs -a|--all -l|--long -T|--tree -R|--recurse
        -L|--level|--depth= -I|--ignore-glob= -s|--sort= -t|--time= --time-style= -w|--width=").then(show),
    "tree" => entry(
        "+vouched <text>...",
        "-a -d -f -i ^-l -L= -P= -I= -o=write ^-H= ^-T= --filelimit= --charset= --sort= --timefmt= \
         --gitfile=read --infofile=read --hintro=read --houtro=read --fromfile --fromtabfile -C -n -F -h -s \
         -p -D -t -r -J --du --dirsfirst --noreport --prune --gitignore",
    ).then(tree).provided(usual::values_are_plain),
    "du" => entry(
        "+gnu +vouched <text>...",
        "-a|--all -s|--summarize -h|--human-readable -c|--total -d|--max-depth= -B|--block-size= \
         -t|--threshold= -I= --exclude= -X|--exclude-from=read ^--files0-from=read --time=? --time-style= \
         ^-L|--dereference -x|--one-file-system -k -m -b|--bytes --si --apparent-size --inodes",
    ).then(du),
}

const LS: &str = "-a|--all -A|--almost-all -d|--directory -l -1 -R|--recursive -r|--reverse -t -S -U -X -v \
    -c -u -f -h|--human-readable -F|--classify=? -p -i|--inode -L|--dereference -I|--ignore= --hide= --sort= \
    --time= --time-style= --format= --block-size= --quoting-style= --indicator-style= -T|--tabsize= \
    -w|--width= --color=? --group-directories-first -C -G -H -g -o -n -s -k -m -x -q -b -Q -@ --full-time";

fn show(reading: &mut Reading) {
    let role = if reading.has("--directory") { Role::Metadata } else { Role::List };
    list(reading, role);
}

fn list(reading: &mut Reading, role: Role) {
    starts_or(reading.operands(), ".").iter().for_each(|start| reading.file(start.path, start.word, role));
}

fn ls(reading: &mut Reading) {
    // A long listing shows a link, and not the directory behind it.
    let shows_links = reading.has_any(&["-l", "--classify"]) && !reading.has_any(&["--dereference", "-H"]);
    for start in starts_or(reading.operands(), ".") {
        let is_shut = reading.has("--directory") || shows_links && reading.is_link(start.path);
        reading.file(start.path, start.word, if is_shut { Role::Metadata } else { Role::List });
    }
    let ordering =
        ["--reverse", "-t", "-S", "-U", "-X", "-v", "-c", "-u", "--sort", "--group-directories-first"];
    let picking = ["--all", "--almost-all", "--directory", "--ignore", "--hide", "--dereference"];
    reading.print(|it| has_only(it, &[&ordering[..], &picking].concat()).then(|| names(it)));
}

/// An operand that is a directory gives the bare names in it; any other gives itself.
fn names(reading: &Reading) -> TextBuf {
    let shows_hidden = reading.has_any(&["--all", "--almost-all"]);
    let inside = Descent::new(Links::Root).with(move |entry| Admit {
        take: entry.depth == 1 && (shows_hidden || !entry.name().starts_with('.')),
        enter: entry.depth == 0,
    });
    let (mut themselves, mut output) = (Vec::new(), TextBuf::default());
    for start in starts_or(reading.operands(), ".") {
        let is_plain = reading.has("--directory") || reading.lists_only_files(start.path);
        let kind = if is_plain { Kind::File } else { reading.kind(start.path) };
        if kind != Kind::Directory {
            themselves.push(start.path);
        }
        if matches!(kind, Kind::Directory | Kind::Unknown) {
            let is_known = start.path.is_known();
            let name =
                if is_known { base(&reading.listed(start.path, &inside)) } else { Text::NAME.to_owned() };
            output.extend([name.coded(), "\n", if reading.has("--all") { ".\n..\n" } else { "" }]);
        }
    }
    reading.some_of(themselves, '\n') + &output
}

fn tree(reading: &mut Reading) {
    list(reading, if reading.has_any(&["--fromfile", "--fromtabfile"]) { Role::Read } else { Role::List });
}

fn du(reading: &mut Reading) {
    let only_totals = reading.has("--summarize") || reading.count("--max-depth") == Some(0);
    list(reading, if only_totals { Role::Metadata } else { Role::List });
}
