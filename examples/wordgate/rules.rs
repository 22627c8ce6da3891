//! `wordgate rules`.

use serde_json::{Value, json};

use crate::project::Project;
use crate::store::{Store, WordRule, require_person};
use crate::{Answer, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Make this suggestion a rule
    #[arg(long, value_name = "ID")]
    keep: Option<String>,
    /// With this form as the one to write
    #[arg(long = "use", requires = "keep")]
    form: Option<String>,
    /// As a rule that reports and never fails
    #[arg(long, requires = "keep")]
    advisory: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List every rule, where `rules` alone lists the suggestions
    List,
    /// Make a rule hold in one collection or folder only
    Narrow {
        id: String,
        #[arg(long)]
        to: String,
    },
}

pub fn main(project: &Project, args: Args, as_json: bool) -> Result<Answer> {
    let mut store = Store::open(project)?;
    let records = |suggested: bool| -> Vec<Value> {
        let rules = store.words.iter().filter(|rule| rule.suggested == suggested);
        rules
            .map(|rule| json!({"id": rule.id, "sentence": rule.sentence(), "fails": rule.fails()}))
            .collect()
    };
    let listing = match (args.command, args.keep) {
        (Some(Command::Narrow { to, .. }), _) if !project.has_place(&to) => {
            return Err(format!("`{to}` is neither a collection nor a folder").into());
        }
        (Some(Command::Narrow { id, to }), _) => {
            return change(project, &mut store, &id, |rule| rule.place = Some(to));
        }
        (None, Some(id)) => {
            return change(project, &mut store, &id, |rule| keep(rule, args.form, args.advisory));
        }
        (list, _) if !as_json => {
            let rules = store.words.iter().filter(|rule| list.is_some() || rule.suggested);
            return Ok(rules
                .map(|rule| {
                    format!("{:<4}{}\n", rule.id.as_deref().unwrap_or("-"), rule.sentence())
                })
                .collect::<String>()
                .into());
        }
        (Some(Command::List), _) => {
            json!({"project": project.name, "groups": [{"group": "words", "rules": records(false)}, {"group": "suggested", "rules": records(true)}]})
        }
        (None, None) => json!({"project": project.name, "decisions": records(true)}),
    };
    Ok(crate::json(&listing)?.into())
}

fn keep(rule: &mut WordRule, form: Option<String>, advisory: bool) {
    if let Some(form) = form {
        rule.avoid.extend(rule.say.replace(form.clone()));
        rule.avoid.retain(|avoided| *avoided != form);
    }
    (rule.suggested, rule.advisory) = (false, advisory);
}

fn change(
    project: &Project,
    store: &mut Store,
    id: &str,
    edit: impl FnOnce(&mut WordRule),
) -> Result<Answer> {
    require_person()?;
    let rule = store
        .words
        .iter_mut()
        .find(|rule| rule.id.as_deref() == Some(id))
        .ok_or_else(|| format!("no rule has the id `{id}`"))?;
    edit(rule);
    let told = rule.sentence() + "\n";
    store.save(project)?;
    Ok(told.into())
}
