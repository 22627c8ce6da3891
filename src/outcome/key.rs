//! The names of assertions.

use std::fmt;

macro_rules! keys {
    ($($variant:ident $name:literal),+ $(,)?) => {
        /// The key of a block under which an assertion is written, or would be.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key {
            $($variant),+
        }

        impl Key {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }
        }
    };
}

keys! {
    Absent "absent",
    After "after",
    AfterFile "after_file",
    Blocks "blocks",
    Calls "calls",
    Changes "changes",
    Confined "confined",
    Context "context",
    Converges "converges",
    Denied "denied",
    Exact "exact",
    Exit "exit",
    Failing "failing",
    Files "files",
    Finishes "finishes",
    Fires "fires",
    Halts "halts",
    Json "json",
    Loads "loads",
    Log "log",
    Names "names",
    Omits "omits",
    Output "output",
    Permission "permission",
    ReadOnly "read_only",
    Replay "replay",
    Report "report",
    Reporting "reporting",
    Routing "routing",
    Rubric "rubric",
    Stderr "stderr",
    Stdout "stdout",
    Then "then",
    Told "told",
    Tools "tools",
    Trials "trials",
    Unchanged "unchanged",
    UpdatedInput "updated_input",
    User "user",
    Valid "valid",
}

impl Key {
    pub const LAWS: [Self; 7] = [
        Self::ReadOnly,
        Self::Confined,
        Self::Converges,
        Self::Fires,
        Self::Valid,
        Self::Loads,
        Self::Finishes,
    ];

    /// The laws whose breach is why the rest of their block fails.
    pub const CAUSES: [Self; 3] = [Self::Fires, Self::Valid, Self::Loads];
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
