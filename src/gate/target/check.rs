//! Runs a check and reads its findings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::finding::{FindingReader, project_path};
use super::scope::{Namesakes, Whereabouts};
use super::{Tolerance, accept, exited, record, refusal, report, sarif, scope};
use crate::gate::profile::{Check, ExitMeaning, GateCall, Report, Syntax};
use crate::gate::{Fault, Field, Finding, Findings, Oddity, Tally, Unreadable};
use crate::workspace::{Access, AccessWatch, Executor, Layout, Ran, RelPath};

#[derive(Clone)]
pub struct Checked {
    pub exit: u8,
    pub findings: Findings,
    /// Whether the gate read the path. A finding in it proves that.
    pub access: Access,
    /// The gate's own word that it ignores the file.
    pub ignored: Option<String>,
    /// The findings which say that a file does not parse, in whatever file.
    pub unparsed: Vec<Finding>,
    /// Findings in no file, and those in other files that the profile does not leave out.
    pub astray: Vec<(Finding, Whereabouts)>,
    /// The fields whose mapping selects nothing in any finding, which may be a mistake in the profile.
    pub unmapped: Vec<(Field, Unreadable)>,
    /// A finding whose place holds no text, so that its quote is unknown.
    pub misplaced: Option<Unreadable>,
    /// Whether a column depends on a unit that nothing names.
    pub has_unknown_unit: bool,
    pub oddities: Vec<Oddity>,
}

pub fn check(
    executor: &Executor<'_>,
    call: &GateCall<Check>,
    tolerance: Tolerance,
) -> Result<Checked, Fault> {
    let (Check { exits, report, whole_project, .. }, layout) = (&*call.of, executor.layout());
    report::remove_stale(executor, report)?;
    let watch = AccessWatch::start(&call.path.under(layout.project()), *whole_project);
    let namesakes = whole_project.then(|| Namesakes::watch(&call.path, layout));
    let (exit, ran) = exited(executor, &call.launch)?;
    if !tolerance.expects_diagnostics {
        accept(exit, exits, tolerance)?;
    }
    let mut checked = Checked::new(exit, watch.finish());
    let unread = namesakes.map(Namesakes::unread).unwrap_or_default();

    // A gate that did not run may print no report, so its word is looked for either way.
    let document = report::read(executor, &ran, report, &mut checked.oddities);
    if tolerance.expects_diagnostics {
        checked.findings.diagnostics =
            refusal::diagnostics(&report.errors, &ran, document.as_ref().ok(), &call.path);
    }
    if checked.findings.diagnostics.is_empty() {
        accept(exit, exits, tolerance)?;
        checked.ignored =
            refusal::heed(&report.errors, &ran, document.as_ref().ok(), &call.path, tolerance)?;
    }
    if checked.ignored.is_some() {
        checked.findings.document = document.unwrap_or_default();
        return Ok(checked);
    }
    checked.read_findings(executor, call, document?)?;
    if !tolerance.asserts_exit && checked.findings.diagnostics.is_empty() {
        agree_with_exit(exits.0.get(&exit), exit, &ran, report, &checked.findings)?;
    }
    checked.keep_to_scope(call, &unread, layout)?;
    checked.misplaced = misplaced(report, &checked.findings);
    Ok(checked)
}

impl Checked {
    fn new(exit: u8, access: Access) -> Self {
        Self {
            exit,
            findings: Findings::default(),
            access,
            ignored: None,
            unparsed: Vec::new(),
            astray: Vec::new(),
            unmapped: Vec::new(),
            misplaced: None,
            has_unknown_unit: false,
            oddities: Vec::new(),
        }
    }

