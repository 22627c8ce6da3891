//! What stands in for the sandbox on a system that has none which tells what it refuses.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::Guard;

pub fn obstacle() -> Option<String> {
    Some("that needs Linux on x86-64 or arm64".to_owned())
}

#[derive(Debug)]
pub enum Sandbox {}

impl Sandbox {
    pub fn new(_: Vec<PathBuf>) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn folders(&self) -> &[PathBuf] {
        match *self {}
    }

    pub fn put_under(&self, _: Option<Arc<Guard>>) {
        match *self {}
    }

    pub fn has_lost_a_call(&mut self) -> bool {
        match *self {}
    }

    pub fn inside<T>(&mut self, _: impl FnOnce() -> T) -> io::Result<T> {
        match *self {}
    }
}
