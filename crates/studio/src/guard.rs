//! Any web page can send requests to loopback, so each is checked before it is read.

use std::io;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

/// The page may load and reach only this server, and nobody may frame it. The editor and the
/// reports need inline styles.
const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; connect-src 'self'; img-src 'self' data:; \
         style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Guard> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Guard { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, self.token)
    }

    fn refusal(&self, request: &Request) -> Option<&'static str> {
        let header = |name| request.headers().get(name).map(|it| it.to_str().unwrap_or(""));
        // A stranger's domain can be made to point here, but its requests still carry its name.
        let host = header(HOST).unwrap_or("");
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        if !matches!(name, "127.0.0.1" | "localhost") || port != self.port.to_string() {
            return Some("The studio answers only at the address that it printed.");
        }
        if header(ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return Some("The studio answers only its own page.");
        }
        let (path, query) = (request.uri().path(), request.uri().query().unwrap_or(""));
        let token = match path {
            "/" | "/index.html" => query.split('&').find_map(|pair| pair.strip_prefix("token=")),
            // Scripts and styles hold no secret, and a page can't add a header for them.
            _ if path.rfind('/') == Some(0) && path.contains('.') => return None,
            _ => header(AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer ")),
        };
        let help = "The token is missing or out of date. Open the address that `plyground studio` \
                    printed when it last started.";
        (!token.is_some_and(|token| self.is_token(token))).then_some(help)
    }

    /// It takes as long wherever the difference lies.
    fn is_token(&self, given: &str) -> bool {
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        given.len() == self.token.len() && difference == 0
    }
}

pub async fn check(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.refusal(&request) {
        Some(reason) => (StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
