//! The simple commands of a shell script, from the one shell parser.

use brush_parser::ast::{self, CommandPrefixOrSuffixItem as Item, CompoundCommand as Compound};
use brush_parser::word::{WordPiece, WordPieceWithSource};
use brush_parser::{ParserOptions, Token};

/// The parser recurses, and backtracks, at each level.
const MOST_NESTING: usize = 12;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ShellError {
    #[error("it is not valid shell")]
    Syntax,
    #[error("it nests more than {MOST_NESTING} levels deep")]
    TooDeep,
}

#[derive(Debug, Default)]
pub struct Script {
    /// Every simple command, each after those that it substitutes.
    pub commands: Vec<Command>,
    pub constructs: Vec<Construct>,
    /// It has a list, a pipe or a compound command outside its substitutions.
    pub is_compound: bool,
}

/// Syntax that a script's simple commands do not show.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Construct {
    Function,
    Case,
    ProcessSubstitution,
    /// One whose delimiter is not quoted.
    ExpandedHereDocument,
    /// `{a,b}` or `{1..3}`.
    BraceExpansion,
    /// `${NAME}`, with or without an operator.
    BracedVariable,
    /// `$'...'`.
    EscapedText,
}

#[derive(Debug)]
pub struct Command {
    pub words: Vec<Word>,
    /// It is what an `if` or a loop tests.
    pub is_condition: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Assignment,
    /// The program, or one of its arguments.
    Argument,
    Redirection,
}

#[derive(Debug)]
pub struct Word {
    pub role: Role,
    /// Without its quotes. Expansions stay as they are written.
    pub text: String,
    pub variables: Vec<Variable>,
    /// The parts of it that stand in single quotes.
    pub single_quoted: String,
    /// A command's output makes all of it, or stands in it outside quotes.
    pub is_computed: bool,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub is_quoted: bool,
    /// The offset of its `$` in the script, where the text around it stands there unchanged.
    pub at: Option<usize>,
}

impl Command {
    /// The program and its arguments.
    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        self.words.iter().filter(|word| word.role == Role::Argument).map(|word| word.text.as_str())
    }
}

pub fn read(script: &str) -> Result<Script, ShellError> {
    let mut found = Script::default();
    let program = parse(script)?;
    let items = program.complete_commands.iter().flat_map(|list| &list.0);
    let outermost: Vec<_> =
        items.flat_map(|item| item.0.iter()).flat_map(|(_, pipe)| &pipe.seq).collect();
    found.is_compound = !matches!(outermost[..], [] | [ast::Command::Simple(_)]);
    Walk { script, offset: Some(0), is_condition: false, found: &mut found }.all(&program)?;
    Ok(found)
}

pub fn commands(script: &str) -> Result<Vec<Command>, ShellError> {
    read(script).map(|script| script.commands)
}

fn limit_depth(steps: impl Iterator<Item = isize>) -> Result<(), ShellError> {
    let mut depth = 0_usize;
    for step in steps {
        depth = depth.saturating_add_signed(step);
        if depth > MOST_NESTING {
            return Err(ShellError::TooDeep);
        }
    }
    Ok(())
}

/// A tilde stays text: the parser panics on a long number after one.
fn options() -> ParserOptions {
    ParserOptions { tilde_expansion_at_word_start: false, ..ParserOptions::default() }
}

fn parse(script: &str) -> Result<ast::Program, ShellError> {
    let options = options();
    limit_depth(
        script.chars().map(|c| isize::from("({".contains(c)) - isize::from(")}".contains(c))),
    )?;
    // The tokenizer would never end if the input did inside a here-document with an empty delimiter.
    let script = format!("{script}\n\n# the end of the input");
    let tokens = brush_parser::uncached_tokenize_str(&script, &options.tokenizer_options())
        .map_err(|_| ShellError::Syntax)?;
    limit_depth(tokens.iter().map(|token: &Token| match token.to_str() {
        "if" | "do" | "case" | "coproc" => 1,
        "fi" | "done" | "esac" => -1,
        _ => 0,
    }))?;
    if tokens.array_windows().any(|[first, second]| is_impossible_descriptor(first, second)) {
        return Err(ShellError::Syntax);
    }
    brush_parser::parse_tokens(&tokens, &options).map_err(|_| ShellError::Syntax)
}

/// As in `9999999999>`, on which the parser would panic.
fn is_impossible_descriptor(first: &Token, second: &Token) -> bool {
    let is_number = first.to_str().bytes().all(|byte| byte.is_ascii_digit());
    let is_adjacent = first.location().end.index == second.location().start.index;
    is_number
        && is_adjacent
        && second.to_str().starts_with(['<', '>'])
        && first.to_str().parse::<i32>().is_err()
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
        Self { role, text, variables: Vec::new(), single_quoted: String::new(), is_computed: false }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn lines(script: &str) -> Vec<String> {
        commands(script)
            .unwrap()
            .iter()
            .map(|command| command.arguments().collect::<Vec<_>>().join(" "))
            .collect()
    }

    #[test]
    fn comments_and_here_documents_hold_no_commands() {
        assert_eq!(lines("a # don't; b\ncat <<EOF\nc; $D\nEOF\ne"), ["a", "cat", "e"]);
        assert_eq!(lines("a \"$(cat <<'EOF'\nb isn't (c)\nEOF\n)\" && d").len(), 3);
        assert_eq!(commands("<<$(''>a<<E${").unwrap_err(), ShellError::Syntax);
        assert_eq!(lines("case $x in y) a;; esac; f() { b 'c d'; }"), ["a", "b c d"]);
    }

    #[test]
    fn a_variable_knows_its_place_and_its_quoting() {
        let script = "é $A \"${B}/$(x $C)\" '$D' \\$E `y $F`";
        let variables = commands(script)
            .unwrap()
            .into_iter()
            .flat_map(|command| command.words)
            .flat_map(|word| word.variables);
        let seen: Vec<_> = variables
            .map(|one| (one.name, one.is_quoted, one.at.map(|at| &script[at..at + 2])))
            .collect();
        let expected = [
            ("C", false, Some("$C")),
            ("F", false, None),
            ("A", false, Some("$A")),
            ("B", true, Some("${")),
        ];
        assert_eq!(
            seen,
            expected.map(|(name, is_quoted, text)| (name.to_owned(), is_quoted, text))
        );
    }

    #[test]
    fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
        for (open, close) in [
            ("( ", " )"),
            ("(", ")"),
            ("x $(", ")"),
            ("x \"$(", ")\""),
            ("{ ", "; }"),
            ("if x; then ", "; fi"),
            ("x ${a:-", "}"),
        ] {
            let nested =
                |depth| commands(&format!("{}y{}", open.repeat(depth), close.repeat(depth)));
            assert!(nested(MOST_NESTING).is_ok(), "{open}");
            assert_eq!(nested(10_000).unwrap_err(), ShellError::TooDeep, "{open}");
            assert_eq!(
                commands(&open.repeat(MOST_NESTING)).unwrap_err(),
                ShellError::Syntax,
                "{open}"
            );
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_place_is_always_that_of_a_dollar(script in "(\\$A|<<E|<<|''|\\$\\(|\\$\\{|9{21}|~\\+|[-aE$'\"`\\\\(){};&|<>#=~ \\né]){0,16}") {
            let commands = commands(&script).unwrap_or_default();
            let words = commands.into_iter().flat_map(|command| command.words);
            for at in words.flat_map(|word| word.variables).filter_map(|variable| variable.at) {
                prop_assert!(script[at..].starts_with('$'));
            }
        }
    }
}
