//! A plugin's lint findings in each format.

use std::collections::HashMap;

use annotate_snippets::Level;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{github, snippet};
use crate::base::diagnostic::{Excerpt, Label, count};
use crate::tools::lint::{Finding, Rule, Severity};

const SARIF_SCHEMA: &str = "https://json.schemastore.org/sarif-2.1.0.json";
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
        let mut one = json!({
            "rule": finding.rule.id(), "severity": finding.severity,
            "file": file, "line": line, "column": column,
            "message": finding.diagnostic.message, "help": help(finding),
            "fixable": finding.repair.is_some(),
        });
        if !finding.also.is_empty() {
            let place =
                |at: &Excerpt| json!({"file": at.file, "line": at.line, "column": at.column});
            one["also"] = finding.also.iter().map(place).collect();
        }
        one
    };
    let findings: Value = findings.iter().map(one).collect();
    super::json(&json!({"schema": "gateproof.lint/v1", "findings": findings}))
}

/// With all that GitHub's code scanning requires of an upload.
pub fn sarif(findings: &[Finding]) -> String {
    let mut seen = HashMap::<String, usize>::new();
    let result = |finding: &Finding| {
        let at = finding.diagnostic.at.as_deref();
        // It must outlast a move of the line, and tell equal lines apart.
        let identity = format!("{}\n{}", finding.rule.id(), at.map_or("", |at| at.text.trim()));
        let hash: String =
            Sha256::digest(identity)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let nth = seen
            .entry(format!("{}{hash}", finding.place().0))
            .and_modify(|nth| *nth += 1)
            .or_insert(1);
        json!({
            "ruleId": finding.rule.id(),
            "level": finding.severity,
            "message": {"text": format!("{}; {}", finding.diagnostic.message, help(finding))},
            "locations": at.into_iter().map(location).collect::<Value>(),
            "relatedLocations": finding.also.iter().map(location).collect::<Value>(),
            "partialFingerprints": {"primaryLocationLineHash": format!("{hash}:{nth}")},
        })
    };
    let rule = |rule: &Rule| {
        let asks = json!({"text": format!("Checks that {}.", rule.summary())});
        json!({
            "id": rule.id(), "shortDescription": {"text": rule.summary()}, "fullDescription": asks, "help": asks,
            "defaultConfiguration": {"level": rule.default_severity()},
        })
    };
    let rules: Value = Rule::ALL.iter().map(rule).collect();
    let driver = json!({"name": "gateproof", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let results: Value = findings.iter().map(result).collect();
    let run =
        json!({"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results});
    super::json(&json!({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}))
}

fn location(at: &Excerpt) -> Value {
    let scheme = if at.file.starts_with('/') { "file://" } else { "" };
    json!({"physicalLocation": {
        "artifactLocation": {"uri": format!("{scheme}{}", utf8_percent_encode(&at.file, IN_URI))},
        "region": {"startLine": at.line, "startColumn": at.column, "endLine": at.line, "endColumn": at.column + at.width},
    }})
}

pub fn annotations(findings: &[Finding], base: github::FromRoot<'_>) -> String {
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
