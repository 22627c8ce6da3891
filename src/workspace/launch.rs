//! A command as a case or a profile asks for it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::{AgentProcess, RelPath, Secrets};

/// Variables by name, with values that may hold placeholders such as `<HOME>`.
pub type Env = BTreeMap<String, String>;

/// A command to start. Its arguments and variables may hold placeholders such as `<HOME>`.
#[derive(Clone, Debug, PartialEq)]
pub struct Launch {
    pub owner: Owner,
    /// A path, or a bare name to look up on the workspace's PATH.
    pub program: PathBuf,
    pub args: Vec<String>,
    /// Variables on top of the workspace's.
    pub env: Env,
    /// The working directory, from the project's root.
    pub cwd: RelPath,
    /// With none, standard input is empty.
    pub stdin: Option<Stdin>,
    /// The names of the workspace's variables that this command must not see.
    pub withheld: Vec<String>,
    /// Variables whose values are shown nowhere.
    pub secrets: Secrets,
    /// A limit other than the workspace's.
    pub timeout: Option<Duration>,
    pub agent: Option<AgentProcess>,
}

/// Whose command it is, which says who answers for what it does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    /// The target, as its profile calls it.
    Gate,
    Hook,
    /// The case itself: a step's script, `then` or `preserves`.
    Step,
    /// A coding agent's own program.
    Agent,
    Gateproof,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stdin {
    /// A file of the project, as a shell's `<` gives it.
    File(RelPath),
    /// The same for a text, which may hold placeholders.
    Text(String),
    Pipe(String),
    /// The two outputs are then sockets too, as Node makes them for a child.
    Socket(String),
}

impl Launch {
    pub fn new(
        owner: Owner,
        program: impl Into<PathBuf>,
        args: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            owner,
            program: program.into(),
            args: args.into_iter().map(Into::into).collect(),
            env: Env::new(),
            cwd: RelPath::default(),
            stdin: None,
            withheld: Vec::new(),
            secrets: Secrets::default(),
            timeout: None,
            agent: None,
        }
    }

    /// A case's own script, which stops at its first failing command.
    pub fn script(script: &str) -> Self {
        Self::new(Owner::Step, "/bin/sh", ["-ec", script])
    }

    pub fn set<'v>(&mut self, variables: impl IntoIterator<Item = (&'v str, &'v str)>) {
        self.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
    }

    /// Whether its breakdown is the fault of what is being tested.
    pub fn is_under_test(&self) -> bool {
        matches!(self.owner, Owner::Gate | Owner::Hook)
    }
}

impl Stdin {
    /// What is sent while the command runs.
    pub fn sent(&self) -> Option<&str> {
        match self {
            Self::Pipe(text) | Self::Socket(text) => Some(text),
            Self::File(_) | Self::Text(_) => None,
        }
    }
}
