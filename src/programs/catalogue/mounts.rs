//! A command in a container, as it acts on the files that are mounted there.

use crate::fs::AbsPath;
use crate::programs::line::Argument;
use crate::programs::{Reading, Run, mention};
use crate::text::{Text, TextBuf};

/// Mounts through which the command is followed.
const MOUNTS: usize = 16;
/// Stands for the container's own files, which are none of this machine's.
const INSIDE: &str = "/tmp/container";
/// What may come before a path within one word.
const BEFORE_PATHS: [char; 12] = [' ', '\t', '\n', '=', '<', '>', '"', '\'', ';', '(', '|', '&'];

struct Mount<'a> {
    source: Argument<'a>,
    target: AbsPath,
    may_edit: bool,
}

/// A mount hands a path to an image that is out of sight. The command that is given to it is followed like a
/// script on disk, with each path turned into the one that it has outside.
pub(super) fn run_in_container(reading: &mut Reading) {
    let volumes = reading.values("--volume").into_iter().filter_map(volume);
    let mut mounts: Vec<_> = volumes.chain(reading.values("--mount").into_iter().filter_map(mount)).collect();
    mounts.iter().for_each(|mount| mention::in_word(reading, mount.source, mount.may_edit));
    mounts.truncate(MOUNTS);
    mounts.sort_by_key(|mount| std::cmp::Reverse(mount.target.size()));
    let here = reading.directory();
    let outside = |path: &Text| {
        let path = AbsPath::root().join(path);
        let mounted =
            mounts.iter().find_map(|it| Some((here.join(it.source.text), it.target.leads_to(&path)?)));
        match mounted {
            Some((source, rest)) => source.join(rest).text().to_owned(),
            None if path.starts_with("/dev/") => path.text().to_owned(),
            None => TextBuf::from(INSIDE) + path.text(),
        }
    };
    let given = reading.value("--entrypoint").into_iter().chain(reading.operands().into_iter().skip(1));
    let mut words: Vec<_> = given.map(|word| with_paths(word.text, &outside)).collect();
    if mounts.is_empty() || words.is_empty() {
        return;
    } else if words[0].starts_with('-') {
        words.insert(0, "entrypoint".into());
    }
    // Without a working directory the image's own is used, which is most often where the project is mounted.
    let only = mounts.first().filter(|_| mounts.len() == 1).map(|mount| mount.target.text());
    let directory = outside(reading.value("--workdir").map(|it| it.text).or(only).unwrap_or_default());
    let home = outside(Text::new("/root"));
    let variables = reading.values("--env").into_iter().filter_map(|given| given.text.split_once('='));
    let variables = variables.map(|(name, value)| (name.to_string(), Some(with_paths(value, &outside))));
    let environment = [("HOME".into(), Some(home))].into_iter().chain(variables).collect();
    let inner = reading.run(Run::Program { words, spelled_by: None });
    (inner.directory, inner.from_disk, inner.clears_environment) = (Some(directory), true, true);
    inner.environment = environment;
}

/// Changes each absolute path in a word, which may be a whole script.
fn with_paths(word: &Text, change: &dyn Fn(&Text) -> TextBuf) -> TextBuf {
    let pieces = word.coded().split_inclusive(BEFORE_PATHS).map(Text::new);
    let changed = |piece: &Text| {
        let path = piece.trim_end_matches(BEFORE_PATHS);
        let end = piece.strip_prefix(path).unwrap_or_default();
        if path.starts_with('/') { change(path) + end } else { piece.to_owned() }
    };
    pieces.map(changed).collect()
}

/// `SOURCE:TARGET[:OPTIONS]`, unless the source is the name of a volume.
fn volume(value: Argument<'_>) -> Option<Mount<'_>> {
    let mut parts = value.text.split(':');
    let text = parts.next().filter(|source| source.contains('/') || source.starts_with('.'))?;
    let target = AbsPath::root().join(parts.next()?);
    let may_edit = !parts.next().is_some_and(|options| options.split(',').any(|option| option == "ro"));
    Some(Mount { source: Argument { text, ..value }, target, may_edit })
}

fn mount(value: Argument<'_>) -> Option<Mount<'_>> {
    let field = |names: &[&str]| {
        let mut fields =
            value.text.split(',').map(|field| field.split_once('=').unwrap_or((field, Text::new("true"))));
        fields.find(|(name, _)| name.is_one_of(names)).map(|(_, text)| text)
    };
    let text = field(&["source", "src"]).filter(|_| field(&["type"]).is_some_and(|kind| kind == "bind"))?;
    let target = AbsPath::root().join(field(&["target", "dst", "destination"])?);
    let may_edit = field(&["readonly", "ro"]).is_none_or(|flag| flag != "true");
    Some(Mount { source: Argument { text, ..value }, target, may_edit })
}
