//! The HTTP server on 127.0.0.1 behind every scripted model.

use std::io;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::agents::AgentError;

const MAX_REQUEST: usize = 64 << 20;
const IDLE: Duration = Duration::from_secs(5);

pub enum Response {
    Json(Value),
    /// Server-sent events, as text.
    Events(String),
    NotScripted,
    /// A refusal that no client tries again, which is how a session is ended.
    Enough,
}

/// Has `answer` reply to each request's path and body, for as long as `client` runs.
pub fn serve<T>(
    answer: impl Fn(&str, Value) -> Response + Sync,
    client: impl FnOnce(SocketAddr) -> T,
) -> Result<T, AgentError> {
    let refused = |error| {
        AgentError::Broke(format!("the scripted model cannot listen on 127.0.0.1: {error}"))
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(refused)?;
    let address = listener.local_addr().map_err(refused)?;
    let (is_over, open) = (AtomicBool::new(false), Mutex::new(Vec::new()));
    Ok(std::thread::scope(|scope| {
        scope.spawn(|| {
            for connection in
                listener.incoming().take_while(|_| !is_over.load(Ordering::SeqCst)).flatten()
            {
                open.lock().extend(connection.try_clone());
                // A client that goes away in mid-request is not our failure.
                scope.spawn(|| drop(respond(connection, &answer)));
            }
        });
        let result = client(address);
        is_over.store(true, Ordering::SeqCst);
        // One more connection wakes the accepting thread, and shutting down wakes the readers.
        drop(TcpStream::connect(address));
        open.lock()
            .iter()
            .for_each(|connection: &TcpStream| drop(connection.shutdown(Shutdown::Both)));
        result
    }))
}

fn respond(mut connection: TcpStream, answer: &impl Fn(&str, Value) -> Response) -> io::Result<()> {
    connection.set_read_timeout(Some(IDLE))?;
    let (target, body) = read_request(&mut connection)?;
    let path = target.split('?').next().unwrap_or_default();
    let error = |kind: &str| {
        json!({"type": "error", "error": {"type": kind, "message": "not scripted"}}).to_string()
    };
    let (status, kind, body) = match serde_json::from_slice(&body)
        .map_or(Response::NotScripted, |request| answer(path, request))
    {
        Response::Json(body) => ("200 OK", "application/json", body.to_string()),
        Response::Events(text) => ("200 OK", "text/event-stream", text),
        Response::NotScripted => ("404 Not Found", "application/json", error("not_found_error")),
        Response::Enough => ("400 Bad Request", "application/json", error("invalid_request_error")),
    };
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status}\r\ncontent-type: {kind}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n"
    );
    connection.write_all((head + &body).as_bytes())?;
    connection.shutdown(Shutdown::Write)
}

fn read_request(connection: &mut TcpStream) -> io::Result<(String, Vec<u8>)> {
    let (mut bytes, mut chunk) = (Vec::new(), [0; 1 << 14]);
    loop {
        match connection.read(&mut chunk)? {
            read if read == 0 || bytes.len() > MAX_REQUEST => {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            read => bytes.extend_from_slice(&chunk[..read]),
        }
        let mut headers = [httparse::EMPTY_HEADER; 128];
        let mut request = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(head) = request.parse(&bytes).map_err(io::Error::other)?
        else {
            continue;
        };
        let length = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case("content-length"));
        let length: usize =
            length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok()).unwrap_or(0);
        if let Some(body) = bytes[head..].get(..length) {
            return Ok((request.path.unwrap_or_default().to_owned(), body.to_vec()));
        }
    }
}
