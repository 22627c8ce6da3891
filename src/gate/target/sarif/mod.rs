//! Spells out what a SARIF 2.1.0 log says by reference or by default, so that a profile's
//! mappings can read each result alone. Section numbers are those of the OASIS standard.

mod place;
mod rules;

use place::Places;
pub use place::ReadFile;
use rules::Rules;
use serde_json::{Value, json};

use crate::base::diagnostic::quoted;
use crate::gate::{Fault, Oddity};

/// The log with each result complete, and without the results that are no findings.
pub fn resolve(
    log: &Value,
    read: ReadFile<'_>,
    oddities: &mut Vec<Oddity>,
) -> Result<Value, Fault> {
    let mut resolved = log.clone();
    for (index, run) in items(&log["runs"]).iter().enumerate() {
        let rules = Rules::of(run);
        heed_notifications(run, &rules, oddities)?;
        let results = match run.get("results") {
            Some(Value::Array(results)) => results,
            Some(_) => return Err(Fault::DidNotRun("a run's `results` is no list".to_owned())),
            None => continue,
        };
        let mut places = Places::new(run, read);
        let findings = results.iter().filter(|result| is_finding(result));
        resolved["runs"][index]["results"] =
            findings.map(|result| complete(result, &rules, &mut places)).collect();
    }
    Ok(resolved)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The item of `list` at `index`. SARIF writes -1 for none.
fn at<'a>(list: &'a Value, index: &Value) -> Option<&'a Value> {
    list.get(usize::try_from(index.as_u64()?).ok()?)
}

/// A tool can succeed, and still say that it left a part of its work undone (3.20.21).
fn heed_notifications(
    run: &Value,
    rules: &Rules<'_>,
    oddities: &mut Vec<Oddity>,
) -> Result<(), Fault> {
    let mut warning = None;
    for invocation in items(&run["invocations"]) {
        let lists = ["toolExecutionNotifications", "toolConfigurationNotifications"];
        for notification in lists.iter().flat_map(|list| items(&invocation[list])) {
            let descriptor = rules.of_notification(&notification["descriptor"]);
            let overrides = &invocation["notificationConfigurationOverrides"];
            let text = descriptor
                .text(&notification["message"])
                .unwrap_or_else(|| notification.to_string());
            match notification["level"].as_str().or_else(|| descriptor.level(overrides)) {
                Some("error") => return Err(Fault::DidNotRun(quoted(&text))),
                Some("warning") | None => warning = warning.or(Some(text)),
                Some(_) => {}
            }
        }
    }
    oddities.extend(warning.map(|text| Oddity::OwnWarning(quoted(&text))));
    Ok(())
}

/// See `kind` (3.27.9), `suppressions` (3.27.23) and `baselineState` (3.27.24).
fn is_finding(result: &Value) -> bool {
    let suppressions = items(&result["suppressions"]);
    let is_open = |one: &Value| matches!(one["status"].as_str(), Some("underReview" | "rejected"));
    let is_suppressed = !suppressions.is_empty() && !suppressions.iter().any(is_open);
    let has_passed = matches!(result["kind"].as_str(), Some("pass" | "notApplicable"));
    !is_suppressed && !has_passed && result["baselineState"] != "absent"
}

fn complete(written: &Value, rules: &Rules<'_>, places: &mut Places<'_>) -> Value {
    let Value::Object(fields) = written else { return written.clone() };
    let mut result = fields.clone();
    let rule = rules.of_result(written);
    if let Some(id) = rule.id().filter(|_| written["ruleId"].is_null()) {
        result.insert("ruleId".to_owned(), id.into());
    }
    if written["level"].is_null() {
        // Only a failure has a level of its rule's (3.27.10).
        let is_failure = written["kind"].is_null() || written["kind"] == "fail";
        let level =
            if is_failure { rule.level(rules.overrides_for(written)) } else { Some("none") };
        result.extend(level.map(|level| ("level".to_owned(), json!(level))));
    }
    if let Some((text, Value::Object(message))) =
        rule.text(&written["message"]).zip(result.get_mut("message"))
    {
        message.insert("text".to_owned(), text.into());
    }
    let locations = result.get_mut("locations").and_then(Value::as_array_mut).into_iter().flatten();
    for location in
        locations.filter_map(|location| location.get_mut("physicalLocation")?.as_object_mut())
    {
        places.complete(location);
    }
    result.into()
}
