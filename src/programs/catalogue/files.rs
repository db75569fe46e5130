//! Programs that make, change or look at single files.

use super::names::relative;
use crate::effects::Fate;
use crate::fs::{Change, Kind, Last};
use crate::programs::Making;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::reading::written;
use crate::programs::vouch::usual;
use crate::programs::{Reading, Role};
use crate::text::{Text, TextBuf};

const PLACING: &str = "-t|--target-directory= -T|--no-target-directory ^-b ^--backup=? ^-S|--suffix= \
    -v|--verbose";

table! {
    "mkdir" => entry("+gnu +silent +vouched <edit>...", "-p|--parents -m|--mode= -v|--verbose -Z --context=?")
        .then(mkdir),
    "rmdir" =>
        entry("+gnu +silent +vouched <remove>...", "^-p|--parents -v|--verbose --ignore-fail-on-non-empty")
            .then(|reading| reading.apply_all(Purpose::Remove, Fate::Moved)),
    "touch" => entry(
        "+gnu +silent +vouched <edit>...",
        "-c|--no-create -d|--date= -h|--no-dereference -r|--reference=metadata -t= --time= -A= -a -m",
    ).then(touch),
    "tee" => entry("+gnu +vouched <edit>...", "-a|--append -i|--ignore-interrupts -p --output-error=?")
        .then(tee),
    "sponge" => entry("+silent <edit>...", "-a|--append").then(tee),
    "ln" => entry(
        "+gnu +silent +vouched <text>...",
        "-s|--symbolic -f|--force -i|--interactive -n|-h|--no-dereference -r|--relative -L|--logical \
         -P|--physical -d|-F|--directory",
    ).and(PLACING).then(ln).provided(usual::link),
    "link" => entry(
        "+gnu +silent <text>...",
        "-s|--symbolic -f|--force -i|--interactive -n|-h|--no-dereference -r|--relative -L|--logical \
         -P|--physical -d|-F|--directory",
    ).and(PLACING).then(ln),
    "install" => entry(
        "+gnu +silent <text>...",
        "-d|--directory -D -m|--mode= -o|--owner= -g|--group= -C|--compare -p|--preserve-timestamps \
         -s|--strip --strip-program=",
    ).and(PLACING).then(install),
    "truncate" =>
        entry("+gnu +silent <write>...", "-s|--size= -r|--reference=metadata -c|--no-create -o|--io-blocks")
            .then(truncate),
    "fallocate" => entry("+silent <edit>", "-l|--length= -o|--offset="),
    "shred" => entry(
        "+gnu +silent <write>...",
        "-n|--iterations= -s|--size= --random-source=read -u --remove=? -f|--force -z|--zero -x|--exact \
         -v|--verbose",
    ).then(shred),
    "mkfifo" => entry("+gnu +silent <write>...", "-m|--mode="),
    "mknod" => entry("+gnu +silent <write> <text>...", "-m|--mode="),
    "dd" => entry("<text>...", "").then(dd),
    "split" => entry(
        "+gnu <read> <text>",
        "-a|--suffix-length= --additional-suffix= -b|--bytes= -C|--line-bytes= -l|--lines= -n|--number= \
         -t|--separator= --filter=shell -d --numeric-suffixes=? -x --hex-suffixes=? -p=",
    ).then(split),
    "csplit" => entry("+gnu <read> <text>...", "-f|--prefix= -b|--suffix-format= -n|--digits=").then(csplit),
    "dos2unix" | "unix2dos" | "mac2unix" =>
        entry("<update>.../--info <read>...", "-n|--newfile=read,write -i|--info=? -c|--convmode="),
    "stat" => entry(
        "+gnu +vouched <metadata>...",
        "-c|--format= --printf= -L|--dereference -f|--file-system -t|--terse -x",
    ).then(stat),
    "df" => entry(
        "+vouched <metadata>...",
        "-h|--human-readable -H|--si -k -m -i|--inodes -T|--print-type -P|--portability -l|--local -a|--all \
         --total --output=?",
    ),
    "sync" | "lsattr" | "getfacl" | "namei" | "pathchk" | "mountpoint" | "findmnt" | "fuser" =>
        entry("<metadata>...", ""),
    "lsof" => entry("+vouched <metadata>...", "-t -i=? -s=? -n -P -a -w -p= -c= -u=")
        .then(|reading| reading.print(|it| it.has("-t").then(|| Text::NUMBER.line())))
        .provided(usual::names_no_host),
    "test" | "[" => entry("+raw +silent +vouched <text>...", ""),
    "chattr" | "chflags" => entry("+raw <mention>...", ""),
    "setfacl" =>
        entry("+silent <edit>...", "-m|--modify= -x|--remove= -M|--modify-file=read --set= --restore=read"),
}

