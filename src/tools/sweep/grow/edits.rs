//! The small edits that make variants of a seed.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use crate::gate::language::{Language, Token, TokenKind};

/// A seed with no more tokens than this is edited throughout, since a fix may reach far from its finding.
const FEW_TOKENS: usize = 32;
/// So many tokens beside a finding are edited.
const MARGIN: usize = 3;
/// Of a long finding, so many tokens at each end are.
const ENDS: usize = 16;
const NOTE: &str = "why";
/// The edit after which no fix may leave an empty file.
pub const STATEMENT_ABOVE: &str = "statement-above";

/// A part of the seed that is edited, and the rule that reports it.
#[derive(Clone)]
pub struct Aim {
    pub bytes: Range<usize>,
    pub rule: Option<String>,
}

pub struct Edit {
    pub name: String,
    pub rule: Option<String>,
    /// In order, and apart.
    changes: Vec<(Range<usize>, String)>,
}

impl Edit {
    pub fn applied_to(&self, seed: &str) -> String {
        let (mut text, mut done) = (String::new(), 0);
        for (range, new) in &self.changes {
            text += &seed[done..range.start];
            text += new;
            done = range.end;
        }
        text + &seed[done..]
    }
}

struct Editor<'a> {
    language: &'a Language,
    text: &'a str,
    tokens: Vec<Token<'a>>,
    /// The seed's own, so that no edit mixes line endings.
    newline: &'static str,
    rule: Option<String>,
    edits: Vec<Edit>,
}

/// Each gives another text. With no `aims`, the whole seed is edited.
pub fn edits(language: &Language, text: &str, aims: &[Aim]) -> Vec<Edit> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut editor = Editor {
        language,
        text,
        tokens: language.tokens(text),
        newline,
        rule: None,
        edits: Vec::new(),
    };
    let all = 0..editor.tokens.len();
    for aim in aims {
        editor.rule.clone_from(&aim.rule);
        let first = editor.tokens.partition_point(|token| token.range.end <= aim.bytes.start);
        let end =
            editor.tokens.partition_point(|token| token.range.start < aim.bytes.end).max(first + 1);
        editor.edit_tokens(
            first.saturating_sub(MARGIN)..(first + ENDS).min(end + MARGIN).min(all.end),
        );
        editor.edit_tokens(end.saturating_sub(ENDS).max(first)..(end + MARGIN).min(all.end));
        editor.edit_file();
    }
    if aims.is_empty() || all.end <= FEW_TOKENS {
        editor.edit_tokens(all);
        editor.edit_file();
    }
    let hasher = RandomState::new();
    let mut seen = HashSet::from([hasher.hash_one(text)]);
    editor.edits.retain(|edit| seen.insert(hasher.hash_one(edit.applied_to(text))));
    editor.edits
}

