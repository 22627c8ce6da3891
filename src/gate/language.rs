//! A language, as far as strings, comments and brackets go. That is enough to cut a file into tokens.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::pattern;
use super::spec::language as spec;
use crate::base::builtin::Builtin;
use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{self, Decode, Node, Text};
use crate::workspace::RelPath;

#[derive(Debug)]
pub struct Language {
    pub written: spec::Language,
    /// It has a group for each kind of token but signs.
    token: Regex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Comment,
    String,
    Word,
    Sign,
}

#[derive(Clone, Debug)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    pub range: Range<usize>,
    /// How many brackets are around it. A bracket is outside itself.
    pub depth: usize,
    /// Whether a line break comes between it and the token before.
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn opens(&self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(&self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

impl Language {
    /// The first of `own` and of the built-in languages that has the ending of `path`, or else plain text.
    pub fn of(path: &RelPath, own: &[Arc<Self>]) -> Option<Arc<Self>> {
        static BUILT_IN: LazyLock<Vec<Arc<Language>>> = LazyLock::new(|| {
            let sources = Builtin::Language
                .names()
                .into_iter()
                .filter_map(|name| Builtin::Language.source(name));
            let ignored = &mut Diagnostics::default();
            sources
                .filter_map(|source| Language::compile(&yaml::parse(&source, ignored)?, ignored))
                .collect()
        });
        let ending = path.as_path().extension().unwrap_or_default();
        let all = || own.iter().chain(&*BUILT_IN);
        let has_ending = |language: &&Arc<Self>| {
            language.written.endings.iter().any(|own| ending.eq_ignore_ascii_case(&own.value))
        };
        all()
            .find(has_ending)
            .or_else(|| all().find(|language| language.written.endings.is_empty()))
            .cloned()
    }

    /// One of a profile's own.
    pub fn of_profile(node: &Node, problems: &mut Diagnostics) -> Option<Arc<Self>> {
        let language = Self::compile(node, problems)?;
        if language.written.endings.is_empty() {
            problems.error(
                &node.span,
                "a language needs `endings`",
                "list those of its files, such as [lua]",
            );
        }
        Some(language)
    }

    fn compile(node: &Node, problems: &mut Diagnostics) -> Option<Arc<Self>> {
        let written = spec::Language::decode(node, problems)?;
        for ending in written.endings.iter().filter(|ending| ending.contains('.')) {
            problems.error(ending, "an ending has no dot", "write only what follows the last one");
        }
        let signs = [
            &written.line_comment,
            &written.strings,
            &written.word,
            &written.continuation,
            &written.statement,
        ];
        for empty in
            signs.into_iter().flatten().chain(&written.block_comment).filter(|text| text.is_empty())
        {
            problems.error(empty, "this is empty", "write a text, or leave the key out");
        }
        let line =
            written.line_comment.iter().map(|start| format!("{}[^\r\n]*", regex::escape(start)));
        let mut comments = Vec::from_iter(line);
        match &written.block_comment[..] {
            [] => {}
            [start, end] => {
                comments.push(format!("{}(?s:.*?){}", regex::escape(start), regex::escape(end)))
            }
            [first, ..] => {
                problems.error(first, "a block comment has a start and an end", "write the two")
            }
        }
        let comments = Some(comments.join("|")).filter(|all| !all.is_empty());
        let never = r"[^\s\S]";
        let [strings, word] =
            [&written.strings, &written.word].map(|text| text.as_deref().map(String::as_str));
        let token = format!(
            r"(?<string>(?:{}))|(?<comment>{})|(?<word>{})|[=!<>]=+|=>|->|&&|\|\||\*\*|\.\.\.|\?\?|\?\.|\+\+|::|[-+*/%&|^:]=|<>|[^\s\x{{feff}}]",
            strings.unwrap_or(never),
            comments.as_deref().unwrap_or(never),
            word.unwrap_or(r"\w+"),
        );
        let token = pattern(&Text { value: token, span: node.span.clone() }, problems)?;
        Some(Arc::new(Self { written, token }))
    }

    pub fn is_keyword(&self, token: &Token<'_>) -> bool {
        self.written.keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(token.text))
    }

    pub fn is_prose(&self) -> bool {
        self.written.is_prose == Some(true)
    }

    pub fn line_ends_statement(&self) -> bool {
        self.written.line_ends_statement == Some(true)
    }

    pub fn tokens<'t>(&self, text: &'t str) -> Vec<Token<'t>> {
        let kinds = [
            ("string", TokenKind::String),
            ("comment", TokenKind::Comment),
            ("word", TokenKind::Word),
        ];
        let (mut tokens, mut depth, mut end) = (Vec::new(), 0_usize, 0);
        for found in self.token.captures_iter(text) {
            let whole = found.get_match();
            let kind = kinds.iter().find(|(name, _)| found.name(name).is_some());
            let mut token = Token {
                kind: kind.map_or(TokenKind::Sign, |(_, kind)| *kind),
                text: whole.as_str(),
                range: whole.range(),
                depth,
                starts_line: text[end..whole.start()].contains('\n'),
            };
            token.depth = depth.saturating_sub(usize::from(token.closes()));
            (depth, end) = (token.depth + usize::from(token.opens()), whole.end());
            tokens.push(token);
        }
        tokens
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn language(file: &str) -> Arc<Language> {
        Language::of(&RelPath::parse(file).unwrap(), &[]).unwrap()
    }

    #[test]
    fn every_built_in_language_compiles() {
        for name in Builtin::Language.names() {
            let mut problems = Diagnostics::default();
            let node = yaml::parse(&Builtin::Language.source(name).unwrap(), &mut problems);
            let language = Language::compile(&node.unwrap(), &mut problems);
            problems.finish(language).unwrap();
        }
    }

    #[test]
    fn a_comment_sign_in_a_string_starts_no_comment() {
        let tokens = language("a.PY").tokens("f('#', [a]) # b\n");
        let seen =
            Vec::from_iter(tokens.iter().map(|token| format!("{}{}", token.depth, token.text)));
        assert_eq!(seen.join(" "), "0f 0( 1'#' 1, 1[ 2a 1] 0) 0# b");
        assert_eq!(tokens[8].kind, TokenKind::Comment);
    }
}
