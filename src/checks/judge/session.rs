//! Claims about an agent's session.

use crate::agents::Session;
use crate::checks::mismatch::{Judgement, check};
use crate::checks::{Mismatch, ToolFault, ToolTest};

pub fn tools(session: &Session, test: &ToolTest) -> Judgement {
    let mut made = session.calls.iter().filter(|call| !call.is_denied);
    let mismatch = |fault| Mismatch::Tools { fault, made: session.calls.clone() };
    match test {
        ToolTest::Required(name) => {
            check(made.any(|call| call.is(name)), || mismatch(ToolFault::Missing(name.clone())))
        }
        ToolTest::Forbidden(name) => {
            // Trying is enough: the agent cannot take credit for being stopped.
            let was_tried = session.calls.iter().any(|call| call.is(name));
            check(!was_tried, || mismatch(ToolFault::Forbidden(name.clone())))
        }
        ToolTest::Ordered(names) => match names.iter().find(|name| !made.any(|call| call.is(name)))
        {
            Some(name) => Err(mismatch(ToolFault::OutOfOrder(name.clone()))),
            None => Ok(()),
        },
        ToolTest::Denied(names) => {
            let denied: Vec<_> = session.calls.iter().filter(|call| call.is_denied).collect();
            let are_named = denied.iter().zip(names).all(|(call, name)| call.is(name));
            check(denied.len() == names.len() && are_named, || mismatch(ToolFault::Denials))
        }
    }
}
