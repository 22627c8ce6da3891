//! `wordgate check`.

use std::ops::Range;
use std::path::PathBuf;

use regex::{Regex, RegexBuilder};
use serde_json::json;

use crate::formats::passages;
use crate::project::Project;
use crate::store::Store;
use crate::{Answer, Result, voice};

#[derive(clap::Args)]
pub struct Args {
    /// With none, all of the project's content
    pub files: Vec<PathBuf>,
    /// Use this voice file without importing it
    #[arg(long)]
    pub profile_file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    Word,
    Pattern,
}

impl Rule {
    pub fn id(self) -> &'static str {
        if self == Self::Word { "terms.vocabulary" } else { "voice.style" }
    }

    pub fn gate(self) -> &'static str {
        if self == Self::Word { "terminology" } else { "voice" }
    }
}

pub struct Finding {
    pub rule: Rule,
    pub fails: bool,
    pub suggested: bool,
    pub message: String,
    pub file: String,
    pub block: String,
    pub line: usize,
    pub quote: String,
    pub range: Range<usize>,
    /// What a fix writes in its place. Code is left for a person.
    pub replacement: Option<String>,
}

/// The findings of one file, or `None` if it has no text to check.
pub fn findings(project: &Project, store: &Store, path: &str) -> Result<Option<Vec<Finding>>> {
    let text = std::fs::read_to_string(project.root.join(path))?;
    let passages = passages(path, &text)?;
    let mut findings = Vec::new();
    for passage in passages.iter().filter(|_| !project.is_translation(path)) {
        let matches = |regex: Regex| -> Vec<Finding> {
            let finding = |found: regex::Match<'_>| {
                let start = passage.range.start + found.start();
                Finding {
                    rule: Rule::Word,
                    fails: true,
                    suggested: false,
                    message: format!("Forbidden term \"{}\" found", found.as_str()),
                    file: path.to_owned(),
                    block: passage.block.clone(),
                    line: text[..start].matches('\n').count() + 1,
                    quote: found.as_str().to_owned(),
                    range: start..start + found.len(),
                    replacement: None,
                }
            };
            regex.find_iter(&text[passage.range.clone()]).map(finding).collect()
        };
        for rule in
            store.words_for(project, path).filter(|rule| !(rule.prose_only && passage.is_code))
        {
            let forms: Vec<_> = rule.avoid.iter().map(|form| regex::escape(form)).collect();
            // A name is spelt one way; an ordinary word may also start a sentence.
            let is_name =
                rule.say.iter().chain(&rule.avoid).any(|form| form.contains(char::is_uppercase));
            let regex = RegexBuilder::new(&format!(r"\b(?:{})\b", forms.join("|")))
                .case_insensitive(!is_name)
                .build()?;
            let replacement = rule.say.clone().filter(|_| !passage.is_code);
            findings.extend(matches(regex).into_iter().map(|found| Finding {
                fails: rule.fails(),
                suggested: rule.suggested,
                replacement: replacement.clone(),
                ..found
            }));
        }
        for pattern in store.patterns.iter().filter(|_| !passage.is_code) {
            let message = format!("Prohibited pattern: {}", pattern.description);
            let found = matches(Regex::new(&pattern.regex)?).into_iter();
            findings.extend(found.map(|found| Finding {
                rule: Rule::Pattern,
                fails: !pattern.advisory,
                message: message.clone(),
                ..found
            }));
        }
    }
    findings.sort_by_key(|finding| (!finding.fails, finding.rule.id(), finding.range.start));
    Ok((!passages.is_empty()).then_some(findings))
}

pub fn main(project: &Project, args: &Args, as_json: bool) -> Result<Answer> {
    let store = voice::open_with(project, args.profile_file.as_deref())?;
    let by_file: Vec<_> = project
        .files(&args.files)?
        .iter()
        .map(|path| findings(project, &store, path))
        .collect::<Result<_>>()?;
    let did_run = by_file.iter().any(Option::is_some);
    let all: Vec<Finding> = by_file.into_iter().flatten().flatten().collect();
    let failing = all.iter().filter(|finding| finding.fails).count();
    let (verdict, code) = match failing {
        _ if !did_run => ("did_not_run", 4),
        0 => ("passed", 0),
        _ => ("failed", 3),
    };
    if !as_json {
        let lines = all
            .iter()
            .map(|finding| format!("{}:{}: {}\n", finding.file, finding.line, finding.message));
        return Ok(Answer(lines.collect::<String>() + verdict + "\n", code));
    }
    let report = json!({
        "schema": "kapi.check/v2",
        "pass": code == 0,
        "verdict": verdict,
        "summary": {"findings": all.len(), "failing": failing, "reporting": all.len() - failing, "score": 100_usize.saturating_sub(10 * failing)},
        "findings": all.iter().map(record).collect::<Vec<_>>(),
    });
    Ok(Answer(crate::json(&report)?, code))
}

fn record(finding: &Finding) -> serde_json::Value {
    let location = json!({"file": finding.file, "block": finding.block, "snippet": finding.quote});
    let mut record = json!({"rule": finding.rule.id(), "fails": finding.fails, "message": finding.message, "location": location});
    if finding.suggested {
        record["suggested"] = true.into();
    }
    record
}
