//! The arguments that say where a report goes, and the sending of it there.

use std::fs;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Failure, console, overwrite};
use crate::base::diagnostic::{Diagnostic, tidy};
use crate::base::yaml::decode_lossy;
use crate::report;
use crate::report::Length;
use crate::report::data::{Comparison, Report};
use crate::workspace::Host;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// The failures, and then the matrix
    #[default]
    Table,
    /// One line for each cell of the matrix
    Lines,
    /// The whole report
    Json,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// What goes to stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Show every row of the matrix, the whole output behind each failure, and in a run each command with its time
    #[arg(short, long)]
    pub verbose: bool,
    /// Also write the JSON report to this file
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Also write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Also write Markdown, for a job summary or a comment, to this file
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Also write a self-contained page to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// List the cells and the cases that differ from this JSON report
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

type Render<'a> = &'a dyn Fn(&Report) -> String;

impl Output {
    /// Read before a run, so that a mistake in it costs no time and the run may overwrite it.
    pub fn baseline(&self) -> Result<Option<Report>, Failure> {
        self.baseline.as_deref().map(read_report).transpose()
    }

    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.json, &self.junit, &self.markdown, &self.html].into_iter().flatten()
    }

    /// Compares the report with the baseline, and sends it everywhere. One destination that fails
    /// does not keep it from the others.
    pub fn emit(
        &self,
        report: &mut Report,
        baseline: Option<&Report>,
        is_whole: bool,
        host: &Host,
    ) -> Result<(), Failure> {
        report.since_baseline = baseline.map(|baseline| Comparison::of(report, baseline, is_whole));
        let files: [(_, Render<'_>); 4] = [
            (&self.json, &report::json),
            (&self.junit, &report::junit),
            (&self.markdown, &|report| report::markdown(report, self.verbose)),
            (&self.html, &report::html),
        ];
        let mut results: Vec<_> = files
            .into_iter()
            .filter_map(|(path, render)| Some(console::write_file(path.as_ref()?, &render(report))))
            .collect();
        results.extend([self.print(report), self.tell_github(report, host)]);
        let problems: Vec<_> =
            results.into_iter().filter_map(Result::err).flat_map(|failure| failure.0).collect();
        if problems.is_empty() { Ok(()) } else { Err(Failure(problems)) }
    }

    pub fn aside(&self, text: &str) -> Result<(), Failure> {
        console::aside(text, self.format != Format::Table)
    }

    /// Refuses to write over one of `inputs`. Only the JSON report may take its baseline's place.
    pub fn protect(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        let others = [&self.junit, &self.markdown, &self.html].into_iter().flatten();
        overwrite::refuse(others, self.baseline.as_slice())?;
        overwrite::refuse(self.files(), inputs)
    }

    /// Empties the reports of an earlier run, lest they be taken for this run's if it ends early.
    pub fn forget_earlier(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        overwrite::forget_earlier(self.files(), &[self.baseline.as_slice(), inputs].concat())?;
        self.protect(inputs)
    }

    /// The same, but a JSON report stays until the new one is whole.
    pub fn forget_renderings(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        Self { json: None, ..self.clone() }.forget_earlier(inputs)?;
        self.protect(inputs)
    }

    fn print(&self, report: &Report) -> Result<(), Failure> {
        console::err(&(report::invalid_cases(report) + &report::notices(report)));
        self.aside(&report::failures_at(
            report,
            if self.verbose { Length::Whole } else { Length::Excerpt },
        ))?;
        match self.format {
            Format::Table => console::out(&(report::table(report, self.verbose) + "\n")),
            Format::Lines => console::data(&report::lines(report)),
            Format::Json => console::data(&report::json(report)),
        }?;
        self.aside(
            &(report::hook_times(report) + &report::comparison(report) + &report::summary(report)),
        )
    }

    fn tell_github(&self, report: &Report, host: &Host) -> Result<(), Failure> {
        if !is_on_github(host) {
            return Ok(());
        }
        self.aside(&report::annotations(report, &|file| from_repository(file, host)))?;
        let Some(path) = host.var("GITHUB_STEP_SUMMARY") else { return Ok(()) };
        // Other commands of the same step write there too.
        let appended =
            OpenOptions::new().create(true).append(true).open(path).and_then(|mut file| {
                file.write_all((report::markdown(report, self.verbose) + "\n").as_bytes())
            });
        appended.map_err(|error| Failure::cannot("write the job summary", path.as_ref(), error))
    }
}

pub fn is_on_github(host: &Host) -> bool {
    host.var("GITHUB_ACTIONS").is_some_and(|value| value == "true")
}

/// A job may check its repository out into any folder of its workspace. A submodule's files count
/// as the outer repository's.
pub fn from_repository(file: &Path, host: &Host) -> PathBuf {
    let (path, workspace) =
        (tidy(&host.cwd.join(file)), host.var("GITHUB_WORKSPACE").map(Path::new));
    let Some(workspace) = workspace.filter(|folder| path.starts_with(folder)) else {
        return tidy(file);
    };
    let inside = path.ancestors().take_while(|folder| folder.starts_with(workspace));
    let root = inside.filter(|folder| folder.join(".git").exists()).last().unwrap_or(workspace);
    path.strip_prefix(root).unwrap_or(file).to_owned()
}

pub fn read_report(path: &Path) -> Result<Report, Failure> {
    let name = path.display();
    let bytes =
        fs::read(path).map_err(|error| Failure::new(format!("cannot read {name}: {error}")))?;

    if bytes.is_empty() {
        let empty = Diagnostic::new(format!("{name} is empty"));
        return Err(empty.help("the run that was to write it ended without a report").into());
    }
    let help = "name a file that `gateproof run --json` wrote; one from a newer format needs a newer gateproof";
    let parsed = serde_json::from_str(&decode_lossy(&bytes));
    Ok(parsed.map_err(|error| {
        Diagnostic::new(format!("{name} is not a report that can be read: {error}")).help(help)
    })?)
}
