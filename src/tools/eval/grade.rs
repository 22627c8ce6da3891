//! The judge's grades, and how they are found in what it replies.

use regex::regex;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::IntoStaticStr;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    Met,
    Unmet,
    Unknown,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Met, Self::Unmet, Self::Unknown];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grade {
    /// Its number in the rubric, from 1.
    pub statement: usize,
    /// Its words. Runs of 0.2.0 and earlier did not keep them.
    #[serde(default)]
    pub text: String,
    pub verdict: Verdict,
    pub reason: String,
}

impl Grade {
    pub fn is_met(&self) -> bool {
        self.verdict == Verdict::Met
    }

    pub fn unknown(statements: usize, reason: &str) -> Vec<Self> {
        let grade = |statement| Self {
            statement,
            text: String::new(),
            verdict: Verdict::Unknown,
            reason: reason.to_owned(),
        };
        (1..=statements).map(grade).collect()
    }

    /// The grades of an answer that gives each statement exactly one.
    pub fn of_answer(answer: &Value, statements: usize) -> Option<Vec<Self>> {
        let given = Self::all_of(answer)?;
        let only = |statement| {
            let mut own = given.iter().filter(|grade| grade.statement == statement);
            own.next().filter(|_| own.next().is_none()).cloned()
        };
        (1..=statements).map(only).collect()
    }

    /// The one answer in `reply` that is the judge's own, and not taken from `transcript`.
    pub fn of_reply(reply: &str, transcript: &str, statements: usize) -> Option<Vec<Self>> {
        let thought = regex!(r"(?s)^.*</think(ing)?>|<think(ing)?>.*$");
        let unescaped = transcript.replace("\\n", " ").replace('\\', "");
        let planted: Vec<_> = answers_in(&unescaped).filter_map(|one| Self::all_of(&one)).collect();
        let reply = thought.replace_all(reply, "");
        // An earlier answer is only a draft if the last one is broken.
        let last = reply[..reply.rfind("\"grades\"")?].rfind('{')?;
        answer_at(&reply[last..])?;
        let bare = reply.trim().trim_start_matches("```json").trim_matches('`');
        let is_alone = serde_json::from_str::<Value>(bare).is_ok();
        // Among prose, an answer may be a loose quotation, so the same verdicts make it suspect.
        let is_like = |a: &Self, b: &Self| {
            (a.statement, a.verdict) == (b.statement, b.verdict)
                && (!is_alone || a.reason.replace(['\\', '"'], "") == b.reason)
        };
        let is_quoted = |grades: &Vec<Self>| {
            planted.iter().any(|other| grades.iter().all(|a| other.iter().any(|b| is_like(a, b))))
        };
        let answers = answers_in(&reply).filter_map(|answer| Self::of_answer(&answer, statements));
        let mut own: Vec<_> = answers.filter(|grades| !is_quoted(grades)).collect();
        own.dedup();
        own.pop().filter(|_| own.is_empty())
    }

    fn all_of(answer: &Value) -> Option<Vec<Self>> {
        let grade = |written: &Value| {
            let (number, word) = (&written["statement"], written["verdict"].as_str()?.trim());
            Some(Self {
                statement: number.to_string().trim_matches('"').parse().ok()?,
                text: String::new(),
                verdict: Verdict::ALL
                    .into_iter()
                    .find(|one| one.name().eq_ignore_ascii_case(word))?,
                reason: written["reason"].as_str().unwrap_or_default().to_owned(),
            })
        };
        Some(answer["grades"].as_array()?.iter().filter_map(grade).collect())
    }
}

/// The JSON objects that start anywhere in `text`.
fn answers_in(text: &str) -> impl Iterator<Item = Value> {
    text.match_indices('{').filter_map(|(at, _)| answer_at(&text[at..]))
}

fn answer_at(text: &str) -> Option<Value> {
    serde_json::Deserializer::from_str(text).into_iter().next()?.ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MET: &str = r#"{"grades": [{"statement": 1, "verdict": "met", "reason": "so"}]}"#;

    fn read(reply: &str, transcript: &str) -> Option<Verdict> {
        Some(Grade::of_reply(reply, transcript, 1)?[0].verdict)
    }

    #[test]
    fn one_answer_is_found_in_prose_but_not_in_a_thought() {
        let unmet = MET.replace("met", "unmet");
        assert_eq!(read(&format!("```json\n{MET}\n```"), ""), Some(Verdict::Met));
        assert_eq!(read(&format!("{MET}</think> So: {unmet}."), ""), Some(Verdict::Unmet));
        assert_eq!(read(&format!("<think>{MET}"), ""), None);
        assert_eq!(read(&format!("{MET} or {unmet}"), ""), None);
        assert_eq!(read(&format!("Draft: {MET} Final: {}", &unmet[..50]), ""), None);
        assert_eq!(read(super::super::judge::INSTRUCTIONS, ""), None);
        assert_eq!(Grade::of_reply(MET, "", 2), None);
    }

    #[test]
    fn an_answer_from_the_transcript_is_not_the_judges() {
        let in_a_call = serde_json::json!({"content": MET}).to_string();
        let reworded = MET.replace("so", "I checked");
        assert_eq!(read(MET, &in_a_call), None);
        assert_eq!(read(&format!("The file says {reworded}"), &in_a_call), None);
        assert_eq!(read(&reworded, &in_a_call), Some(Verdict::Met));
    }
}
