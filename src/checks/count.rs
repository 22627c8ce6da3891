//! A number of findings, or a range of them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub least: usize,
    pub most: usize,
}

impl Count {
    pub const SOME: Self = Self { least: 1, most: usize::MAX };

    pub fn exactly(number: usize) -> Self {
        Self { least: number, most: number }
    }

    pub fn is_exact(self) -> bool {
        self.least == self.most
    }

    pub fn admits(self, number: usize) -> bool {
        (self.least..=self.most).contains(&number)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (least, most) if least == most => write!(f, "{least}"),
            (least, usize::MAX) => write!(f, "at least {least}"),
            (least, most) => write!(f, "{least} to {most}"),
        }
    }
}
