//! Programs that print paths.

use crate::fs::{AbsPath, Change, Last};
use crate::programs::entry::{entry, table};
use crate::programs::reading::written;
use crate::programs::{Making, Reading, Role, walkers};
use crate::text::{Text, TextBuf, text};

table! {
    "dirname" => entry("+gnu +vouched <text>...", "-z|--zero").then(|reading| print_each(reading, dirname)),
    "basename" => entry("+gnu +ordered +vouched <text>...", "-a|--multiple -s|--suffix= -z|--zero")
        .then(basename),
    "realpath" => entry(
        "+gnu +vouched <metadata>...",
        "-e|--canonicalize-existing -m|--canonicalize-missing -L|--logical -P|--physical -q|--quiet \
         -s|--no-symlinks|--strip -z|--zero --relative-to=metadata --relative-base=metadata",
    ).then(|reading| print_each(reading, realpath)),
    "readlink" => entry(
        "+gnu +vouched <metadata>...",
        "-f|-e|-m|--canonicalize|--canonicalize-existing|--canonicalize-missing -n|--no-newline -z|--zero",
    ).then(|reading| print_each(reading, readlink)),
    "which" => entry("+vouched <text>...", "-a|--all -s").then(|reading| print_each(reading, which)),
    "mktemp" =>
        entry("+gnu +vouched <text>", "-d|--directory -u|--dry-run -q|--quiet -p= --tmpdir=? --suffix= -t")
        .then(mktemp),
}

/// Prints one line for each operand.
fn print_each(reading: &mut Reading, line: impl Fn(&Reading, &Text) -> Option<TextBuf>) {
    reading.print(|reading| {
        let end = if reading.has("--zero") { "\0" } else { "\n" };
        let end = if reading.has("--no-newline") { "" } else { end };
        reading.line.operands.iter().map(|operand| Some(line(reading, operand.text)? + end)).collect()
    });
}

fn dirname(_: &Reading, path: &Text) -> Option<TextBuf> {
    let is_root = path.starts_with('/') && path.consists_of(|c| c == '/');
    Some(if is_root { "/".into() } else { walkers::directory(path) })
}

fn basename(reading: &mut Reading) {
    let mut suffix = reading.value("--suffix");
    if suffix.is_none() && !reading.has("--multiple") && reading.line.operands.len() == 2 {
        suffix = reading.line.operands.pop();
    }
    let suffix = suffix.map_or(Text::EMPTY, |suffix| suffix.text);
    print_each(reading, |_, path| {
        let name = if path.consists_of(|c| c == '/') {
            path.pieces().take(1).collect()
        } else {
            walkers::base(path)
        };
        Some(match name.strip_suffix(suffix).filter(|stem| !stem.is_surely_empty()) {
            Some(stem) if suffix.is_known() => stem.to_owned(),
            _ if name.is_known() && suffix.is_known() => name,
            _ => Text::NAME.to_owned(),
        })
    });
}

fn realpath(reading: &Reading, path: &Text) -> Option<TextBuf> {
    if !path.is_known() {
        let is_absolute = !reading.has_any(&["--relative-to", "--relative-base"]);
        // Its links stay unresolved, but it names the same file. An unknown start may be the root.
        let start = if path.may_start_with('/') { Text::EMPTY } else { reading.call.directory.text() };
        return is_absolute.then(|| start.join_path(path));
    }
    let real = resolved(reading, path)?;
    match reading.value("--relative-to") {
        _ if reading.has("--relative-base") => None,
        Some(base) => Some(relative(&resolved(reading, base.text)?, &real).into()),
        None => Some(real.text().to_owned()),
    }
}

fn resolved(reading: &Reading, path: &Text) -> Option<AbsPath> {
    let (view, directory) = (reading.call.view, reading.call.directory);
    let lexical = directory.join(path);
    if reading.has("--no-symlinks") {
        return Some(lexical);
    }
    let mut ends =
        view.resolve(directory, if reading.has("--logical") { lexical.text() } else { path }, Last::Follow);
    ends.pop().filter(|end| ends.is_empty() && (end.is_known() || !reading.has("--relative-to")))
}

/// The way from one directory to a path.
pub(super) fn relative(from: &AbsPath, to: &AbsPath) -> String {
    let (mut above, mut way) = (from.clone(), Vec::new());
    for _ in from.starts_before('/') {
        if above.leads_to(to).is_none() {
            above = above.parent();
            way.push("..");
        }
    }
    way.extend(above.leads_to(to).filter(|rest| !rest.is_surely_empty()).map(Text::coded));
    if way.is_empty() { ".".to_owned() } else { way.join("/") }
}

