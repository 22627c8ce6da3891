//! The simple commands of a shell script, from the one shell parser.

#[cfg(test)]
mod tests;
mod walk;

use brush_parser::{ParserOptions, Token, ast};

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
    /// It has `*`, `?` or `[...]` outside quotes.
    pub is_pattern: bool,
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
    walk::gather(script, &program, &mut found)?;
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