impl Editor<'_> {
    fn add(&mut self, name: &str, changes: impl IntoIterator<Item = (Range<usize>, String)>) {
        let changes = changes
            .into_iter()
            .map(|(range, new)| (range, new.replace('\n', self.newline)))
            .collect();
        self.edits.push(Edit { name: name.to_owned(), rule: self.rule.clone(), changes });
    }

    fn insert(&mut self, name: &str, at: usize, new: impl Into<String>) {
        self.add(name, [(at..at, new.into())]);
    }

    fn edit_tokens(&mut self, near: Range<usize>) {
        for at in near.clone() {
            if at == near.start || self.tokens[at].starts_line {
                self.edit_line(self.tokens[at].range.start);
            }
            if !self.language.is_prose() || at == near.start + MARGIN {
                self.edit_gap(at);
            }
            if self.language.written.parentheses == Some(true) {
                for end in self.operands_from(at) {
                    self.parenthesise(at..end);
                }
            }
        }
    }

    /// Between the token `at` and the next.
    fn edit_gap(&mut self, at: usize) {
        let [Some(left), Some(right)] = [at, at + 1].map(|at| self.tokens.get(at).cloned()) else {
            return;
        };
        if right.starts_line || left.kind == TokenKind::Comment {
            return;
        }
        let (gap, written) = (left.range.end..right.range.start, &self.language.written);
        if !self.language.line_ends_statement() || left.depth > 0 || left.opens() {
            self.insert("line-break", gap.start, "\n");
            if let Some(sign) = &written.line_comment {
                self.insert("comment-line", gap.start, format!(" {} {NOTE}\n", sign.value));
            }
        }
        if let Some(sign) = written.continuation.as_ref().filter(|_| left.depth == 0) {
            self.insert("backslash", gap.start, format!(" {}\n", sign.value));
        }
        if let [start, end] = &written.block_comment[..] {
            self.add(
                "comment-block",
                [(gap.clone(), format!("{} {NOTE} {}", start.value, end.value))],
            );
        }
        if gap.is_empty() {
            self.insert("space", gap.start, " ");
        } else if left.kind != right.kind || left.text == ")" || right.text == "(" || right.opens()
        {
            self.add("no-space", [(gap, String::new())]);
        }
    }

    /// Where each expression ends that seems to start at the token `at`: the links of its chain, and its whole item.
    fn operands_from(&self, at: usize) -> Vec<usize> {
        let tokens = &self.tokens;
        let is_operand = |token: &Token<'_>| {
            matches!(token.kind, TokenKind::Word | TokenKind::String)
                && !self.language.is_keyword(token)
        };
        let before =
            at.checked_sub(1).map(|before| &tokens[before]).filter(|_| !tokens[at].starts_line);
        if before.is_some_and(|before| {
            matches!(before.text, "." | "?.") || is_operand(before) || before.closes()
        }) {
            return Vec::new();
        }
        let depth = tokens[at].depth;
        let after_group = |open: usize| {
            (open + 1..tokens.len())
                .find(|close| tokens[*close].depth <= depth)
                .map(|close| close + 1)
        };
        let mut ends = Vec::new();
        let mut end = if tokens[at].opens() {
            after_group(at)
        } else {
            is_operand(&tokens[at]).then_some(at + 1)
        };
        while let Some(next) = end {
            ends.push(next);
            end = tokens.get(next).filter(|link| !link.starts_line).and_then(|link| {
                match link.text {
                    "(" | "[" => after_group(next),
                    "." | "?." => tokens
                        .get(next + 1)
                        .filter(|name| name.kind == TokenKind::Word)
                        .map(|_| next + 2),
                    _ => None,
                }
            });
        }
        let separates =
            |token: &Token<'_>| matches!(token.text, "," | ";" | ":" | "=" | "=>" | "?");
        if before.is_none_or(|before| {
            before.opens() || separates(before) || self.language.is_keyword(before)
        }) && !tokens[at].closes()
            && !separates(&tokens[at])
        {
            let is_over = |token: &Token<'_>| {
                token.depth < depth
                    || (token.depth == depth
                        && (separates(token)
                            || token.kind == TokenKind::Comment
                            || (token.starts_line && !token.closes())))
            };
            ends.push(
                (at + 1..tokens.len()).find(|end| is_over(&tokens[*end])).unwrap_or(tokens.len()),
            );
        }
        ends
    }

    fn parenthesise(&mut self, operand: Range<usize>) {
        let (first, last) =
            (self.tokens[operand.start].range.clone(), self.tokens[operand.end - 1].range.clone());
        let (open, close) = (first.start..first.start, last.end..last.end);
        let around = |left: &str, right: &str| {
            [(open.clone(), left.to_owned()), (close.clone(), right.to_owned())]
        };
        self.add("parens", around("(", ")"));
        self.add("parens+lines", around("(\n", "\n)"));
        if let Some(sign) = self
            .language
            .written
            .line_comment
            .as_ref()
            .filter(|_| self.language.line_ends_statement())
        {
            self.add("parens+comment", around("(", &format!("  {} {NOTE}\n)", sign.value)));
        }
        if operand.len() > 1 {
            let [left, right] = around("(", ")");
            self.add("parens+break", [left, (first.end..first.end, "\n".to_owned()), right]);
        }
        let is_word = |token: &&Token<'_>| token.kind == TokenKind::Word;
        let before = operand
            .start
            .checked_sub(1)
            .map(|at| &self.tokens[at])
            .filter(is_word)
            .filter(|_| !self.tokens[operand.start].starts_line);
        let after = self.tokens.get(operand.end).filter(is_word).filter(|word| !word.starts_line);
        let tight = [
            before.map_or(open.start, |word| word.range.end)..open.end,
            close.start..after.map_or(close.end, |word| word.range.start),
        ];
        self.add("parens-tight", tight.into_iter().zip(["(", ")"].map(str::to_owned)));
        for (name, edit) in self.language.written.expression_edits.iter() {
            let [left, right] =
                [&edit.before, &edit.after].map(|text| text.as_deref().map_or("", String::as_str));
            self.add(name, around(left, right));
        }
    }

    /// The line that has the byte `at`.
    fn edit_line(&mut self, at: usize) {
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let indent = &line[..line.len() - line.trim_start().len()];
        let (code, end) = (start + indent.len(), start + line.trim_end().len().max(indent.len()));
        // A string that goes over several lines has no line of its own.
        if self.tokens.iter().any(|token| {
            [start, end].iter().any(|edge| token.range.start < *edge && *edge < token.range.end)
        }) {
            return;
        }
        let written = &self.language.written;
        let ends_in_comment = self.tokens.iter().any(|token| {
            token.kind == TokenKind::Comment && token.range.start < end && token.range.end >= end
        });
        self.insert("blank-line", start, "\n");
        let comment = match (&written.line_comment, &written.block_comment[..]) {
            (Some(sign), _) => Some(format!("{} {NOTE}", sign.value)),
            (None, [start, end]) => Some(format!("{} {NOTE} {}", start.value, end.value)),
            _ => None,
        };
        if let Some(comment) = comment {
            self.insert("comment-above", start, format!("{indent}{comment}\n"));
            if !ends_in_comment {
                self.insert("comment-end", end, format!("  {comment}"));
            }
        }
        for (name, edit) in
            written.line_edits.iter().filter(|(_, edit)| edit.after.is_none() || !ends_in_comment)
        {
            let above =
                edit.above.iter().map(|line| (start..start, format!("{indent}{}\n", line.value)));
            let before = edit.before.iter().map(|text| (code..code, text.value.clone()));
            let after = edit.after.iter().map(|text| (end..end, text.value.clone()));
            self.add(name, above.chain(before).chain(after));
        }
    }

    fn edit_file(&mut self) {
        let (text, end) = (self.text, self.text.len());
        if text.starts_with('\u{feff}') || text.starts_with("#!") {
            return;
        }
        if let Some(statement) = &self.language.written.statement {
            self.insert(STATEMENT_ABOVE, 0, format!("{}\n", statement.value));
        }
        self.insert("bom", 0, "\u{feff}");
        let ends = || text.match_indices('\n').map(|(at, _)| at);
        if self.newline == "\n" {
            self.add("crlf", ends().map(|at| (at..at, "\r".to_owned())));
        }
        self.add(
            "no-final-newline",
            [(text.trim_end_matches(['\r', '\n']).len()..end, String::new())],
        );
        let starts = [0].into_iter().chain(ends().map(|at| at + 1)).filter(|start| *start < end);
        for (name, nesting) in self.language.written.nestings.iter() {
            let prefix = |start: usize| {
                let own = nesting.first.as_ref().filter(|_| start == 0).unwrap_or(&nesting.indent);
                if text[start..].starts_with(['\r', '\n']) { own.trim_end() } else { own }
                    .to_owned()
            };
            let head = nesting.head.iter().map(|head| (0..0, head.value.clone()));
            let line_end = if text.ends_with('\n') { "" } else { "\n" };
            let tail =
                nesting.tail.iter().map(|tail| (end..end, format!("{line_end}{}", tail.value)));
            self.add(
                name,
                head.chain(starts.clone().map(|start| (start..start, prefix(start)))).chain(tail),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::gate::language::tests::language;
    use crate::testing::seeded;

    fn variants(file: &str, seed: &str, aims: &[Aim]) -> Vec<String> {
        edits(&language(file), seed, aims).iter().map(|edit| edit.applied_to(seed)).collect()
    }

    #[test]
    fn the_edits_that_pay_are_made() {
        for (file, seed, variant) in [
            ("a.py", "if f(v).a:\n    pass\n", "if(f)(v).a:\n    pass\n"),
            ("a.py", "yield 80\n", "(yield 80)\n"),
            ("a.py", "if not a.b in c: d\n", "if not (a\n.b in c): d\n"),
            ("a.py", "f(a, b)\r\n", "f(a # why\r\n, b)\r\n"),
            ("a.js", "if (a) {} else { b }", "if (a) {} else{ b }"),
            ("a.js", "var n = 1;\n", "if (ok) var n = 1;\n"),
            ("a.md", "> a\n\n> b\n", "- > a\n\n  > b\n"),
        ] {
            assert!(variants(file, seed, &[]).iter().any(|own| own == variant), "{variant:?}");
        }
    }

    #[test]
    fn a_long_seed_is_edited_only_near_its_finding() {
        let seed = format!("{}g(x)\n", "f(a)\n".repeat(20));
        let near = variants("a.py", &seed, &[Aim { bytes: 100..101, rule: None }]);
        assert!(near.iter().any(|variant| variant.ends_with("g((x))\n")));
        assert!(near.iter().all(|variant| !variant.starts_with("f((a))")));
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn every_edit_applies_and_gives_another_text(seed in "[ aé.,;({\\[\\]})#'\"/*\\\\\\r\\n\u{feff}]{0,30}", start in 0..40_usize) {
            for file in ["a.py", "a.js", "a.md", "a.sh", "a.sql", "a.css", "a.txt"] {
                let all = variants(file, &seed, &[Aim { bytes: start..start + 1, rule: None }]);
                prop_assert_eq!(HashSet::<_>::from_iter(all.iter().chain([&seed])).len(), all.len() + 1);
            }
        }
    }
}
