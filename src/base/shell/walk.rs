//! Gathers the simple commands from a script's syntax tree.

use brush_parser::ast;
use brush_parser::ast::{CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::word::{WordPiece, WordPieceWithSource};
use regex::regex;

use super::{Command, Construct, Role, Script, ShellError, Variable, Word, options, parse};

pub fn gather(script: &str, program: &ast::Program, found: &mut Script) -> Walked {
    Walk { script, offset: Some(0), is_condition: false, found }.all(program)
}

/// A walk over one script, which may be a substitution inside another.
struct Walk<'a> {
    script: &'a str,
    /// Where it starts in the outermost script.
    offset: Option<usize>,
    is_condition: bool,
    found: &'a mut Script,
}

type Walked = Result<(), ShellError>;

impl Walk<'_> {
    fn all(mut self, program: &ast::Program) -> Walked {
        program.complete_commands.iter().try_for_each(|list| self.list(list))
    }

    fn list(&mut self, list: &ast::CompoundList) -> Walked {
        let pipelines = list.0.iter().flat_map(|item| item.0.iter());
        pipelines
            .flat_map(|(_, pipeline)| &pipeline.seq)
            .try_for_each(|command| self.command(command))
    }

    fn condition(&mut self, list: &ast::CompoundList) -> Walked {
        let outer = std::mem::replace(&mut self.is_condition, true);
        self.list(list)?;
        self.is_condition = outer;
        Ok(())
    }

    fn command(&mut self, command: &ast::Command) -> Walked {
        let words = match command {
            ast::Command::Simple(simple) => self.simple(simple)?,
            ast::Command::Compound(compound, _) => return self.compound(compound),
            ast::Command::Function(function) => {
                self.found.constructs.push(Construct::Function);
                return self.compound(&function.body.0);
            }
            ast::Command::ExtendedTest(..) => vec![Word::new(Role::Argument, "[[".to_owned())],
        };
        self.found.commands.push(Command { words, is_condition: self.is_condition });
        Ok(())
    }

    fn compound(&mut self, compound: &Compound) -> Walked {
        match compound {
            Compound::Arithmetic(_) => Ok(()),
            Compound::ArithmeticForClause(clause) => self.list(&clause.body.list),
            Compound::BraceGroup(group) => self.list(&group.list),
            Compound::Subshell(subshell) => self.list(&subshell.list),
            Compound::Coprocess(coprocess) => self.command(&coprocess.body),
            Compound::ForClause(clause) => {
                for value in clause.values.iter().flatten() {
                    self.word(value, Role::Argument)?;
                }
                self.list(&clause.body.list)
            }
            Compound::CaseClause(clause) => {
                self.found.constructs.push(Construct::Case);
                self.word(&clause.value, Role::Argument)?;
                clause.cases.iter().flat_map(|case| &case.cmd).try_for_each(|list| self.list(list))
            }
            Compound::WhileClause(clause) | Compound::UntilClause(clause) => {
                self.condition(&clause.0)?;
                self.list(&clause.1.list)
            }
            Compound::IfClause(clause) => {
                self.condition(&clause.condition)?;
                self.list(&clause.then)?;
                for branch in clause.elses.iter().flatten() {
                    branch.condition.iter().try_for_each(|list| self.condition(list))?;
                    self.list(&branch.body)?;
                }
                Ok(())
            }
        }
    }

    fn simple(&mut self, simple: &ast::SimpleCommand) -> Result<Vec<Word>, ShellError> {
        let mut words = Vec::new();
        for item in simple.prefix.iter().flat_map(|prefix| &prefix.0) {
            words.extend(self.item(item, Role::Assignment)?);
        }
        if let Some(program) = &simple.word_or_name {
            words.push(self.word(program, Role::Argument)?);
        }
        for item in simple.suffix.iter().flat_map(|suffix| &suffix.0) {
            words.extend(self.item(item, Role::Argument)?);
        }
        Ok(words)
    }

    fn item(&mut self, item: &Item, role: Role) -> Result<Option<Word>, ShellError> {
        use ast::{IoFileRedirectTarget as Target, IoRedirect as Redirect};
        match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => self.word(word, role).map(Some),
            Item::ProcessSubstitution(_, subshell)
            | Item::IoRedirect(Redirect::File(_, _, Target::ProcessSubstitution(_, subshell))) => {
                self.found.constructs.push(Construct::ProcessSubstitution);
                self.list(&subshell.list).map(|()| None)
            }
            Item::IoRedirect(
                redirect @ (Redirect::File(
                    _,
                    _,
                    Target::Filename(target) | Target::Duplicate(target),
                )
                | Redirect::HereString(_, target)
                | Redirect::OutputAndError(target, _)),
            ) => {
                let text = redirect.to_string().replacen("& ", "&", 1);
                Ok(Some(Word { text, ..self.word(target, Role::Redirection)? }))
            }
            // A here-document's lines are data, not words.
            Item::IoRedirect(Redirect::HereDocument(_, document)) => {
                if document.requires_expansion {
                    self.found.constructs.push(Construct::ExpandedHereDocument);
                }
                Ok(None)
            }
            Item::IoRedirect(Redirect::File(_, _, Target::Fd(_))) => Ok(None),
        }
    }

    fn word(&mut self, written: &ast::Word, role: Role) -> Result<Word, ShellError> {
        let pieces = brush_parser::word::parse(&written.value, &options())
            .map_err(|_| ShellError::Syntax)?;
        // The parser counts characters, and has taken line continuations out of the word.
        let start =
            written.loc.as_ref().and_then(|loc| self.script.char_indices().nth(loc.start.index));
        let start =
            start.map(|(at, _)| at).filter(|&at| self.script[at..].starts_with(&written.value));
        let offset = self.offset.zip(start).map(|(script, word)| script + word);
        let mut word = Word::new(role, String::new());
        self.pieces(&pieces, &written.value, offset, false, &mut word)?;
        Ok(word)
    }

    fn pieces(
        &mut self,
        pieces: &[WordPieceWithSource],
        source: &str,
        offset: Option<usize>,
        is_quoted: bool,
        word: &mut Word,
    ) -> Walked {
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let written = source.get(*start_index..*end_index).unwrap_or_default();
            let at = offset.map(|offset| offset + start_index);
            self.found.constructs.extend(construct(piece, written, is_quoted));
            let is_output = matches!(
                piece,
                WordPiece::CommandSubstitution(_) | WordPiece::BackquotedCommandSubstitution(_)
            );
            word.is_computed |= is_output && (!is_quoted || pieces.len() == 1);
            word.is_pattern |= !is_quoted
                && matches!(piece, WordPiece::Text(text) if regex!(r"[*?]|\[.+\]").is_match(text));
            let text = match piece {
                WordPiece::DoubleQuotedSequence(inner)
                | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    self.pieces(inner, source, offset, true, word)?;
                    ""
                }
                WordPiece::Text(text) | WordPiece::AnsiCQuotedText(text) => text,
                WordPiece::SingleQuotedText(text) => {
                    word.single_quoted += text;
                    text
                }
                WordPiece::EscapeSequence(text) => text.strip_prefix('\\').unwrap_or(text),
                WordPiece::ParameterExpansion(_) => {
                    let name = written.trim_start_matches(['$', '{']).chars();
                    let name = name.take_while(|c| c.is_alphanumeric() || *c == '_').collect();
                    word.variables.push(Variable { name, is_quoted, at });
                    written
                }
                WordPiece::CommandSubstitution(script) => {
                    self.substitution(script, at.map(|at| at + "$(".len()))?;
                    written
                }
                // Backticks change what quotes and backslashes mean, so no place in them is offered.
                WordPiece::BackquotedCommandSubstitution(script) => {
                    self.substitution(script, None)?;
                    written
                }
                WordPiece::TildeExpansion(_) | WordPiece::ArithmeticExpression(_) => written,
            };
            word.text += text;
        }
        Ok(())
    }

    fn substitution(&mut self, script: &str, offset: Option<usize>) -> Walked {
        Walk { script, offset, is_condition: self.is_condition, found: self.found }
            .all(&parse(script)?)
    }
}

fn construct(piece: &WordPiece, written: &str, is_quoted: bool) -> Option<Construct> {
    match piece {
        WordPiece::AnsiCQuotedText(_) => Some(Construct::EscapedText),
        WordPiece::ParameterExpansion(_) if written.starts_with("${") => {
            Some(Construct::BracedVariable)
        }
        WordPiece::Text(text) if !is_quoted => {
            let (inside, _) = text.split_once('{')?.1.rsplit_once('}')?;
            (inside.contains(',') || inside.contains("..")).then_some(Construct::BraceExpansion)
        }
        _ => None,
    }
}

impl Word {
    fn new(role: Role, text: String) -> Self {
        Self {
            role,
            text,
            variables: Vec::new(),
            single_quoted: String::new(),
            is_computed: false,
            is_pattern: false,
        }
    }
}
