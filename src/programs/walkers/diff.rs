//! diff, which looks into directories.

use super::names::base;
use super::pattern::Wildcard;
use super::reach::{contents, down_to, exclude};
use crate::fs::walk::{Admit, Descent, Links, WalkEntry};
use crate::fs::{Kind, Moment};
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::{Reading, Role};
use crate::text::Text;

table! {
    "diff" => entry("+gnu +vouched <text>...", OPTIONS).then(diff),
    "colordiff" => entry("+gnu <text>...", OPTIONS).then(diff),
}

const OPTIONS: &str = "-r|--recursive -N|--new-file -P|--unidirectional-new-file -x|--exclude= \
    -X|--exclude-from=read --from-file= --to-file= --no-dereference --ignore-file-name-case -q|--brief \
    -s|--report-identical-files -u --unified=? -U= -c --context=? -C= -y|--side-by-side -W|--width= \
    -w|--ignore-all-space -b|--ignore-space-change -B|--ignore-blank-lines -i|--ignore-case -a|--text \
    -p|--show-c-function -I|--ignore-matching-lines= -F|--show-function-line= -L|--label= \
    -S|--starting-file= -D|--ifdef= --color=? --palette= --tabsize= --horizon-lines= --line-format= \
    --old-line-format= --new-line-format= --unchanged-line-format= --old-group-format= --new-group-format= \
    --changed-group-format= --unchanged-group-format= -# -Z|--ignore-trailing-space \
    -E|--ignore-tab-expansion -t|--expand-tabs -d|--minimal --strip-trailing-cr --suppress-common-lines";

fn diff(reading: &mut Reading) {
    let operands = reading.operands();
    let pairs = match (reading.value("--from-file").or(reading.value("--to-file")), &operands[..]) {
        (Some(fixed), _) => operands.iter().map(|operand| (fixed, *operand)).collect(),
        (None, [a, b]) => vec![(*a, *b)],
        // A word with a hole may stand for two.
        (None, _) => operands.iter().map(|operand| (*operand, *operand)).collect(),
    };
    for (a, b) in pairs {
        compare(reading, a, b);
        if a.word != b.word {
            compare(reading, b, a);
        }
    }
}

/// The reads on one side of a comparison.
fn compare(reading: &mut Reading, this: Argument, other: Argument) {
    let kind = |side: Argument| {
        if side.text == "-" || side.text.starts_with("/dev/") { Kind::File } else { reading.kind(side.text) }
    };
    let may_be_directory = |kind: Kind| matches!(kind, Kind::Directory | Kind::Unknown);
    let (own, others) = (kind(this), kind(other));
    if !may_be_directory(own) {
        return reading.apply(this, Purpose::Read);
    }
    if others != Kind::Directory && (own == Kind::Directory || this.text.is_known()) {
        reading.apply_to(this.text.join_path(base(other.text)), this, Purpose::Read);
    }
    if matches!(others, Kind::File | Kind::Special) {
        return reading.apply(this, if own == Kind::Directory { Purpose::Metadata } else { Purpose::Read });
    }
    let descent = descent(reading, other.text);
    reading.descend(this.into(), Role::Read, &descent);
}

fn descent(reading: &Reading, other: &Text) -> Descent {
    let mut patterns: Vec<_> = reading.values("--exclude").iter().map(|it| it.text.to_owned()).collect();
    patterns.extend(
        reading.values("--exclude-from").iter().filter_map(|it| reading.patterns_in(it.text)).flatten(),
    );
    let patterns: Vec<_> = patterns.iter().map(Wildcard::new).collect();
    let descent = Descent::new(if reading.has("--no-dereference") { Links::Never } else { Links::Always })
        .avoided_by(exclude)
        .with(contents)
        .with(down_to(if reading.has("--recursive") { usize::MAX } else { 1 }))
        .with(move |entry| {
            Admit::both(entry.depth == 0 || !patterns.iter().any(|it| it.must_match(entry.name().coded())))
        });

    // A file without a counterpart is only named. That is relied on while the other side is as on disk.
    let reads_all = reading.has_any(&["--new-file", "--unidirectional-new-file", "--ignore-file-name-case"]);
    if reads_all || reading.call.view.moment > Moment::START || reading.kind(other) != Kind::Directory {
        return descent;
    }
    let other = reading.directory().text().join_path(other);
    descent.with(move |entry| {
        let real = other.join_path(entry.below);
        let counterpart = WalkEntry { real: &real, ..*entry };
        Admit::both(!entry.below.is_known() || counterpart.status().is_some())
    })
}
