//! How a dialect has a hook called, and what comes back.

use std::time::Duration;

use super::Response;
use crate::workspace::{Ending, Launch};

/// Makes the calls that a dialect asks for.
pub trait Caller {
    /// Makes them all at once. The replies are in the same order.
    fn call(&mut self, calls: &[Call]) -> Vec<Reply>;
}

#[derive(Debug)]
pub enum Call {
    /// With the payload as its input, and the hook's own time limit if it has one.
    Process(Launch),
    Post(Post),
    /// Nothing is called, because the reply is known.
    Given(Reply),
}

/// A request to a server on this machine.
#[derive(Debug)]
pub struct Post {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
    pub timeout: Option<Duration>,
}

/// What one hook gave.
#[derive(Clone, Debug)]
pub struct Reply {
    /// How it ended, or why it gave nothing.
    pub ending: Result<Ending, String>,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
    /// Whether it left a process running.
    pub has_strays: bool,
}

impl Reply {
    pub fn unstarted(why: String) -> Self {
        Self { ending: Err(why), ..Self::printed(String::new()) }
    }

    pub fn printed(stdout: String) -> Self {
        Self {
            ending: Ok(Ending::Exited(0)),
            stdout,
            stderr: String::new(),
            elapsed: Duration::ZERO,
            has_strays: false,
        }
    }

    pub fn exit_code(&self) -> Option<u8> {
        if let Ok(Ending::Exited(code)) = self.ending { Some(code) } else { None }
    }

    /// How it ended, to follow "the hook".
    pub fn ended(&self) -> String {
        self.ending.as_ref().map_or_else(|why| format!("did not start ({why})"), Ending::to_string)
    }

    pub fn served(Response { status, body }: Response) -> Self {
        match status {
            200..300 => Self::printed(body),
            _ => Self::unstarted(format!("its server answered {status}")),
        }
    }
}

impl Post {
    /// Whether `url` is plain HTTP to this machine's loopback, which is all that is ever called.
    pub fn may_go_to(url: &str) -> bool {
        let Ok(uri) = url.parse::<ureq::http::Uri>() else { return false };
        let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let is_loopback = host.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback());
        uri.scheme_str() == Some("http") && (is_loopback || host == "localhost")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_is_called() {
        for url in ["http://127.0.0.1:8/a", "http://localhost/", "http://[::1]:8"] {
            assert!(Post::may_go_to(url), "{url}");
        }
        let others = [
            "http://localhost.example",
            "http://127.0.0.1:1@example.com/",
            "https://localhost",
            "localhost",
        ];
        assert_eq!(others.map(Post::may_go_to), [false; 4]);
    }
}