fn readlink(reading: &Reading, path: &Text) -> Option<TextBuf> {
    if reading.has("--canonicalize") {
        return realpath(reading, path);
    }
    let view = reading.call.view;
    match view.resolve(reading.call.directory, path, Last::Keep).as_slice() {
        [link] => view.link_target(link),
        _ => None,
    }
}

/// For a tool that says where it keeps its files.
pub(super) fn print_directory(reading: &mut Reading) {
    reading.print(|_| Some(text!("/{}\n", Text::PATH)));
}

fn which(_: &Reading, name: &Text) -> Option<TextBuf> {
    Some(if name.contains('/') { name.to_owned() } else { text!("/{}/{name}", Text::PATH) })
}

/// The template stands for the new name: no rule is written for one random name.
fn mktemp(reading: &mut Reading) {
    let template = reading.line.operands.first().copied();
    let given = reading.value("-p").or_else(|| reading.value("--tmpdir")).map(|it| it.text.to_owned());
    let is_in_temporary = template.is_none() || reading.has_any(&["-p", "--tmpdir", "-t"]);
    let mut directories = [given, reading.variable("TMPDIR")];
    if reading.has("-t") {
        directories.reverse();
    }
    let directory = directories.into_iter().flatten().find(|directory| !directory.is_surely_empty());
    let directory =
        if is_in_temporary { directory.as_deref().unwrap_or(Text::new("/tmp")) } else { Text::EMPTY };
    let name = template.map_or(Text::new("tmp.XXXXXXXXXX"), |template| template.text);
    // A number after the template's last `X` keeps the names of two calls apart.
    let (start, end) = name.split_after_last("XXX");
    let serial =
        Some(reading.call.fresh_names).filter(|earlier| *earlier > 0).map(|earlier| earlier.to_string());
    let name = start.to_owned() + serial.unwrap_or_default() + end;
    (reading.meaning.takes_fresh_name, reading.meaning.makes) = (true, Some(Making::Alone));
    let path =
        directory.join_path(name) + reading.value("--suffix").map_or(Text::EMPTY, |suffix| suffix.text);
    if !reading.has("--dry-run") {
        reading.file(&path, template.map(|template| template.word), Role::Edit);
        reading.change(
            &path,
            if reading.has("--directory") { Change::Directory } else { written(Some(Text::EMPTY)) },
        );
    }
    reading.meaning.output = Some(path + "\n");
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::{Bench, check, check_output};

    #[test]
    fn parts_of_paths_are_printed() {
        check_output(&[
            ("dirname a/b/ a / /a a//b", "a\n.\n/\n/\na\n"),
            ("dirname …/b a/… …", "…\na/…\n…\n"),
            ("basename a/b.c .c", "b\n"),
            ("basename .c .c", ".c\n"),
            ("basename -s .c a.c b/ /", "a\nb\n/\n"),
            ("basename …/a.c", "a.c\n"),
            ("basename a/b….c", "….c\n"),
            ("which python", "/…/python\n"),
        ]);
    }

    #[test]
    fn links_are_resolved_on_disk() {
        let tree = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(tree.path().join("a/b")).unwrap();
        std::os::unix::fs::symlink("a/b", tree.path().join("link")).unwrap();
        let bench = Bench::on_disk(tree.path());
        let at = |path: &str| format!("{}/{path}\n", bench.directory);
        bench.check_output(&[
            ("realpath link/../c", &at("a/c")),
            ("realpath -s link/../c", &at("c")),
            ("readlink -f link", &at("a/b")),
            ("readlink link", "a/b\n"),
            ("realpath --relative-to=link c", "../../c\n"),
            ("realpath a/…", &at("a/…")),
        ]);
    }

    #[test]
    fn a_temporary_file_gets_a_name() {
        check_output(&[
            ("mktemp", "/tmp/tmp.XXXXXXXXXX\n"),
            ("mktemp -t a.XXX --suffix=.md", "/tmp/a.XXX.md\n"),
            ("mktemp -p out", "out/tmp.XXXXXXXXXX\n"),
        ]);
        check(&[("mktemp -d a/XXX", "edit a/XXX, a/XXX=directory"), ("mktemp -u", "")]);
    }
}
