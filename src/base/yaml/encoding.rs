//! Reads a text file however an editor saved it.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::MAX_SIZE;
use crate::base::diagnostic::{Diagnostic, Source};

/// UTF-16 is known by its byte order mark, and all else is UTF-8.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding)
}

/// The text with its byte order mark, or `None` if the bytes are not text.
pub fn decode_text(bytes: &[u8]) -> Option<Cow<'_, str>> {
    encoding_of(bytes).decode_without_bom_handling_and_without_replacement(bytes)
}

/// The text without its byte order mark, and with U+FFFD for what cannot be decoded.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// encoding_rs follows the web's standard, which reads UTF-16 and never writes it.
pub fn encode(text: &str, encoding: &Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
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
    let (text, _, is_malformed) = UTF_8.decode(&bytes);
    let source = Source::new(path, normalise(&text));
    let (at, message) = match source.text().find('\0') {
        Some(at) => {
            (at, "the text here has a NUL character, as UTF-16 without a byte order mark does")
        }
        None if is_malformed => (
            source.text().find('\u{fffd}').unwrap_or(0),
            "the text here is neither UTF-8 nor UTF-16",
        ),
        None => return Ok(source),
    };
    let readable = Source::new(path, &source.text()[..at]);
    Err(Diagnostic::at(&readable.span(at..at), message).help("save the file as UTF-8"))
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
