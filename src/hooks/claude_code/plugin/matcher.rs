//! A hook group's `matcher`.

/// What a matcher's text means to Claude Code.
#[derive(Clone, Debug)]
pub enum Matcher {
    Everything,
    /// Exact, case-sensitive names.
    Names(Vec<String>),
    /// An unanchored JavaScript regular expression.
    Pattern(String, regress::Regex),
    /// Not a valid expression. It loads without a word and never fires.
    Invalid(String),
}

impl Matcher {
    pub fn parse(text: &str) -> Self {
        if matches!(text, "" | "*") {
            return Self::Everything;
        }
        if text.chars().all(|c| c.is_ascii_alphanumeric() || "_-,| ".contains(c)) {
            let names = text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
            return Self::Names(names.map(str::to_owned).collect());
        }
        regress::Regex::new(text).map_or_else(
            |_| Self::Invalid(text.to_owned()),
            |regex| Self::Pattern(text.to_owned(), regex),
        )
    }

    pub fn matches(&self, subject: &str) -> bool {
        // `Task` is the Agent tool's earlier name, and still matches it.
        let mut spellings = [subject].into_iter().chain((subject == "Agent").then_some("Task"));
        spellings.any(|subject| match self {
            Self::Everything => true,
            Self::Names(names) => names.iter().any(|name| name == subject),
            Self::Pattern(_, regex) => regex.find(subject).is_some(),
            Self::Invalid(_) => false,
        })
    }

    /// Says that, and if it can why, this does not match `subject`.
    pub fn explain_miss(&self, subject: &str) -> String {
        let (text, hint) = match self {
            Self::Everything => ("*".to_owned(), ""),
            Self::Names(names) if names.iter().any(|name| name.eq_ignore_ascii_case(subject)) => {
                (names.join("|"), ": matchers are case-sensitive")
            }
            Self::Names(names) => (names.join("|"), ""),
            Self::Pattern(text, _) | Self::Invalid(text) if self.is_permission_rule() => (
                text.clone(),
                ": a matcher sees only the tool's name, and a permission rule belongs in `if`",
            ),
            Self::Pattern(text, _) => (text.clone(), ""),
            Self::Invalid(text) => {
                (text.clone(), ": it is not a valid JavaScript regular expression")
            }
        };
        format!("matcher `{text}` never matches `{subject}`{hint}")
    }

    /// Whether it is spelt like `Bash(git *)`.
    pub fn is_permission_rule(&self) -> bool {
        let (Self::Pattern(text, _) | Self::Invalid(text)) = self else { return false };
        text.split_once('(').is_some_and(|(tool, _)| {
            tool.starts_with(|c: char| c.is_ascii_uppercase())
                && tool.chars().all(|c| c.is_ascii_alphabetic())
                && !self.matches(tool)
        })
    }
}
