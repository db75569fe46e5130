//! A TOML file, edited so that all else stays as it was written.

use std::path::Path;

use toml_edit::DocumentMut;

use crate::failure::Failure;

const BOM: &str = "\u{FEFF}";

pub(crate) struct TomlFile {
    pub document: DocumentMut,
    // The document keeps neither of these.
    bom: &'static str,
    line_end: &'static str,
}

impl TomlFile {
    pub fn parse(path: &Path, text: &str) -> Result<Self, Failure> {
        let (bom, text) = text.strip_prefix(BOM).map_or(("", text), |text| (BOM, text));
        let document = text.parse().map_err(|error: toml_edit::TomlError| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|byte| *byte == b'\n').count();
            Failure::new(format!("{}:{line}: not valid TOML: {}", path.display(), error.message()))
        })?;
        Ok(Self { document, bom, line_end: if text.contains("\r\n") { "\r\n" } else { "\n" } })
    }

    pub fn text(&self) -> String {
        let text = self.document.to_string();
        text.lines().fold(self.bom.to_owned(), |text, line| text + line + self.line_end)
    }
}
