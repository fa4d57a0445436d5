//! Serves the interactive page, to this machine only.

use crate::interactive::{self, Form};
use crate::{Protocol, page};
use maud::html;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::{Mutex, PoisonError};
use std::thread;
use tiny_http::{Header, Method, Request, Response};

const SCRIPT_PATH: &str = "/lab.js";
const ASK: &str = include_str!("interactive/ask_server.js");
const HTML: &str = "text/html; charset=utf-8";
const TEXT: &str = "text/plain; charset=utf-8";
/// The browser is to load nothing from elsewhere, and run no script but ours.
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; \
    style-src 'unsafe-inline'; img-src data:; form-action 'self'; frame-ancestors 'none'";

/// A listening server.
pub struct Server {
    http: tiny_http::Server,
    address: SocketAddr,
    start: Form,
    /// A study uses every core, so running one at a time costs nothing and bounds the memory.
    turn: Mutex<()>,
}

impl Server {
    /// Listens on the loopback interface. Port 0 takes any free one. The page opens on `start`.
    pub fn bind(port: u16, start: &Protocol) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self {
            address: listener.local_addr()?,
            http: tiny_http::Server::from_listener(listener, None).map_err(io::Error::other)?,
            start: Form::of(start),
            turn: Mutex::new(()),
        })
    }

    /// The address to open in a browser.
    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves until the listener fails. Each request has a thread of its own, so a client that
    /// is slow to send or to read holds up no other.
    pub fn run(&self) -> io::Result<()> {
        thread::scope(|scope| {
            loop {
                let request = self.http.recv()?;
                // If no thread can be had, dropping the request answers it with an error.
                let _ = thread::Builder::new().spawn_scoped(scope, || self.respond(request));
            }
        })
    }

    fn respond(&self, request: Request) {
        let (status, kind, body) = self.answer(&request);
        let mut response = Response::from_data(body)
            .with_status_code(status)
            .with_chunked_threshold(usize::MAX);
        for (name, value) in [
            ("Content-Type", kind),
            ("Content-Security-Policy", POLICY),
            ("X-Content-Type-Options", "nosniff"),
            ("Cache-Control", "no-store"),
            ("Allow", "GET, HEAD"),
        ] {
            response.add_header(Header::from_bytes(name, value).expect("headers are ASCII"));
        }
        // A client that has left needs no answer.
        let _ = request.respond(response);
    }

    fn answer(&self, request: &Request) -> (u16, &'static str, String) {
        let refuse = |status, why: &str| (status, TEXT, format!("{why}; open {}\n", self.url()));
        if !is_addressed_to_loopback(request) {
            return refuse(403, "The lab answers only to localhost");
        }
        if !matches!(request.method(), Method::Get | Method::Head) {
            return refuse(405, "The lab takes only GET requests");
        }
        match request.url().split_once('?').unwrap_or((request.url(), "")) {
            (SCRIPT_PATH, _) => (200, "text/javascript", [ASK, interactive::SCRIPT].concat()),
            ("/", query) => {
                let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
                let (body, is_used) = interactive::answer(&self.start, query);
                (
                    if is_used { 200 } else { 400 },
                    HTML,
                    page::shell(html! { (body) script src=(SCRIPT_PATH) {} }),
                )
            }
            _ => refuse(404, "There is no such page"),
        }
    }
}

/// Another site can point a name of its own at this machine, but cannot send one of these.
fn is_addressed_to_loopback(request: &Request) -> bool {
    let host = request.headers().iter().find(|it| it.field.equiv("Host"));
    let host = host.map_or("", |header| header.value.as_str());
    let name = host.split_once(':').map_or(host, |(name, _port)| name);
    name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
}
