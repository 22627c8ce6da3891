//! A profile as it is written. The doc comments on fields are what an editor shows for each key.

pub mod crashes;
pub mod language;
pub mod profile;
pub mod reading;
