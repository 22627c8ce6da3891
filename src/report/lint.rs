//! A plugin's lint findings in each format.

use std::path::Path;

use annotate_snippets::Level;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{github, snippet};
use crate::diagnostic::{Label, count};
use crate::lint::{Finding, Rule, Severity};

const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn text(findings: &[Finding]) -> String {
    let one = |finding: &Finding| {
        let level = if finding.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let level = level.with_name(format!("{}[{}]", finding.severity.name(), finding.rule.id()));
        snippet::render(
            level,
            &finding.diagnostic.message,
            finding.diagnostic.at.as_deref(),
            None,
            &finding.diagnostic.notes,
        ) + "\n"
    };
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let repairable = findings.iter().filter(|finding| finding.repair.is_some()).count();
    let hint = if repairable > 0 { format!("; --fix repairs {repairable}") } else { String::new() };
    format!(
        "{}{}, {}{hint}\n",
        findings.iter().map(one).collect::<String>(),
        count(errors, "error"),
        count(findings.len() - errors, "warning")
    )
}

pub fn json(findings: &[Finding]) -> String {
    let one = |finding: &Finding| {
        let (file, line, column) = finding.place();
        json!({
            "rule": finding.rule.id(),
            "severity": finding.severity,
            "file": file,
            "line": line,
            "column": column,
            "message": finding.diagnostic.message,
            "help": help(finding),
            "fixable": finding.repair.is_some(),
        })
    };
    let findings: Value = findings.iter().map(one).collect();
    super::json(&json!({"schema": "gateproof.lint/v1", "findings": findings}))
}

pub fn sarif(findings: &[Finding]) -> String {
    let result = |finding: &Finding| {
        let (file, line, column) = finding.place();
        let uri = format!(
            "{}{}",
            if file.starts_with('/') { "file://" } else { "" },
            utf8_percent_encode(file, IN_URI)
        );
        json!({
            "ruleId": finding.rule.id(),
            "level": finding.severity,
            "message": {"text": format!("{}; {}", finding.diagnostic.message, help(finding))},
            "locations": [{"physicalLocation": {
                "artifactLocation": {"uri": uri},
                "region": {"startLine": line, "startColumn": column},
            }}],
        })
    };
    let rules: Value = Rule::ALL
        .iter()
        .map(|rule| json!({"id": rule.id(), "shortDescription": {"text": rule.summary()}}))
        .collect();
    let driver = json!({"name": "gateproof", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let results: Value = findings.iter().map(result).collect();
    let run =
        json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
    super::json(&json!({"version": "2.1.0", "runs": [run]}))
}

pub fn annotations(findings: &[Finding], base: &Path) -> String {
    findings
        .iter()
        .map(|finding| {
            github::annotation(
                finding.severity.name(),
                finding.rule.id(),
                &finding.diagnostic,
                "",
                base,
            )
        })
        .collect()
}

fn help(finding: &Finding) -> &str {
    let mut notes = finding.diagnostic.notes.iter();
    notes.find(|note| note.label == Some(Label::Help)).map_or("", |note| &note.text)
}
