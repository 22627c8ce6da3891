//! Finds the findings that meet each of many entries, without comparing every pair.

use std::collections::HashMap;

use aho_corasick::AhoCorasick;

use crate::gate::{Field, FieldValue, Finding};

type ByValues<'a> = HashMap<Vec<Option<&'a FieldValue>>, Vec<usize>>;

pub struct FindingIndex<'a> {
    findings: &'a [Finding],
    /// For each set of fields that an entry gives, other than `message` and `suggestions`.
    by_fields: HashMap<Vec<Field>, ByValues<'a>>,
    /// The findings whose message holds the text.
    by_message: HashMap<&'a str, Vec<usize>>,
}

impl<'a> FindingIndex<'a> {
    pub fn new(findings: &'a [Finding], entries: impl Iterator<Item = &'a Finding>) -> Self {
        let mut parts: Vec<_> = entries.filter_map(|entry| entry.text(Field::Message)).collect();
        parts.sort_unstable();
        parts.dedup();
        let mut by_message = HashMap::new();
        // For a few, it is quicker to look at each finding than to build a searcher.
        if let Some(searcher) = (parts.len() > 16).then(|| AhoCorasick::new(&parts).ok()).flatten()
        {
            let mut holders = vec![Vec::new(); parts.len()];
            for (at, finding) in findings.iter().enumerate() {
                for found in
                    searcher.find_overlapping_iter(finding.text(Field::Message).unwrap_or_default())
                {
                    let own = &mut holders[found.pattern().as_usize()];
                    own.extend((own.last() != Some(&at)).then_some(at));
                }
            }
            by_message.extend(parts.into_iter().zip(holders));
        }
        Self { findings, by_fields: HashMap::new(), by_message }
    }

    /// The positions of the findings that meet `wanted`, in order.
    pub fn meeting(&mut self, wanted: &'a Finding) -> Vec<usize> {
        let is_exact = |field: &Field| ![Field::Message, Field::SUGGESTIONS].contains(field);
        let fields: Vec<Field> = wanted.0.keys().copied().filter(is_exact).collect();
        let key = |finding: &'a Finding| {
            fields.iter().map(|field| finding.0.get(field)).collect::<Vec<_>>()
        };
        let table = self.by_fields.entry(fields.clone()).or_insert_with(|| {
            let mut table = ByValues::new();
            for (at, finding) in self.findings.iter().enumerate() {
                table.entry(key(finding)).or_default().push(at);
            }
            table
        });
        let Some(by_fields) = table.get(&key(wanted)) else { return Vec::new() };
        let by_message = wanted.text(Field::Message).and_then(|part| self.by_message.get(part));
        let fewest = by_message.filter(|list| list.len() < by_fields.len()).unwrap_or(by_fields);
        fewest.iter().copied().filter(|&at| self.findings[at].meets(wanted)).collect()
    }
}
