//! The other side of a command that is talked to while it runs.

/// It hears each line of standard output, which is then not kept.
pub trait Partner: Sync {
    fn hear(&self, line: &[u8]) -> Say;
}

pub enum Say {
    Nothing,
    /// Further input. The command's time limit starts anew with it.
    More(String),
    /// The input ends.
    Goodbye,
}
