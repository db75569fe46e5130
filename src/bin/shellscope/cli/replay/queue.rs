//! The requests of all files, handed out in small batches so that few are in memory at once.

use std::io::{self, BufRead};
use std::path::PathBuf;
use std::{fmt, vec};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use shellscope::Context;

use super::files;
use super::records::{Record, Records};
use crate::cli::lines::Lines;

const BATCH_REQUESTS: usize = 64;
const BATCH_BYTES: usize = 256 << 10;
const DAMAGE_SAMPLES: usize = 10;

/// A line of a file.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Position {
    file: String,
    line: u64,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A request to judge.
#[derive(Debug)]
pub(super) struct Job {
    /// Its place among all requests.
    pub order: u64,
    pub position: Position,
    pub record: Record,
}

/// The lines that could not be read: how many, and the first few.
#[derive(Debug, Default, Serialize)]
pub(super) struct Damaged {
    pub count: u64,
    pub samples: Vec<DamagedLine>,
}

#[derive(Debug, Serialize)]
pub(super) struct DamagedLine {
    #[serde(flatten)]
    position: Position,
    error: String,
}

impl fmt::Display for DamagedLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.position, self.error)
    }
}

impl Damaged {
    fn add(&mut self, position: &Position, error: impl ToString) {
        self.count += 1;
        if self.samples.len() < DAMAGE_SAMPLES {
            self.samples.push(DamagedLine { position: position.clone(), error: error.to_string() });
        }
    }
}

pub(super) struct Queue {
    files: vec::IntoIter<PathBuf>,
    lines: Lines<Box<dyn BufRead + Send>>,
    position: Position,
    records: Records,
    handed_out: u64,
    damaged: Damaged,
    /// Drawn only on a terminal.
    progress: ProgressBar,
}

impl Queue {
    /// With `is_fixed`, the workspace of `context` holds even for a line that names its own.
    pub fn new(files: Vec<PathBuf>, context: Context, is_fixed: bool) -> Self {
        let bytes = files.iter().filter_map(|file| file.metadata().ok()).map(|status| status.len()).sum();
        let style = ProgressStyle::with_template("{bar:40} {bytes} of {total_bytes}, {eta} left");
        Self {
            files: files.into_iter(),
            lines: no_lines(),
            position: Position { file: String::new(), line: 0 },
            records: Records::new(context, is_fixed),
            handed_out: 0,
            damaged: Damaged::default(),
            progress: ProgressBar::new(bytes)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
        }
    }

    /// Empty once every file is read.
    pub fn next_batch(&mut self) -> Vec<Job> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < BATCH_REQUESTS && bytes < BATCH_BYTES {
            let Some(records) = self.next_line() else { break };
            for record in records {
                bytes += record.input.request().text().len();
                batch.push(Job { order: self.handed_out, position: self.position.clone(), record });
                self.handed_out += 1;
            }
        }
        batch
    }

    /// The requests of the next line, which may have none.
    fn next_line(&mut self) -> Option<Vec<Record>> {
        let records = match self.lines.next() {
            Ok(Some(line)) => {
                self.position.line = line.number;
                self.records.of(&line).map_err(|damage| damage.to_string())
            }
            Ok(None) => self.open_next()?.map(|()| Vec::new()).map_err(|error| error.to_string()),
            Err(error) => {
                self.lines = no_lines();
                self.position.line += 1;
                Err(format!("the rest of the file cannot be read: {error}"))
            }
        };
        Some(records.map_err(|error| self.damaged.add(&self.position, error)).unwrap_or_default())
    }

    fn open_next(&mut self) -> Option<io::Result<()>> {
        self.lines = no_lines();
        let file = self.files.next()?;
        self.position = Position { file: file.to_string_lossy().into(), line: 0 };
        self.records.start_file();
        Some(files::open(&file, &self.progress).map(|reader| self.lines = Lines::new(reader)))
    }

    pub fn finish(self) -> Damaged {
        self.progress.finish_and_clear();
        self.damaged
    }
}

fn no_lines() -> Lines<Box<dyn BufRead + Send>> {
    Lines::new(Box::new(io::empty()))
}
