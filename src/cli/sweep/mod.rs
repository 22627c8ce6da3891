//! `gateproof sweep`.

mod calls;

use std::fmt::Display;
use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::authoring::schema_line;
use super::progress::Progress;
use super::running::Jobs;
use super::selection::Target;
use super::shrink::Budget;
use super::{Exit, Failure, authoring, console, overwrite};
use crate::base::diagnostic::{Diagnostic, count, tidy};
use crate::base::yaml::Draft;
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::case::{Overrides, Suite, source};
use crate::engine::Engine;
use crate::report;
use crate::report::data::Shard;
use crate::report::sweep::Document;
use crate::tools::sweep;
use crate::tools::sweep::grow::Grow;
use crate::tools::sweep::{Corpus, File, Plan, Remark, Seed, Step, Summary, Sweep, grow};
use crate::workspace::{Fixture, Host, RelPath};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders. They are only read
    #[arg(value_name = "PATH", required_unless_present = "grow")]
    paths: Vec<PathBuf>,
    /// Test small edits of the files. Without a PATH, the suite's own cases are edited
    #[arg(long, conflicts_with_all = ["vary", "against"])]
    grow: bool,
    /// Fire the hooks on past tool calls: each PATH holds Claude Code's transcripts, or is a file of commands
    #[arg(long, conflicts_with_all = ["grow", "vary", "glob", "shard"])]
    calls: bool,
    /// Try at most so many variants, spread over all the seeds
    #[arg(long, value_name = "N", requires = "grow")]
    max_variants: Option<NonZeroUsize>,
    /// Take the files that match [default: those of the kind of the profile's sample]
    #[arg(long)]
    glob: Vec<String>,
    /// Copy this file, such as a config, to the root of each file's project
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Take only the Kth of N parts of the files
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Also try each file with CRLF, a BOM and the other variations
    #[arg(long)]
    vary: bool,
    /// Also list what changed since this older build, or with --calls since this older plugin
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// The folder of the gateproof.yaml to use [default: the nearest one, or ./cases]
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
    /// Write each fault as a case in this folder; with --calls, write the examples as a guard's table there
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    save: Option<PathBuf>,
    /// Write the report as JSON
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    json: Option<PathBuf>,
    /// Write the report as Markdown
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    markdown: Option<PathBuf>,
    /// Write the report as one HTML page
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    budget: Budget,
    #[command(flatten)]
    target: Target,
}

impl Args {
    fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.json.iter().chain(&self.markdown).chain(&self.html)
    }

    fn emit(&self, summary: &(impl Document + Serialize)) -> Result<(), Failure> {
        console::out(&report::sweep::terminal(summary))?;
        self.json.iter().try_for_each(|file| console::write_file(file, &report::json(summary)))?;
        self.markdown
            .iter()
            .try_for_each(|file| console::write_file(file, &report::sweep::markdown(summary)))?;
        self.html
            .iter()
            .try_for_each(|file| console::write_file(file, &report::sweep::html(summary)))
    }

    fn is_in_shard(&self, name: &str) -> bool {
        self.shard.as_ref().is_none_or(|shard| shard.has(name))
    }
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    overwrite::forget_earlier(args.outputs(), &[args.paths.as_slice(), &args.with].concat())?;
    let root = args.suite.clone().unwrap_or_else(|| authoring::suite_folder(Path::new(""), host));
    if args.calls {
        return calls::main(args, &root, host);
    }
    let plan = Plan::new(
        authoring::load_suite(&root, &args.target.overrides(), host)?,
        shared_files(&args.with)?,
    )?;
    let older = |program: &PathBuf| {
        authoring::load_suite(
            &root,
            &Overrides { bin: Some(program.clone()), ..args.target.overrides() },
            host,
        )
    };
    let against = args.against.as_ref().map(older).transpose()?;
    let globs = if args.glob.is_empty() { plan.default_globs() } else { args.glob.clone() };
    let mut files = if args.paths.is_empty() {
        Vec::new()
    } else {
        Corpus { roots: &args.paths, globs: &globs }.files()?
    };
    let suites = [&plan.suite].into_iter().chain(&against).flat_map(|suite| suite.inputs());
    let inputs =
        args.with.iter().chain(files.iter().map(|file| &file.place)).cloned().chain(suites);
    overwrite::refuse(args.outputs(), &Vec::from_iter(inputs))?;
    files.retain(|file| !plan.is_taken(file) && args.is_in_shard(&file.name));

    let engine = Engine::start(args.jobs.options(), host)?;
    let due = files.iter().filter(|file| file.size > 0).count() * (1 + against.iter().len());
    let progress = Progress::new(due);
    let tell = |step: Step<'_>| match step {
        Step::Swept(name) => progress.advance(1, name),
        Step::Shrinking(name) => progress.advance(0, &format!("shrinking {name}")),
        Step::Planned(total) => progress.expect(total),
        Step::Working(what) => progress.advance(0, what),
    };
    let limits = args.budget.limits();
    let summary = if args.grow {
        let (seeds, summary) = seeds(args, &plan, &files, host)?;
        Grow { engine: &engine, most_variants: args.max_variants.map(NonZeroUsize::get), limits }
            .run(seeds, summary, &tell)
    } else {
        Sweep { engine: &engine, plan: &plan, vary: args.vary, against: against.as_ref(), limits }
            .run(&files, &tell)
    };
    drop(progress);
    let mut summary = summary.inspect_err(|_| drop(engine.clear_up()))?;
    if args.grow {
        // Without a suite, the working directory may be anything.
        let own = Some(root.as_path()).filter(|root| root.join(SUITE_FILE).is_file());
        sweep::mark_known(
            &mut summary.faults,
            &Vec::from_iter(own.into_iter().chain(args.save.as_deref())),
        );
    }
    let saved = args.save.as_ref().filter(|_| summary.is_red() && summary.interrupted.is_none());
    let saved = saved.map(|folder| save(&mut summary, folder, (&engine, &plan), args, host));
    engine.clear_up();
    conclude(args, &summary, saved)
}

