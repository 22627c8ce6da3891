//! Calls hooks in a workspace.

use std::time::{Duration, Instant};
use std::{panic, thread};

use super::Response;
use crate::workspace::{Ending, Executor, Launch, Stream};

#[derive(Debug)]
pub enum HookCall {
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
    /// `None` unless it was a process.
    pub cpu: Option<Duration>,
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
            cpu: None,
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

    /// Stdout as JSON, or null.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(self.trimmed()).unwrap_or_default()
    }

    /// Stdout without the blanks and the byte order mark around it.
    pub fn trimmed(&self) -> &str {
        self.stdout.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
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

impl HookCall {
    pub fn own_limit(&self) -> Option<Duration> {
        match self {
            Self::Process(launch) => launch.timeout,
            Self::Post(post) => post.timeout,
            Self::Given(_) => None,
        }
    }
}

/// Makes the calls all at once. The replies are in the same order.
pub fn make_all(executor: &Executor<'_>, calls: &[HookCall]) -> Vec<Reply> {
    if let [only] = calls {
        return vec![make(executor, only)];
    }
    thread::scope(|scope| {
        let threads: Vec<_> =
            calls.iter().map(|call| scope.spawn(|| make(executor, call))).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|reply| reply.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    })
}

fn make(executor: &Executor<'_>, call: &HookCall) -> Reply {
    let limit = call.own_limit().map_or(executor.timeout(), |own| own.min(executor.timeout()));
    match call {
        HookCall::Process(launch) => {
            run(executor, Launch { timeout: Some(limit), ..launch.clone() })
        }
        HookCall::Post(post) => send(post, limit),
        HookCall::Given(reply) => reply.clone(),
    }
}

fn run(executor: &Executor<'_>, launch: Launch) -> Reply {
    match executor.run(launch) {
        Ok(ran) => Reply {
            ending: Ok(ran.output.ending),
            stdout: ran.output.text(Stream::Stdout),
            stderr: ran.output.text(Stream::Stderr),
            elapsed: ran.output.elapsed,
            cpu: Some(ran.output.cpu),
            has_strays: !ran.output.strays.is_empty(),
        },
        Err(error) => Reply::unstarted(error.to_string()),
    }
}

fn send(post: &Post, limit: Duration) -> Reply {
    let start = Instant::now();
    // A proxy or a redirect could lead off this machine.
    let config = ureq::Agent::config_builder().proxy(None).max_redirects(0);
    let agent = config.http_status_as_error(false).timeout_global(Some(limit)).build().new_agent();
    let request = agent.post(&post.url).content_type("application/json");
    let request =
        post.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
    let response = request.send(&post.body).and_then(|mut response| {
        Ok(Response {
            status: response.status().as_u16(),
            body: response.body_mut().read_to_string()?,
        })
    });
    let reply = match response {
        Ok(response) => Reply::served(response),
        Err(ureq::Error::Timeout(_)) => {
            Reply { ending: Ok(Ending::TimedOut(limit)), ..Reply::printed(String::new()) }
        }
        Err(error) => Reply::unstarted(format!("its server gave no answer ({error})")),
    };
    Reply { elapsed: start.elapsed(), ..reply }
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
