//! Claims about an agent's session.

use super::{Judgement, check};
use crate::outcome::{Mismatch, Session, ToolFault};
use crate::plan::ToolTest;

pub fn tools(session: &Session, test: &ToolTest) -> Judgement {
    let mut made = session.calls.iter().filter(|call| !call.is_denied);
    let fault = match test {
        ToolTest::Required(name) => {
            (!made.any(|call| call.is(name))).then(|| ToolFault::Missing(name.clone()))
        }
        // Trying is enough: the agent cannot take credit for being stopped.
        ToolTest::Forbidden(name) => session
            .calls
            .iter()
            .any(|call| call.is(name))
            .then(|| ToolFault::Forbidden(name.clone())),
        ToolTest::Ordered(names) => names
            .iter()
            .find(|name| !made.any(|call| call.is(name)))
            .cloned()
            .map(ToolFault::OutOfOrder),
        ToolTest::Denied(names) => {
            let denied: Vec<_> = session.calls.iter().filter(|call| call.is_denied).collect();
            (denied.len() != names.len()
                || denied.iter().zip(names).any(|(call, name)| !call.is(name)))
            .then_some(ToolFault::Denials)
        }
    };
    fault.map_or(Ok(()), |fault| Err(Mismatch::Tools { fault, made: session.calls.clone() }))
}

pub fn loads(session: &Session) -> Judgement {
    check(session.load_problems.is_empty(), || Mismatch::NotLoaded(session.load_problems.clone()))
}

pub fn finishes(session: &Session) -> Judgement {
    check(session.unplayed == 0, || Mismatch::Unfinished { unplayed: session.unplayed })
}
