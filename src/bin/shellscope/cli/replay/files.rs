//! The files to replay.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use indicatif::ProgressBar;

use crate::failure::Failure;

const STDIN: &str = "-";
/// A log has one rotated predecessor, and Codex compresses a transcript after a week.
const ENDINGS: [&str; 3] = [".jsonl", ".jsonl.1", ".jsonl.zst"];

/// The files that are named, and the JSON-lines files at any depth in the folders that are.
pub(super) fn below(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut files = Vec::new();
    for path in paths {
        if path == Path::new(STDIN)
            || !fs::metadata(path).map_err(|error| Failure::in_file(path, error))?.is_dir()
        {
            files.push(path.clone());
            continue;
        }
        let known = files.len();
        for entry in WalkBuilder::new(path).standard_filters(false).sort_by_file_name(Ord::cmp).build() {
            let file = entry.map_err(|error| Failure::new(error.to_string()))?.into_path();
            files.extend(holds_lines(&file).then_some(file));
        }
        if files.len() == known {
            return Err(Failure::in_file(path, "this folder holds no .jsonl file"));
        }
    }
    Ok(files)
}

fn holds_lines(file: &Path) -> bool {
    // Codex keeps both forms of a transcript for a moment when a session resumes.
    let is_spare = is_compressed(file) && file.with_extension("").exists();
    ENDINGS.iter().any(|ending| file.to_string_lossy().ends_with(ending)) && file.is_file() && !is_spare
}

fn is_compressed(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "zst")
}

pub(super) fn open(file: &Path, progress: &ProgressBar) -> io::Result<Box<dyn BufRead + Send>> {
    if file == Path::new(STDIN) {
        return Ok(Box::new(BufReader::new(progress.wrap_read(io::stdin()))));
    }
    let stored = BufReader::with_capacity(64 << 10, progress.wrap_read(File::open(file)?));
    if is_compressed(file) {
        return Ok(Box::new(BufReader::new(zstd::Decoder::with_buffer(stored)?)));
    }
    Ok(Box::new(stored))
}
