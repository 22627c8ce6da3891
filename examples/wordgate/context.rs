//! `wordgate context`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use crate::project::Project;
use crate::store::{Store, WordRule};
use crate::{Answer, Result, log};

#[derive(clap::Args)]
pub struct Args {
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Suggest a word rule. It only reports until a person keeps it
    Note {
        #[arg(long)]
        term: String,
        #[arg(long, required = true)]
        instead_of: Vec<String>,
        /// A file that shows the need for it
        #[arg(long)]
        seen_in: Option<PathBuf>,
    },
    /// Print the hook runs of a session as JSON, newest first
    Log {
        #[arg(long)]
        session: String,
    },
}

pub fn main(project: &Project, args: Args) -> Result<Answer> {
    let mut store = Store::open(project)?;
    match (args.command, args.file) {
        (Some(Command::Log { session }), _) => {
            Ok(crate::json(&log::operations(project, &store, &session))?.into())
        }
        (Some(Command::Note { term, instead_of, seen_in }), _) => {
            seen_in.map(|file| project.require(&file)).transpose()?;
            let id =
                format!("w{}", store.words.iter().filter(|rule| rule.id.is_some()).count() + 1);
            let rule = WordRule {
                id: Some(id),
                avoid: with_misspellings(&term, instead_of),
                say: Some(term),
                suggested: true,
                ..WordRule::default()
            };
            let told = format!("Suggested: {}\n", rule.sentence());
            store.words.push(rule);
            store.save(project)?;
            Ok(told.into())
        }
        (None, file) => describe(project, &store, &file.ok_or("name a file")?),
    }
}

/// A name of several words is also miswritten hyphenated, closed and in CamelCase.
fn with_misspellings(term: &str, mut forms: Vec<String>) -> Vec<String> {
    if term.starts_with(char::is_uppercase) && term.contains(' ') {
        let capitalise = |word: &str| {
            word.chars()
                .take(1)
                .flat_map(char::to_uppercase)
                .chain(word.chars().skip(1))
                .collect::<String>()
        };
        let closed = term
            .chars()
            .take(1)
            .chain(term.to_lowercase().chars().skip(1))
            .filter(|c| *c != ' ')
            .collect();
        for form in [term.replace(' ', "-"), closed, term.split(' ').map(capitalise).collect()] {
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
    }
    forms
}

fn describe(project: &Project, store: &Store, file: &Path) -> Result<Answer> {
    let path = project.require(file)?;
    let mut text =
        format!("Writing {path}\nVoice: {}.\n", store.voice.as_deref().unwrap_or("none"));
    for (heading, suggested) in [("Words", false), ("Suggested", true)] {
        let rules: Vec<_> =
            store.words_for(project, &path).filter(|rule| rule.suggested == suggested).collect();
        if !rules.is_empty() {
            writeln!(text, "\n{heading}:")?;
        }
        for rule in rules {
            let forms: Vec<_> = rule.avoid.iter().map(|form| format!("\"{form}\"")).collect();
            writeln!(
                text,
                "- {}, not {}",
                rule.say.as_deref().unwrap_or("something else"),
                forms.join(", ")
            )?;
        }
    }
    if !store.patterns.is_empty() {
        text += "\nTone:\n";
    }
    text.extend(store.patterns.iter().map(|pattern| format!("- {}\n", pattern.description)));
    Ok(text.into())
}
