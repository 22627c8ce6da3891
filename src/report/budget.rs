//! Keeps the output of a whole run within bounds, however many cases are red and however much they print.

use super::data::CaseReport;
use crate::base::diagnostic::count;

/// What the report of one run holds of its commands' output and its diffs.
const KEPT: usize = 32 << 20;
const CUT_NOTE: (&str, &str) = ("\n… and ", " more bytes");

/// Gathers a run's cases, and halves their longest texts whenever they are too much. The result
/// does not depend on the order in which they come.
pub struct Collector {
    cases: Vec<CaseReport>,
    bytes: usize,
    longest: usize,
}

impl Default for Collector {
    fn default() -> Self {
        Self { cases: Vec::new(), bytes: 0, longest: KEPT }
    }
}

impl Collector {
    pub fn add(&mut self, mut case: CaseReport) {
        self.bytes += shorten(&mut case, self.longest);
        self.cases.push(case);
        while self.bytes > KEPT && self.longest > 256 {
            self.longest /= 2;
            self.bytes = self.cases.iter_mut().map(|case| shorten(case, self.longest)).sum();
        }
    }

    pub fn into_cases(self) -> Vec<CaseReport> {
        self.cases
    }
}

/// Gives the bytes that are left.
fn shorten(case: &mut CaseReport, longest: usize) -> usize {
    let outputs =
        case.commands.iter_mut().flat_map(|command| [&mut command.stdout, &mut command.stderr]);
    let diffs = case
        .surfaces
        .values_mut()
        .flat_map(|cell| &mut cell.assertions)
        .filter_map(|one| one.diff.as_mut());
    let cut = |text: &mut String| {
        let (start, missing) = split_cut(text);
        if start.len() > longest {
            let kept = &start[..start.floor_char_boundary(longest)];
            *text = format!(
                "{kept}{}{}{}",
                CUT_NOTE.0,
                missing.saturating_add(start.len() - kept.len()),
                CUT_NOTE.1
            );
        }
        text.len()
    };
    outputs.chain(diffs).map(cut).sum()
}

/// The start of an output that a report holds, and how many bytes of it are missing there.
fn split_cut(text: &str) -> (&str, usize) {
    let noted = text.strip_suffix(CUT_NOTE.1).and_then(|text| text.rsplit_once(CUT_NOTE.0));
    noted.and_then(|(start, missing)| Some((start, missing.parse().ok()?))).unwrap_or((text, 0))
}

/// `text` within `limit` bytes: its start, and a little of its end, where a program says why it died.
pub fn excerpt(text: &str, limit: usize, advice: &str) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let (whole, missing) = split_cut(text);
    let head = &whole[..whole.floor_char_boundary(limit * 3 / 4)];
    let head = head
        .rsplit_once('\n')
        .map(|(lines, _)| lines)
        .filter(|lines| lines.len() > limit / 2)
        .unwrap_or(head);
    let tail =
        &whole[whole.ceil_char_boundary(whole.len().saturating_sub(limit / 4).max(head.len()))..];
    let tail =
        tail.split_once('\n').map(|(_, lines)| lines).filter(|_| missing == 0).unwrap_or_default();
    let cut = missing.saturating_add(whole.len() - head.len() - tail.len());
    format!("{head}\n… {cut} bytes are cut here; {advice}\n{tail}")
}

/// Shares a format's room among the texts that want it.
pub struct Allowance {
    left: usize,
    waiting: usize,
}

impl Allowance {
    /// Less than this of a failure explains nothing, so the later ones get none.
    const LEAST: usize = 1_500;

    pub fn new(bytes: usize, texts: usize) -> Self {
        Self { left: bytes, waiting: texts }
    }

    /// The next text, cut to its share. `None` once the room is spent.
    pub fn take(&mut self, text: impl FnOnce() -> String) -> Option<String> {
        let share = (self.left / self.waiting.max(1)).max(Self::LEAST);
        self.waiting = self.waiting.saturating_sub(1);
        let text = (share <= self.left).then(text)?;
        let limit = share.saturating_mul(text.len()) / weight(&text).max(1);
        let text = excerpt(&text, limit, "run this case alone to see them");
        self.left = self.left.saturating_sub(weight(&text));
        Some(text)
    }
}

/// At most how long `text` is once it is escaped for XML or for a script.
pub fn weight(text: &str) -> usize {
    text.bytes()
        .map(
            |byte| {
                if b"<>&\"'".contains(&byte) {
                    6
                } else {
                    1 + usize::from(b"\\\n\t".contains(&byte))
                }
            },
        )
        .sum()
}

/// The first `most` of `lines`, and then how many are left out and where they are.
pub fn first(lines: impl IntoIterator<Item = String>, most: usize, advice: &str) -> String {
    let mut lines = lines.into_iter();
    let text: String = lines.by_ref().take(most).collect();
    match lines.count() {
        0 => text,
        more => format!("{text}  … and {}; {advice}\n", count(more, "more line")),
    }
}
