//! Compressors: each replaces a file with one of another suffix.

use crate::effects::Fate;
use crate::fs::Change;
use crate::fs::walk::Descent;
use crate::programs::entry::{Purpose, entry, table};
use crate::programs::line::Argument;
use crate::programs::{Reach, Reading, Role};
use crate::text::{Text, TextBuf, text};

const COMMON: &str = "-c|--stdout|--to-stdout -d|--decompress|--uncompress -z|--compress -k|--keep -t|--test \
    -l|--list -f|--force ^-r|--recursive -q|--quiet -v|--verbose ^-S|--suffix=";

table! {
    "gzip" | "gunzip" => entry("+gnu +vouched <read>...", "-p|--processes= -b|--blocksize= -# -n|--no-name")
        .and(COMMON).then(|reading| convert(reading, ".gz")),
    "pigz" | "unpigz" => entry("+gnu <read>...", "-p|--processes= -b|--blocksize=").and(COMMON)
        .then(|reading| convert(reading, ".gz")),
    "bzip2" | "bunzip2" => entry("<read>...", COMMON).then(|reading| convert(reading, ".bz2")),
    "xz" | "unxz" => entry(
        "+gnu <read>...",
        "-T|--threads= -F|--format= -C|--check= -M|--memlimit= --files=?read",
    ).and(COMMON).then(|reading| convert(reading, ".xz")),
    "lzma" | "unlzma" => entry("<read>...", COMMON).then(|reading| convert(reading, ".lzma")),
    "zstd" | "unzstd" => entry("<read>...", "-o=build -D=read --rm -T|--threads=? --filelist=read")
        .and(COMMON).then(|reading| convert_and_keep(reading, ".zst")),
    "brotli" => entry("<read>...", "-o|--output=build -q|--quality= -w|--lgwin= -j|--rm")
        .and(COMMON).then(|reading| convert_and_keep(reading, ".br")),
    "lz4" | "unlz4" => entry("<read> <build>", COMMON),
    "zcat" | "gzcat" | "bzcat" | "xzcat" | "zstdcat" | "zipinfo" => entry("+vouched <read>...", ""),
    "lzcat" | "lz4cat" | "zless" | "zmore" | "bzless" | "xzless" | "zdiff" | "zcmp" | "bzmore"
    | "xzmore" | "zstdless" | "bzdiff" | "bzcmp" | "xzdiff" | "xzcmp" | "funzip" => entry("<read>...", ""),
}

fn convert(reading: &mut Reading, suffix: &str) {
    convert_files(reading, suffix, !reading.has("--keep"));
}

fn convert_and_keep(reading: &mut Reading, suffix: &str) {
    convert_files(reading, suffix, reading.has("--rm"));
}

fn convert_files(reading: &mut Reading, suffix: &str, removes: bool) {
    let only_reads = reading.has_any(&["--stdout", "--test", "--list"]);
    let is_recursive = reading.has("--recursive");
    let suffix = reading.value("--suffix").map_or(Text::new(suffix), |suffix| suffix.text);
    for file in reading.claim(Purpose::Read).into_iter().filter(|file| file.text != "-") {
        reading.apply(file, if is_recursive { Purpose::Tree } else { Purpose::Read });
        if only_reads {
            continue;
        }
        if is_recursive {
            reading.reach(file.text, Some(file.word), Role::Edit, Reach::Tree(Descent::default()));
            reading.change(file.text, Change::Built);
            continue;
        }
        if !reading.has_any(&["-o", "--output"]) {
            let result = result(reading, file, suffix);
            let is_refused =
                reading.kind(&result) == crate::fs::Kind::File && !reading.has_any(&["--force", "-f"]);
            let fate = if is_refused { Fate::Kept } else { reading.replacing(&result, Some(file.text)) };
            reading.with_fate(fate, |it| it.apply_to(&result, file, Purpose::Build));
        }
        if removes {
            reading.with_fate(Fate::Moved, |it| it.apply(file, Purpose::Remove));
        }
    }
}

fn result(reading: &Reading, file: Argument, suffix: &Text) -> TextBuf {
    let unpacks = match reading.last_of(&["--decompress", "--compress"]) {
        Some(mode) => mode == "--decompress",
        None => reading.line.name.contains("un"),
    };
    match file.text.rsplit_once('.') {
        _ if !unpacks => text!("{}{suffix}", file.text),
        Some((stem, end)) if end.is_one_of(&["tgz", "tbz", "tbz2", "txz", "tzst"]) => text!("{stem}.tar"),
        _ => file.text.strip_suffix(suffix).unwrap_or(file.text).to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use crate::programs::testing::check;

    #[test]
    fn a_file_is_replaced_unless_it_is_only_read() {
        check(&[
            ("gzip -9 a", "read a, edit a.gz, remove a, a.gz=built, a=removed"),
            ("gzip -c a", "read a"),
            ("gunzip -k a.gz b.tgz", "read a.gz, edit a, read b.tgz, edit b.tar, a=built, b.tar=built"),
            ("xz -dk a.xz", "read a.xz, edit a, a=built"),
            ("zstd a -o b", "read a, edit b, b=built"),
            ("gzip -r d", "read d/**, edit d/**, d=built"),
        ]);
    }
}
