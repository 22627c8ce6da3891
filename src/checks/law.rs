//! The laws: what a block asserts without being asked to.

use super::Key;

/// How a law's breach stands to the other failures of its block.
#[derive(PartialEq)]
enum Breach {
    /// It is why they fail, and is shown before them.
    Cause,
    Apart,
}

macro_rules! laws {
    ($($variant:ident $key:literal $breach:ident $summary:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Law { $($variant),+ }

        impl Law {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            fn facts(self) -> (Key, Breach, &'static str) {
                match self { $(Self::$variant => (Key($key), Breach::$breach, $summary)),+ }
            }
        }
    };
}

laws! {
    ReadOnly  "read_only" Apart "A check or a context leaves the project unchanged.",
    Confined  "confined"  Apart "A fix changes only what the case lists.",
    Converges "converges" Apart "A second fix changes nothing.",
    Reads     "reads"     Cause "A check or a fix reads the file. It is a law under `strict`, and else a doubt.",
    Parses    "parses"    Apart "A file that parsed before a fix still does.",
    KeepsComments "keeps_comments" Apart "A fix loses no comment. It is off unless it is switched on.",
    Fires     "fires"     Cause "At least one hook matches the event.",
    Valid     "valid"     Cause "Every hook's answer is accepted.",
    Loads     "loads"     Cause "The agent loads the plugin without errors.",
    Finishes  "finishes"  Apart "The agent plays every turn of its script.",
}

impl Law {
    /// The law that a stored report means by `key`.
    pub fn named(key: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|law| law.key().0 == key)
    }

    pub fn key(self) -> Key {
        self.facts().0
    }

    /// Whether its breach is why the rest of its block fails.
    pub fn is_cause(self) -> bool {
        self.facts().1 == Breach::Cause
    }

    pub fn summary(self) -> &'static str {
        self.facts().2
    }
}
