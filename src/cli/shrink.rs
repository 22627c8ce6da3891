//! `gateproof shrink`.

use std::path::PathBuf;
use std::time::Duration;

use super::running::Jobs;
use super::selection::{Target, parse_timeout};
use super::{Exit, Failure, console, running};
use crate::base::diagnostic::{Diagnostic, code_list, count};
use crate::case::source;
use crate::report;
use crate::tools::bless;
use crate::tools::sweep::{Limits, shrink_case};
use crate::workspace::Host;

#[derive(clap::Args)]
#[command(next_help_heading = "Shrinking")]
pub struct Budget {
    /// How many smaller files are tried for one fault
    #[arg(long, value_name = "N", default_value_t = 3000)]
    shrink_runs: usize,
    /// How long one fault is shrunk
    #[arg(long, value_name = "TIME", default_value = "5m", value_parser = parse_timeout)]
    shrink_time: Duration,
}

impl Budget {
    pub fn limits(&self) -> Limits {
        Limits { runs: self.shrink_runs, time: self.shrink_time }
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// A case's folder, or TABLE/ROW
    case: PathBuf,
    /// Put the small file in place of the case's own
    #[arg(long)]
    write: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    target: Target,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let (entries, _) =
        source::find(std::slice::from_ref(&args.case), &args.target.overrides(), host)?;
    let [entry] = &entries[..] else {
        let message = format!("{} holds {}", args.case.display(), count(entries.len(), "case"));
        return Err(Diagnostic::new(message)
            .help("name one; `gateproof list` prints their names")
            .into());
    };
    let case = entry.compile()?;
    case.suite.require_programs()?;
    let engine = running::engine(args.jobs.options(), host)?;
    let shrunk = shrink_case(&engine, &case, args.budget.limits());
    engine.clear_up();
    let exit = engine.interrupt().map_or(Exit::Success, Exit::Interrupted);
    let Some((path, shrunk)) = shrunk? else {
        return engine.interrupt().map(|_| exit).ok_or_else(|| {
            Failure::new(
                "the case breaks no law of a check or a fix, so there is nothing to shrink",
            )
        });
    };

    let rules = (!shrunk.rules.is_empty()).then(|| format!(" by {}", code_list(&shrunk.rules)));
    let how = if shrunk.is_finished { "shrunk" } else { "not fully shrunk" };
    let (law, message) = (shrunk.broken.breach.law, &shrunk.broken.message);
    console::err(&format!(
        "{}\n",
        report::line(&format!(
            "`{law}` is broken{}: {message}. `{path}`, {how}:",
            rules.unwrap_or_default()
        ))
    ));
    console::data(&String::from_utf8_lossy(&shrunk.text))?;
    if args.write && engine.interrupt().is_none() {
        bless::replace_fixture(entry, &path, shrunk.text)?;
        console::err("Written. `gateproof bless` brings the case's other assertions up to date.\n");
    }
    Ok(exit)
}
