//! Reads a text file however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::MAX_SIZE;
use crate::diagnostic::{Diagnostic, Source};

/// The text encodings that editors write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// Without a byte order mark, UTF-16 shows by the zero byte in its first character.
    pub fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Decodes UTF-8 or UTF-16, keeping a byte order mark. The error is the text before the fault.
pub fn decode_text(bytes: &[u8]) -> Result<String, String> {
    let unit = match Encoding::of(bytes) {
        Encoding::Utf16Le => u16::from_le_bytes,
        Encoding::Utf16Be => u16::from_be_bytes,
        Encoding::Utf8 => {
            return str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
                String::from_utf8_lossy(&bytes[..error.valid_up_to()]).into_owned()
            });
        }
    };
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        let Ok(c) = decoded else { return Err(text) };
        text.push(c);
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}

/// The same for bytes that may be anything: what cannot be decoded is replaced.
pub fn decode_lossy(bytes: &[u8]) -> String {
    decode_text(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned())
}

/// Reads `path` as text without a byte order mark and with line feeds for line ends.
pub fn read_source(path: &Path) -> Result<Arc<Source>, Diagnostic> {
    let name = path.display();
    let bytes = read_start(path)
        .map_err(|error| Diagnostic::new(format!("cannot read {name}: {error}")))?;
    if bytes.len() > MAX_SIZE {
        return Err(Diagnostic::new(format!("{name} is larger than 4 MiB"))
            .help("split it, or move long texts to files of their own"));
    }
    let source = |text: String| Source::new(path, normalise(&text));
    decode_text(&bytes).map(source).map_err(|readable| {
        let end = source(readable).span(usize::MAX..usize::MAX);
        Diagnostic::at(&end, "the text here is neither UTF-8 nor UTF-16")
            .help("save the file as UTF-8")
    })
}

pub fn normalise(text: &str) -> String {
    text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n")
}

fn read_start(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    // Opening a named pipe would wait for a writer.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let limit = MAX_SIZE as u64 + 1;
    let mut bytes = Vec::with_capacity(metadata.len().min(limit) as usize);
    File::open(path)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
