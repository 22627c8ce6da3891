//! A trial as text of a bounded size, for the judge or for a reader.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use crate::agents::claude_code::cli::Happening;

/// A text shorter than this says too little, so whole happenings go instead.
const LEAST: usize = 200;

pub struct Brief {
    pub text: String,
    /// How many bytes are left out. The text marks each place.
    pub cut: usize,
}

impl Brief {
    /// Where not all fits in `room` bytes, the longest texts lose their middles.
    pub fn of(happenings: &[Happening], room: usize) -> Self {
        let size =
            |most: usize| happenings.iter().map(|one| one.text.len().min(most) + 60).sum::<usize>();
        let mut most = room;
        while most > LEAST && size(most) > room {
            most -= most / 8;
        }
        let parts = happenings.iter().map(|one| (one.who, Self::ends(&one.text, most)));
        let (lines, cuts): (Vec<_>, Vec<_>) =
            parts.map(|(who, part)| (format!("[{who}] {}", part.text), part.cut)).unzip();
        let whole = Self::ends(&lines.join("\n"), room);
        Self { cut: whole.cut + cuts.iter().sum::<usize>(), ..whole }
    }

    fn ends(text: &str, most: usize) -> Self {
        if text.len() <= most {
            return Self { text: text.to_owned(), cut: 0 };
        }
        let head = &text[..text.floor_char_boundary(most / 2)];
        let tail = &text[text.ceil_char_boundary(text.len() - most / 2)..];
        let cut = text.len() - head.len() - tail.len();
        Self { text: format!("{head}\n[… {cut} bytes are cut here …]\n{tail}"), cut }
    }
}

/// The text files of an end state that a statement names. No tool call need show what they hold.
pub fn files_named(statements: &[&str], end_state: &Path) -> Vec<Happening> {
    let words: Vec<_> = statements
        .iter()
        .flat_map(|statement| {
            statement.split(|c: char| c.is_whitespace() || "`'\"(),;:".contains(c))
        })
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| !word.is_empty())
        .collect();
    let shown = |file: walkdir::DirEntry| {
        let path = file.path().strip_prefix(end_state).ok()?;
        words.iter().find(|word| file.file_type().is_file() && path.ends_with(word))?;
        let text = format!("{}\n{}", path.display(), fs::read_to_string(file.path()).ok()?);
        Some(Happening { who: "file at the end", text })
    };
    WalkDir::new(end_state).sort_by_file_name().into_iter().flatten().filter_map(shown).collect()
}
