//! What can be said of a command line by its words alone, for those who judge rules.

use super::entry::Purpose;
use super::line::Line;
use crate::text::{Text, TextBuf};

/// Options with which any program only says what it would do.
const REHEARSALS: &str = "--dry-run --dryrun --dryRun --dry --pretend --what-if --noop --preview-only --help \
    --generate-cli-skeleton";

fn is_among(name: &str, names: &str) -> bool {
    names.split_ascii_whitespace().any(|it| it == name)
}

/// Further options and first operands with which a program changes nothing.
fn rehearsals(program: &str) -> &'static str {
    match program {
        "cargo" | "gsutil" | "rclone" | "restic" | "borg" | "zfs" | "wipefs" | "s3cmd" => "-n --no-act",
        "rails" => "-T --tasks -D --describe",
        "gradle" => "-m",
        "goreleaser" => "--snapshot",
        "semantic-release" => "-d",
        "alembic" | "flask" => "--sql",
        "shutdown" => "-c -k --show",
        "fdisk" | "sfdisk" | "gdisk" => "-l --list -x -s -d --dump -J --json",
        "sgdisk" => "-p --print -i --info -P",
        "passwd" => "-S --status",
        "visudo" => "-c --check",
        _ => "",
    }
}

/// Whether a tool for disks is given an image in a file, and no device.
fn works_on_image(line: &Line) -> bool {
    let is_file = |word: &TextBuf| word.contains(['.', '/']) && !word.starts_with('-');
    let arguments = line.words.get(1..).unwrap_or_default();
    is_among(
        line.name.split('.').next().unwrap_or_default(),
        "mkfs mkswap wipefs fdisk sfdisk gdisk sgdisk parted",
    ) && arguments.iter().any(is_file)
        && arguments.iter().all(|word| word.is_known() && !word.contains("dev/") && !word.starts_with("./"))
}

/// Whether it is a dry run, a trial on an image or a request for help.
pub(crate) fn is_rehearsal(words: &[TextBuf]) -> bool {
    let line = Line::parse(words);
    let own = rehearsals(line.name.split(' ').next().unwrap_or_default());
    let is_off = |value: &Text| value.known().is_none_or(|value| is_among(value, "false none no 0"));
    let mut settings = line.options.iter().rev().filter_map(|option| match &*option.name {
        "--no-dry-run" => Some(false),
        name if is_among(name, REHEARSALS) || is_among(name, own) || name == "-help" => {
            Some(!option.value.is_some_and(|value| is_off(value.text)))
        }
        _ => None,
    });
    // Elsewhere, these name a host or a version.
    let asks = match words {
        [_, only] if only == "--version" => true,
        [_, .., last] if last == "help" => line.name.starts_with("aws "),
        [_, .., last] => last == "-h" && line.name != "shutdown",
        _ => false,
    };
    asks || works_on_image(&line) || settings.next().unwrap_or(false)
}

/// Whether its arguments are only text, whatever they hold.
pub(crate) fn takes_only_text(program: &str) -> bool {
    is_among(program, "echo printf test [ : export local declare")
}

/// The options after which a program takes code, or the name of code to fetch. `""` is none at all.
fn code_options(program: &str) -> Option<&'static str> {
    Some(match program {
        "sh" | "bash" | "dash" | "ksh" | "zsh" | "fish" => "-c -lc",
        "python" => "-c -m -",
        "node" | "bun" => "-e -p --eval --print",
        "deno" => "eval run",
        "perl" => "-e -E",
        "ruby" | "lua" => "-e",
        "php" => "-r",
        "npx" | "bunx" | "uvx" => "-y --yes",
        "eval" | "source" => "",
        _ => return None,
    })
}

/// Whether a program, after this option if there is one, runs whatever code its next word says.
pub(crate) fn runs_any_code(program: &str, option: Option<&str>) -> bool {
    let name = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    code_options(name).is_some_and(|options| option.is_none_or(|option| is_among(option, options)))
}

/// Whether all that it is for is to run its arguments as a command.
pub(crate) fn is_wrapper(program: &str) -> bool {
    is_among(program, "command doas env exec nohup sudo xargs")
}

/// Whether it does little but show the file that this word names.
pub(crate) fn shows_file(program: &str, word: &str) -> bool {
    is_among(program, "base64 bat cat head hexdump less more nl od strings tac tail xxd")
        // Their last operand may be a pattern.
        || is_among(program, "awk grep rg") && word.contains(['/', '.'])
}

/// Whether these words name a program or a subcommand and no more, and it is all but always given more.
pub(crate) fn awaits_arguments(words: &[TextBuf]) -> bool {
    let line = Line::parse(words);
    let takes_files = |purpose| matches!(purpose, Purpose::Read | Purpose::Edit | Purpose::Remove);
    let awaits = match words {
        [_] => {
            line.settings.subcommands
                || is_among(
                    &line.name,
                    "sudo su doas curl wget ssh scp rsync dd kill pkill killall npx mv cp rm",
                )
                || is_among(&line.name, "chmod chown chgrp")
                || line.entry.slots().any(|slot| slot.repeats && takes_files(slot.purpose))
        }
        _ => true,
    };
    awaits && line.subcommand.len() + 1 == words.len()
}

/// Whether the word after this program's name is a subcommand.
pub(crate) fn takes_subcommand(program: &str) -> bool {
    Line::parse(&[program.into()]).settings.subcommands
}

/// Programs without subcommands that only look at things, whatever their arguments.
const LOOKERS: &str = "basename cat cmp cut df diff dirname du echo file grep head jq ls printf ps pwd realpath stat \
    tail wc which";
/// Subcommands whose arguments can be any command or setting.
const OPEN_ENDED: &str = "alias api bisect config dlx env eval exec foreach rebase run run-script shell submodule \
    tool x";

/// The first words of a command, if they say what it does whatever follows them.
pub(crate) fn telling_words(words: &[TextBuf]) -> Option<&[TextBuf]> {
    let subcommand = Line::parse(words).subcommand;
    let named = words.get(..=subcommand.len())?;
    let is_telling = match named {
        [program] => is_among(program.coded(), LOOKERS),
        _ => {
            subcommand.into_iter().eq(1..named.len())
                && !named[1..].iter().any(|word| is_among(word.coded(), OPEN_ENDED))
        }
    };
    is_telling.then_some(named)
}