/// The files of the corpus, or else the suite's own cases. The summary has those that cannot be seeds.
fn seeds(
    args: &Args,
    plan: &Plan,
    files: &[File],
    host: &Host,
) -> Result<(Vec<Seed>, Summary), Failure> {
    let (mut seeds, mut summary) = (Vec::new(), Summary::new(plan));
    for file in files {
        match Seed::of_file(file, plan) {
            Ok(seed) => seeds.push(seed),
            Err(why) => summary.unchecked.push(Remark { subject: file.name.clone(), why }),
        }
    }
    if !args.paths.is_empty() {
        return Ok((seeds, summary));
    }
    let (entries, _) =
        source::find(std::slice::from_ref(&plan.suite.folder), &args.target.overrides(), host)?;
    let own = plan.suite.folder.canonicalize().ok();
    for entry in entries.iter().filter(|entry| {
        args.is_in_shard(&entry.name) && entry.suite_root.canonicalize().ok() == own
    }) {
        match Seed::all_of(entry, plan) {
            Ok(own) => seeds.extend(own),
            Err(problems) => summary.unchecked.extend(
                problems
                    .into_iter()
                    .take(1)
                    .map(|problem| Remark { subject: entry.name.clone(), why: problem.message }),
            ),
        }
    }
    summary.has_invalid_cases = !summary.unchecked.is_empty();
    if seeds.is_empty() && args.shard.is_none() && !summary.has_invalid_cases {
        let problem =
            Diagnostic::new(format!("no case in {} can be a seed", plan.suite.folder.display()));
        return Err(problem.help("a seed is a text file that a case checks or fixes before any step; or name a corpus").into());
    }
    Ok((seeds, summary))
}

fn conclude(
    args: &Args,
    summary: &Summary,
    saved: Option<Result<usize, Failure>>,
) -> Result<Exit, Failure> {
    args.emit(summary)?;
    if let Some(new) = saved.transpose()? {
        console::out(&format!("Saved {}.\n", count(new, "new case")))?;
    }
    if let Some(why) = summary.shortfall() {
        return Err(why.into());
    }
    Ok(summary.interrupted.map_or_else(|| Exit::red_if(summary.is_red()), Exit::Interrupted))
}

fn shared_files(places: &[PathBuf]) -> Result<Fixture, Failure> {
    let mut fixture = Fixture::default();
    for place in places {
        let failed = |why: &dyn Display| Failure::cannot("copy", place, why);
        let name = place.file_name().and_then(|name| RelPath::parse(name.to_str()?).ok());
        let name = name
            .filter(|name| !fixture.has(name))
            .ok_or_else(|| failed(&"it needs a name of its own"))?;
        fixture.add(&name, place).map_err(|error| failed(&error))?;
    }
    Ok(fixture)
}

/// Returns how many cases are new.
fn save(
    summary: &mut Summary,
    folder: &Path,
    (engine, plan): (&Engine, &Plan),
    args: &Args,
    host: &Host,
) -> Result<usize, Failure> {
    fs::create_dir_all(folder).map_err(|error| Failure::cannot("create", folder, error))?;
    let real = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let depth = real.ancestors().position(|above| above.join(SUITE_FILE).is_file());
    if depth.is_none() {
        authoring::create(&folder.join(SUITE_FILE), &suite_text(&plan.suite, &args.target)?)?;
    }
    let suite_folder = real.ancestors().nth(depth.unwrap_or(0)).unwrap_or(&real);
    let suite = match Suite::load(&tidy(suite_folder), &args.target.overrides(), host) {
        Ok(suite) => {
            authoring::write_missing_schemas(&suite)?;
            Arc::new(suite)
        }
        Err(problems) => {
            console::err(&report::warnings(&problems));
            Arc::clone(&plan.suite)
        }
    };
    let heading = schema_line(CASE_FILE, depth.unwrap_or(0) + 1);
    if args.grow {
        let (new, remarks) = grow::save(engine, &mut summary.faults, (folder, &suite), &heading)?;
        console::err(&report::warnings(&remarks));
        return Ok(new);
    }
    let mut new = 0;
    for fault in &mut summary.faults {
        match sweep::save(engine, plan, fault, (folder, &suite), &heading) {
            Ok(is_new) => new += usize::from(is_new),
            Err(problem) => console::err(&report::warnings([&problem])),
        }
    }
    Ok(new)
}

/// For a folder that belongs to no suite: the file that the sweep used, or else one that names its target.
fn suite_text(suite: &Suite, target: &Target) -> Result<String, Diagnostic> {
    let Some(name) = &target.target else {
        return Ok(crate::base::yaml::read_source(&suite.folder.join(SUITE_FILE))?
            .text()
            .to_owned());
    };
    let file = Path::new(name).canonicalize().ok().filter(|file| file.is_file());
    let name = file.map_or_else(|| name.clone(), |file| file.display().to_string());
    Ok(Draft::map([("version", Draft::Number(1)), ("target", Draft::Text(name))]).to_yaml())
}
