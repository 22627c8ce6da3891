//! A demand on a finding's message, other than that it holds a text.

use std::hash::{Hash, Hasher};

use derive_more::Display;
use regex::Regex;

use crate::base::yaml::flow_scalar;

/// It is shown as it would be written in a case.
#[derive(Clone, Debug, Display)]
pub enum MessageTest {
    #[display("{{equals: {}}}", flow_scalar(_0))]
    Equals(String),
    #[display("{{matches: {}}}", flow_scalar(_0.as_str()))]
    Matches(Regex),
}

impl MessageTest {
    pub fn holds(&self, message: &str) -> bool {
        match self {
            Self::Equals(whole) => message == whole,
            Self::Matches(regex) => regex.is_match(message),
        }
    }

    fn identity(&self) -> (bool, &str) {
        match self {
            Self::Equals(whole) => (false, whole),
            Self::Matches(regex) => (true, regex.as_str()),
        }
    }
}

impl PartialEq for MessageTest {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for MessageTest {}

impl Hash for MessageTest {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