fn mkdir(reading: &mut Reading) {
    let is_plain = reading.line.options.iter().all(|it| matches!(&*it.name, "--parents" | "--verbose"));
    let making = if reading.has("--parents") { Making::WithParents } else { Making::Alone };
    reading.meaning.makes = is_plain.then_some(making);
    for directory in reading.claim(Purpose::Edit) {
        make_directory(reading, directory);
    }
}

/// A directory that is there already is left alone.
fn make_directory(reading: &mut Reading, directory: Argument) {
    let is_there = reading.kind(directory.text) == Kind::Directory;
    reading.apply(directory, if is_there { Purpose::Metadata } else { Purpose::Edit });
    reading.change(directory.text, Change::Directory);
}

fn touch(reading: &mut Reading) {
    if reading.has("--no-dereference") {
        for file in reading.claim(Purpose::Edit) {
            reading.with_fate(Fate::Kept, |it| it.file(file.text, Some(file.word), Role::Remove));
        }
    } else if !reading.has("--no-create") {
        reading.operands().iter().for_each(|file| reading.change(file.text, Change::Appended("".into())));
    }
}

fn truncate(reading: &mut Reading) {
    let grows = reading.value("--size").is_some_and(|size| size.text.starts_with(['+', '>', '%']));
    reading.apply_all(Purpose::Write, if grows { Fate::Kept } else { Fate::EMPTIED });
}

fn shred(reading: &mut Reading) {
    reading.apply_all(
        Purpose::Write,
        if reading.has_any(&["-u", "--remove"]) { Fate::Removed } else { Fate::EMPTIED },
    );
}

fn tee(reading: &mut Reading) {
    let text = reading.call.input.unwrap_or(Text::ANY).into();
    let change = if reading.has("--append") { Change::Appended(text) } else { Change::Written(text) };
    reading.operands().iter().for_each(|file| reading.change(file.text, change.clone()));
    // What sponge writes comes from the file itself.
    if reading.line.name == "tee" && !reading.has("--append") {
        reading.apply_all(Purpose::Edit, Fate::Overwritten);
    }
    if reading.line.name == "tee" || reading.line.operands.is_empty() {
        reading.print(|reading| reading.call.input.map(ToOwned::to_owned));
    }
}

/// Each source with the paths that it may be put at, and the argument that says where.
fn placements<'a>(reading: &Reading<'a>) -> Vec<(Argument<'a>, TextBuf, Argument<'a>)> {
    let mut sources = reading.operands();
    let named = reading.value("--target-directory");
    let Some(target) = named.or_else(|| sources.pop()) else { return Vec::new() };
    if sources.is_empty() {
        return vec![(target, target.text.base_name().to_owned(), target)];
    }
    let kind = match reading.call.view.resolve(reading.call.directory, target.text, Last::Keep).as_slice() {
        _ if named.is_some() || sources.len() > 1 || target.text.ends_with('/') => Kind::Directory,
        _ if reading.has("--no-target-directory") => Kind::File,
        [itself] if reading.has("--no-dereference") => reading.call.view.kind(itself),
        _ => reading.kind(target.text),
    };
    let places = |source: Argument<'a>| {
        let name = source.text.base_name();
        let inside = (matches!(kind, Kind::Directory | Kind::Unknown) && !name.is_one_of(&[".", ".."]))
            .then(|| target.text.join_path(name));
        let itself = (kind != Kind::Directory).then(|| target.text.to_owned());
        itself.into_iter().chain(inside).map(move |place| (source, place, target))
    };
    sources.into_iter().flat_map(places).collect()
}

fn ln(reading: &mut Reading) {
    for (source, place, target) in placements(reading) {
        let fate = match reading.has("--force") || reading.kind(&place) == Kind::Missing {
            true => reading.replacing(&place, (!reading.has("--symbolic")).then_some(source.text)),
            false => Fate::Kept,
        };
        reading.with_fate(fate, |it| it.file(&place, Some(target.word), Role::Remove));
        if reading.has("--force") {
            reading.change(&place, Change::Removed);
        }
        let change = if !reading.has("--symbolic") {
            // A second name opens the file to readers and writers that no rule on the first can see.
            reading.apply(source, Purpose::Read);
            Change::Link(reading.call.directory.text().join_path(source.text))
        } else if reading.has("--relative") {
            let directory = reading.call.directory;
            Change::Link(relative(&directory.join(&place).parent(), &directory.join(source.text)).into())
        } else {
            Change::Link(source.text.to_owned())
        };
        reading.change(&place, change);
    }
}

