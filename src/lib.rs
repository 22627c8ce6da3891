//! x
mod diagnostic;
mod machine;
mod outcome;
mod plugin;
#[cfg(test)]
mod testing;
mod yaml;
