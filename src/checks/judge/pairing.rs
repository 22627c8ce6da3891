//! Gives each entry a finding of its own, by maximum bipartite matching.
//!
//! Equal entries form one group, so that a thousand of them cost no more than their findings.

use std::collections::{HashMap, VecDeque};

pub struct Pairing<'a> {
    /// The findings that each group can use.
    candidates: &'a [Vec<usize>],
    is_excluded: Vec<bool>,
    owner: Vec<Option<usize>>,
    /// How many of each group's candidates are known to be taken. A finding is never given back.
    scanned: Vec<usize>,
    /// Groups from which no free finding can be reached, now or later.
    is_stuck: Vec<bool>,
}

impl<'a> Pairing<'a> {
    pub fn new(candidates: &'a [Vec<usize>], is_excluded: Vec<bool>) -> Self {
        let (groups, findings) = (candidates.len(), is_excluded.len());
        Self {
            candidates,
            is_excluded,
            owner: vec![None; findings],
            scanned: vec![0; groups],
            is_stuck: vec![false; groups],
        }
    }

    /// Finds one more finding for `group`, moving others to different findings if need be.
    /// No group that has been served loses by it.
    pub fn serve(&mut self, group: usize) -> bool {
        // For each group reached: the group that wants one of its findings, and that finding.
        let mut wanted_by: HashMap<usize, Option<(usize, usize)>> = HashMap::from([(group, None)]);
        let mut queue = VecDeque::from([group]);
        while let Some(current) = queue.pop_front() {
            if self.is_stuck[current] {
                continue;
            }
            if let Some(free) = self.next_free(current) {
                let mut handover = Some((current, free));
                while let Some((taker, finding)) = handover {
                    self.owner[finding] = Some(taker);
                    handover = wanted_by[&taker];
                }
                return true;
            }
            for &finding in &self.candidates[current] {
                if let Some(owner) =
                    self.owner[finding].filter(|owner| !wanted_by.contains_key(owner))
                {
                    wanted_by.insert(owner, Some((current, finding)));
                    queue.push_back(owner);
                }
            }
        }
        for &reached in wanted_by.keys() {
            self.is_stuck[reached] = true;
        }
        false
    }

    /// The findings that each group has.
    pub fn owned(&self) -> Vec<Vec<usize>> {
        let mut owned = vec![Vec::new(); self.candidates.len()];
        for (finding, owner) in self.owner.iter().enumerate() {
            if let Some(group) = *owner {
                owned[group].push(finding);
            }
        }
        owned
    }

    pub fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.owner.len()).filter(|&finding| self.is_free(finding))
    }

    fn is_free(&self, finding: usize) -> bool {
        self.owner[finding].is_none() && !self.is_excluded[finding]
    }

    fn next_free(&mut self, group: usize) -> Option<usize> {
        while let Some(&finding) = self.candidates[group].get(self.scanned[group]) {
            if self.is_free(finding) {
                return Some(finding);
            }
            self.scanned[group] += 1;
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn most_by_brute_force(entries: &[usize], candidates: &[Vec<usize>], taken: u32) -> usize {
        let Some((&group, rest)) = entries.split_first() else { return 0 };
        let free = candidates[group].iter().filter(|&&finding| taken & (1 << finding) == 0);
        let with =
            free.map(|finding| 1 + most_by_brute_force(rest, candidates, taken | (1 << finding)));
        with.chain([most_by_brute_force(rest, candidates, taken)]).max().unwrap()
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn serves_as_many_as_any_assignment_could(sets in vec(btree_set(0..6_usize, 0..4), 4), entries in vec(0..4_usize, 0..7)) {
            let candidates: Vec<Vec<usize>> = sets.into_iter().map(Vec::from_iter).collect();
            let mut pairing = Pairing::new(&candidates, vec![false; 6]);
            let served = entries.iter().filter(|&&group| pairing.serve(group)).count();
            prop_assert_eq!(served, most_by_brute_force(&entries, &candidates, 0));
            prop_assert_eq!(pairing.free().count(), 6 - served);
        }
    }
}