    fn read_findings(
        &mut self,
        executor: &Executor<'_>,
        call: &GateCall<Check>,
        printed: Value,
    ) -> Result<(), Fault> {
        let (report, layout) = (&call.of.report, executor.layout());
        let read = |uri: &str| {
            let path = RelPath::parse(&project_path(uri, true, layout)).ok()?;
            executor.workspace().read(layout.project(), &path).ok()
        };
        let resolved = report
            .is_sarif
            .then(|| sarif::resolve(&printed, &read, &mut self.oddities))
            .transpose()?;
        let document = resolved.as_ref().unwrap_or(&printed);
        let records = record::records(&report.reader.records, document)?;
        let signs = report.unparsed.iter().flat_map(|query| query.select(document));
        let unparsed: HashSet<_> = signs.map(std::ptr::from_ref).collect();
        let mut reader = FindingReader::new(call, executor);
        for record in &records {
            let finding = reader.read(*record)?;
            if unparsed.contains(&std::ptr::from_ref(record.value)) {
                self.unparsed.push(finding.clone());
            }
            let aliases = report.aliases.as_ref().and_then(|names| record.text(names));
            if let Some((aliases, rule)) = aliases.zip(finding.text(Field::Rule)) {
                let named = aliases.split('/').map(|alias| (alias.to_owned(), rule.to_owned()));
                self.findings.aliases.extend(named);
            }
            self.findings.list.push(finding);
        }
        self.unmapped = records.first().map(|sample| reader.unmapped(*sample)).unwrap_or_default();
        self.oddities.extend(reader.oddities());
        self.has_unknown_unit = reader.has_unknown_unit;
        let lacking = record::lacks_inner_list(&report.reader.records, document);
        self.oddities.extend(lacking.map(Oddity::Unmapped));
        self.findings.document = printed;
        self.findings.stated = report::stated_counts(report, &self.findings)?;
        Ok(())
    }

    fn keep_to_scope(
        &mut self,
        call: &GateCall<Check>,
        unread: &[PathBuf],
        layout: &Layout,
    ) -> Result<(), Fault> {
        let is_filtered = call.of.whole_project && !call.path.is_root();
        let mut last: Option<(Option<String>, Whereabouts)> = None;
        for finding in std::mem::take(&mut self.findings.list) {
            let file = finding.text(Field::File);
            // Findings come file by file, and each new file costs a look at the disk.
            let is_new = last.as_ref().is_none_or(|(known, _)| known.as_deref() != file);
            let whereabouts = last.take_if(|_| !is_new).map_or_else(
                || scope::whereabouts(&finding, &call.path, layout),
                |(_, known)| known,
            );
            last = Some((file.map(str::to_owned), whereabouts));
            let is_kept = !is_filtered
                || whereabouts == Whereabouts::Within
                || file.is_some_and(|file| Path::new(file).starts_with(call.path.as_path()));
            if !is_kept
                && is_new
                && scope::is_mislaid(&finding, whereabouts, &call.path, unread, layout)
            {
                return Err(Fault::Mislaid { finding, subject: call.path.clone() });
            }
            match whereabouts {
                Whereabouts::Within => self.access = Access::Read,
                Whereabouts::Elsewhere if !is_kept => {}
                _ if is_new => self.astray.push((finding.clone(), whereabouts)),
                _ => {}
            }
            if is_kept {
                self.findings.list.push(finding);
            }
        }
        if is_filtered {
            self.findings.stated = None;
        }
        Ok(())
    }
}

fn agree_with_exit(
    meaning: Option<&ExitMeaning>,
    exit: u8,
    ran: &Ran,
    report: &Report,
    findings: &Findings,
) -> Result<(), Fault> {
    match meaning {
        Some(ExitMeaning::Clean) if findings.count(Tally::Failing) > 0 => {
            Err(Fault::Contradiction { exit, failing: true })
        }
        Some(ExitMeaning::Findings) if findings.list.is_empty() => {
            Err(Fault::Contradiction { exit, failing: false })
        }
        Some(ExitMeaning::Ok) if exit != 0 && only_complained(ran, report, findings) => {
            Err(Fault::NoReport(exit))
        }
        _ => Ok(()),
    }
}

/// How a crash looks to a reader of lines, for which no output is also a clean report.
fn only_complained(ran: &Ran, report: &Report, findings: &Findings) -> bool {
    let reads_lines = !matches!(report.reader.syntax.value, Syntax::Json);
    reads_lines
        && findings.document.as_array().is_some_and(Vec::is_empty)
        && !ran.output.stderr.trim_ascii().is_empty()
}

fn misplaced(report: &Report, findings: &Findings) -> Option<Unreadable> {
    let finding = findings.list.iter().find(|finding| {
        let place = |line, column| finding.number(line).zip(finding.number(column));
        let range = place(Field::Line, Field::Column).zip(place(Field::EndLine, Field::EndColumn));
        finding.text(Field::Quote).is_none() && range.is_some_and(|(start, end)| start < end)
    })?;
    let message = format!(
        "the file has no text at the place of {finding}, so its quote is unknown; check the profile's `positions`"
    );
    Some(Unreadable::new(&report.fields.get(&Field::Column)?.span, message))
}