fn install(reading: &mut Reading) {
    if reading.has("--directory") {
        return reading.operands().into_iter().for_each(|directory| make_directory(reading, directory));
    }
    for (source, place, target) in placements(reading) {
        reading.apply(source, Purpose::Read);
        let fate = reading.replacing(&place, Some(source.text));
        reading.with_fate(fate, |it| it.file(&place, Some(target.word), Role::Remove));
        reading.change(&place, Change::CopyOf(source.text.to_owned()));
    }
}

fn dd(reading: &mut Reading) {
    reading.meaning.leaves_input = true;
    let is_in_place =
        reading.line.operands.iter().any(|it| it.text.contains("notrunc") || it.text.starts_with("seek="));
    let by = reading.line.operands.iter().find_map(|it| it.text.strip_prefix("if=")).map(ToOwned::to_owned);
    let is_whole =
        !reading.line.operands.iter().any(|it| it.text.starts_with("count=") || it.text.starts_with("skip="));
    let fate = if is_in_place { Fate::Kept } else { Fate::Replaced { by: by.filter(|_| is_whole) } };
    for operand in reading.operands() {
        match operand.text.split_once('=') {
            Some((key, path)) if key == "if" => reading.apply_to(path, operand, Purpose::Read),
            Some((key, path)) if key == "of" => {
                reading.with_fate(fate.clone(), |it| it.apply_to(path, operand, Purpose::Write))
            }
            Some((key, _)) if key.is_known() => {}
            _ => reading.apply_to(Text::ANY, operand, Purpose::Update),
        }
    }
}

fn split(reading: &mut Reading) {
    if !reading.has("--filter") {
        let suffix = reading.value("--additional-suffix").map_or(Text::EMPTY, |suffix| suffix.text);
        write_pieces(reading, reading.line.operands.get(1).copied(), "x", suffix);
    }
}

fn csplit(reading: &mut Reading) {
    write_pieces(reading, reading.value("--prefix"), "xx", Text::EMPTY);
}

fn write_pieces(reading: &mut Reading, prefix: Option<Argument>, default: &str, suffix: &Text) {
    let path = prefix.map_or(Text::new(default), |prefix| prefix.text).to_owned() + Text::LETTERS + suffix;
    reading.file(&path, prefix.map(|prefix| prefix.word), Role::Edit);
    reading.change(&path, written(None));
}

fn stat(reading: &mut Reading) {
    reading.print(|reading| {
        let is_number = match (reading.value("--format"), reading.line.operands.first()) {
            (Some(format), _) => format.text.is_one_of(&["%s", "%Y", "%a", "%u", "%g", "%i"]),
            // On BSD, `-f` takes the format.
            (None, Some(format)) => reading.has("--file-system") && format.text.is_one_of(&["%z", "%m"]),
            (None, None) => false,
        };
        is_number.then(|| Text::NUMBER.line())
    });
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check};

    #[test]
    fn changes_are_recorded() {
        check(&[
            ("mkdir -pm 700 a/b", "edit a/b, a/b=directory"),
            ("rmdir a", "remove a, a=removed"),
            ("touch -r a b", "metadata a, edit b, b=appended()"),
            ("dd if=a of=b bs=1", "read a, edit b, b=written"),
            ("truncate -s 0 a", "edit a, a=written"),
            ("split -l 5 a out/b", "edit out/b…, read a, out/b…=written"),
            ("install -d a", "edit a, a=directory"),
            ("dos2unix a", "read a, edit a, a=written"),
            ("dos2unix -i a", "read a"),
        ]);
        let bench = Bench::new().with_input("x");
        bench.check(&[("tee a", "edit a, a=written(x)"), ("tee -a a", "edit a, a=appended(x)")]);
        bench.check_output(&[("tee a", "x"), ("mkdir a", ""), ("mkdir -v a", "?")]);
    }

    #[test]
    fn the_disk_says_whether_a_target_is_a_directory() {
        let tree = tempfile::tempdir().unwrap();
        std::fs::create_dir(tree.path().join("d")).unwrap();
        std::os::unix::fs::symlink("d", tree.path().join("link")).unwrap();
        Bench::on_disk(tree.path()).check(&[
            ("ln -s ../a b", "remove b, b=link(../a)"),
            ("ln -s x/a link", "remove link/a, link/a=link(x/a)"),
            ("ln -sfn a link", "remove link, link=removed, link=link(a)"),
            ("ln -s x/a", "remove a, a=link(x/a)"),
            ("ln -sr a d", "remove d/a, d/a=link(../a)"),
            ("install -m 644 -t d x/a", "read x/a, remove d/a, d/a=copy(x/a)"),
            ("mkdir -p d", "metadata d, d=directory"),
        ]);
    }
}
